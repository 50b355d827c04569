package dev.sporf.internal.guard;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/**
 * How far the one-time keys have run down. The pool may be in another process, so it is read now and then, and what was
 * let in meanwhile is counted here.
 */
public final class KeyLevel {
    private static final long BETWEEN_READINGS = TimeUnit.MILLISECONDS.toNanos(20);

    /**
     * The pool at one moment.
     *
     * @param restingLevel the least that it holds when nobody asks for keys
     */
    public record Reading(long available, long restingLevel) {}

    private final Supplier<Reading> pool;
    private final LongSupplier nanoTime;
    private final Lock reading = new ReentrantLock();
    private final AtomicLong left = new AtomicLong();
    private volatile long nextReading;

    /** The most that the pool has held, so that one which is still filling does not pass for one that was drained. */
    private volatile long usual = 1;

    public KeyLevel(Supplier<Reading> pool, LongSupplier nanoTime) {
        this.pool = pool;
        this.nanoTime = nanoTime;
        this.nextReading = nanoTime.getAsLong();
    }

    /** Leases may hold half of the pool, so responses answer for the other half. */
    public double responseLoad() {
        return Math.max(0, 2 * drained() - 1);
    }

    public double leaseLoad() {
        return Math.min(1, 2 * drained());
    }

    public void take(long keys) {
        left.addAndGet(-keys);
    }

    private double drained() {
        // Only one thread waits for a pool that is slow to answer.
        if (nanoTime.getAsLong() - nextReading >= 0 && reading.tryLock()) {
            try {
                read();
            } finally {
                reading.unlock();
            }
        }
        return Math.max(0, 1 - (double) Math.max(0, left.get()) / (double) usual);
    }

    private void read() {
        Reading now = pool.get();
        left.set(now.available());
        usual = Math.max(1, Math.min(now.restingLevel(), Math.max(usual, now.available())));
        nextReading = nanoTime.getAsLong() + BETWEEN_READINGS;
    }
}
