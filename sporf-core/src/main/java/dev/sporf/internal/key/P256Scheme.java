package dev.sporf.internal.key;

import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.LongAdder;
import org.slf4j.LoggerFactory;

/**
 * ECDSA P-256, split in two. Off-line, workers make one-time keys {@code (r, 1/k)}, each for one signing key. On-line,
 * {@code s = (z + r·d)/k}. The oldest signing key has the whole pool, and each later one a head start for its turn.
 * One instance serves one run, and any number of threads.
 */
public final class P256Scheme implements AutoCloseable {
    /** Two batches, so that one is spent while the next is made. */
    static final int HEAD_START = 4096;

    private final Engine engine;
    private final int capacity;
    private final Workers workers;
    private final Queue<P256Key> keys = new ConcurrentLinkedQueue<>();
    private final LongAdder madeInLine = new LongAdder();
    private boolean closed;

    P256Scheme(Engine engine, PoolSettings settings) {
        this.engine = engine;
        this.capacity = settings.capacity();
        this.workers = new Workers(engine, () -> neediest().isPresent(), this::refill);
        if (settings.precompute()) {
            workers.start(settings.workers());
        }
    }

    /**
     * Starts the workers. It can sign at once.
     *
     * @throws IllegalStateException if protection is required, and the native library does not run
     */
    public static P256Scheme open(PoolSettings settings, MemoryProtection protection) {
        Optional<String> obstacle = protection.reasonForJava();
        if (obstacle.isEmpty()) {
            return new P256Scheme(new NativeEngine(protection.isWanted()), settings);
        }
        LoggerFactory.getLogger(P256Scheme.class)
                .warn(
                        "Signing with Bouncy Castle, which is slower, and not with the native library: {}",
                        obstacle.get());
        return new P256Scheme(new JavaEngine(), settings);
    }

    /** Names the code that does the arithmetic, for the start-up line. */
    public String engine() {
        return engine.name();
    }

    /** Keys should be closed in the order in which they were made. */
    public synchronized P256Key newKey() {
        if (closed) {
            throw new IllegalStateException("The scheme is closed");
        }
        Engine.Secret secret = engine.newSecret();
        P256Key key;
        try {
            key = new P256Key(this, secret, capacity(keys.isEmpty()));
        } catch (RuntimeException e) {
            secret.close();
            throw e;
        }
        keys.add(key);
        workers.wake();
        return key;
    }

    /** Has any pool replaced that a cloned VM may share, so that no signature has to find that out. */
    public void renewPools() {
        if (neediest().isPresent()) {
            workers.wake();
        }
    }

    public synchronized PoolStatus pool() {
        if (closed) {
            return new PoolStatus(0, capacity, madeInLine.sum());
        }
        return new PoolStatus(
                keys.stream().findFirst().map(P256Key::available).orElse(0),
                capacity,
                madeInLine.sum(),
                workers.trouble(),
                engine.protection().toString());
    }

    void wakeWorkers() {
        workers.wake();
    }

    void countMiss() {
        madeInLine.increment();
    }

    void forget(P256Key key) {
        keys.remove(key);
        workers.wake();
    }

    /** Stops the workers, waits for them, and erases the pools and every key. */
    @Override
    public synchronized void close() {
        if (closed) {
            return;
        }
        closed = true;
        // The workers end first, or they would give each key in turn the whole pool.
        workers.stop();
        keys.forEach(P256Key::close);
        engine.close();
    }

    private Optional<P256Key> neediest() {
        return keys.stream().filter(key -> key.wantsRefill(capacityOf(key))).findFirst();
    }

    private void refill(Engine.Filler filler) {
        neediest().ifPresent(key -> key.refill(filler, capacityOf(key)));
    }

    private int capacityOf(P256Key key) {
        return capacity(key.equals(keys.peek()));
    }

    private int capacity(boolean ofOldest) {
        return ofOldest ? capacity : Math.min(capacity, HEAD_START);
    }
}
