package dev.sporf.internal.epoch;

import dev.sporf.internal.epoch.store.RunProofs;
import dev.sporf.internal.key.PoolStatus;
import dev.sporf.internal.machine.time.TimeReading;
import java.util.function.LongSupplier;

/** A run's keys, as the epoch loop sees them. Each kind of scheme has its own. */
public interface RunKeys extends AutoCloseable {
    /**
     * What keys need of their run.
     *
     * @param askForQuote wakes the epoch loop
     */
    record Home(RunProofs proofs, Timing timing, LongSupplier nanoTime, Runnable askForQuote) {}

    /** The {@code alg} of their leaves. */
    String algorithm();

    String engine();

    PoolStatus pool();

    /** Enters into the tree what the next epoch should hold. */
    void enter(long nowMillis, long nowNanos);

    /** What may sign, now that this epoch has been published. */
    QuotedKeys quoted(TimeReading time);

    /** Whether requests may soon lack a key unless there is a quote. */
    boolean awaitsQuote();

    /** Forgets the proofs that nobody can need any more, and says whether any are left. */
    boolean forgetExpired(long nowNanos);

    /** Stops the workers, and erases every secret. It may be called again. */
    @Override
    void close();
}
