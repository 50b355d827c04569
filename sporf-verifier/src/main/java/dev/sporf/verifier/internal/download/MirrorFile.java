package dev.sporf.verifier.internal.download;

import dev.sporf.verifier.internal.fetch.FetchException;
import dev.sporf.verifier.internal.fetch.Ranges;
import java.net.URI;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/** One of a mirror's two files, and whether it is still worth asking for. */
final class MirrorFile {
    private static final int MAX_FAILURES_IN_A_ROW = 3;
    private static final int MAX_LIES = 16;
    private static final long FIRST_PAUSE_MILLIS = 250;

    private final URI mirror;
    private final String path;
    private final Ranges ranges;
    private final Consumer<Fault> faults;
    private final AtomicInteger failures = new AtomicInteger();
    private final AtomicInteger lies = new AtomicInteger();
    private volatile boolean dropped;

    MirrorFile(URI mirror, String path, Ranges ranges, Consumer<Fault> faults) {
        this.mirror = mirror;
        this.path = path;
        this.ranges = ranges;
        this.faults = faults;
    }

    boolean isDropped() {
        return dropped;
    }

    /** Fetches a range, or records why not and returns false. */
    boolean read(long offset, int length, byte[] buffer) throws InterruptedException {
        int failed = failures.get();
        if (failed > 0) {
            Thread.sleep(FIRST_PAUSE_MILLIS * failed * failed);
        }
        try {
            ranges.read(URI.create(mirror + path), offset, length, buffer);
            failures.set(0);
            return true;
        } catch (FetchException e) {
            // Requests that were under way together fail together, and count once.
            failures.compareAndSet(failed, failed + 1);
            fail(e, failed + 1 >= MAX_FAILURES_IN_A_ROW || isLasting(e.status()));
        } catch (IllegalArgumentException e) {
            fail(e, true); // A host or a port that cannot be.
        }
        return false;
    }

    /** A mirror with a few bad blocks may have the only good copy of others, so it is not dropped at once. */
    void lied(String detail) {
        faults.accept(new Fault(mirror, true, detail));
        if (lies.incrementAndGet() >= MAX_LIES) {
            drop();
        }
    }

    void drop() {
        dropped = true;
    }

    private void fail(Exception cause, boolean forGood) {
        faults.accept(new Fault(mirror, false, cause.getMessage() + " (" + path + ")"));
        if (forGood) {
            drop();
        }
    }

    private static boolean isLasting(int status) {
        return status != 0 && status < 500 && status != 408 && status != 429;
    }
}
