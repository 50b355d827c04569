package dev.sporf.internal.epoch;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/** Lets a signed request in only if its response can be proved, and counts the requests inside so a stop can drain. */
public final class Gate {
    private final Signer signer;
    private final AtomicInteger inside = new AtomicInteger();
    private final LongAdder refused = new LongAdder();
    private volatile boolean open;
    private volatile @Nullable Runnable opener;

    public Gate(Signer signer) {
        this.signer = signer;
    }

    /** Returns null and expects a call to {@link #leave}, or says why the request may not run. */
    public @Nullable String enter() {
        Runnable onDemand = opener;
        if (onDemand != null) {
            onDemand.run();
        }
        // Counted before the check, so that whoever closes the gate and then counts misses nobody.
        inside.incrementAndGet();
        if (open && signer.isFresh()) {
            return null;
        }
        inside.decrementAndGet();
        refused.increment();
        return open ? signer.staleness() : "Sporf is stopping, or has not started.";
    }

    /** Counts a request that was let in, and then found no one-time key. */
    public void countRefusal() {
        refused.increment();
    }

    public void leave() {
        inside.decrementAndGet();
    }

    /** Until it is first opened or closed, each request runs this before it tries to enter. */
    public void openOnDemand(Runnable starter) {
        opener = starter;
    }

    public boolean awaitsDemand() {
        return opener != null;
    }

    public void open() {
        open = true;
        opener = null;
    }

    public void close() {
        opener = null;
        open = false;
    }

    public boolean isOpen() {
        return open;
    }

    public int inside() {
        return inside.get();
    }

    public long refused() {
        return refused.sum();
    }
}
