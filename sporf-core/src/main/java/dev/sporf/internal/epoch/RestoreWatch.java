package dev.sporf.internal.epoch;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.sporf.internal.protocol.quote.QuoteInfo;
import java.io.IOException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Looks for signs that a run has been restored from a snapshot, so that another machine may hold its keys. A sign, once
 * seen, stays. Signers look at what is quick to read, and the epoch loop at everything.
 */
final class RestoreWatch {
    /** More than a leap second. */
    private static final long LEAST_STEP_MILLIS = 2_000;

    /** A TPM's clock need not be accurate, so it may gain a quarter. */
    private static final double FASTEST_TPM = 1.25;

    private record Quoted(long tpmMillis, long askedAtMillis) {}

    /** The wall clock's lead over the monotonic one lies between these, however long the thread was held up. */
    private record Lead(long least, long most) {
        boolean isFarFrom(Lead other) {
            return least - other.most >= LEAST_STEP_MILLIS || other.least - most >= LEAST_STEP_MILLIS;
        }
    }

    private final RestoreSigns host;
    private final long generation;
    private final String boot;
    private volatile Lead lead;
    private volatile @Nullable String sign;
    private @Nullable Quoted lastQuote;

    /** Must be made before the keys that it watches over. */
    RestoreWatch(RestoreSigns host) throws IOException {
        this.host = host;
        this.generation = host.generation();
        this.boot = host.boot();
        this.lead = lead();
    }

    /** What has been seen so far, in words. */
    Optional<String> sign() {
        return Optional.ofNullable(sign);
    }

    boolean hasSeenSign() {
        return sign != null;
    }

    /** For a signer, once it has signed and before anyone sees the signature. */
    boolean looksRestored() {
        compare(lead());
        return hasSeenSign();
    }

    /** For the epoch loop, before each quote. */
    void look() throws IOException {
        Lead now = lead();
        compare(now);
        // Outside Linux the two clocks drift apart.
        if (now.most() - now.least() < LEAST_STEP_MILLIS / 2) {
            lead = now;
        }
        if (!host.boot().equals(boot)) {
            note("The kernel's boot id changed");
        }
    }

    long monotonicMillis() {
        return NANOSECONDS.toMillis(host.nanoTime().getAsLong());
    }

    /** A TPM that is no part of the snapshot has counted the time that this machine has missed. */
    void noteQuote(QuoteInfo quote, long askedAtMillis) {
        if (lastQuote != null) {
            long counted = quote.clock() - lastQuote.tpmMillis();
            long lived = monotonicMillis() - lastQuote.askedAtMillis();
            if (counted >= FASTEST_TPM * lived + LEAST_STEP_MILLIS) {
                note("The TPM's clock ran on without this machine's");
            }
        }
        lastQuote = new Quoted(quote.clock(), askedAtMillis);
    }

    synchronized void note(String words) {
        if (sign == null) {
            sign = words;
        }
    }

    private void compare(Lead now) {
        if (now.isFarFrom(lead)) {
            note("The wall clock stepped");
        }
        try {
            if (host.generation() != generation) {
                note("The hypervisor's generation counter changed");
            }
        } catch (IOException e) {
            note("The hypervisor's generation counter could not be read (" + e.getMessage() + ")");
        }
    }

    private Lead lead() {
        long before = monotonicMillis();
        long wall = host.wallMillis().getAsLong();
        return new Lead(wall - monotonicMillis(), wall - before);
    }
}
