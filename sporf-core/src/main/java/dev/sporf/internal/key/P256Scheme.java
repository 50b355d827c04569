package dev.sporf.internal.key;

import dev.sporf.internal.wire.Hash;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;

/**
 * ECDSA P-256, split in two. Off-line, workers make one-time keys {@code (r, 1/k)}, which suit any signing key. On-line,
 * {@code s = (z + r·d)/k}.
 */
final class P256Scheme implements Scheme {
    static final String ALGORITHM = "ecdsa-p256-sha256";

    private final Engine engine;
    private final int capacity;
    private final Workers workers;
    private final Set<P256Key> keys = ConcurrentHashMap.newKeySet();
    private final LongAdder madeInLine = new LongAdder();
    private boolean closed;

    P256Scheme(Engine engine, PoolSettings settings) {
        this.engine = engine;
        this.capacity = settings.capacity();
        this.workers = new Workers(engine, capacity);
        if (settings.precompute()) {
            workers.start(settings.workers());
        }
    }

    @Override
    public String algorithm() {
        return ALGORITHM;
    }

    @Override
    public String engine() {
        return engine.name();
    }

    @Override
    public synchronized SigningKey newKey() {
        if (closed) {
            throw new IllegalStateException("The scheme is closed");
        }
        P256Key key = new P256Key(this, engine.newSecret());
        keys.add(key);
        return key;
    }

    @Override
    public synchronized PoolStatus pool() {
        if (closed) {
            return new PoolStatus(0, capacity, madeInLine.sum());
        }
        return new PoolStatus(
                engine.available(),
                capacity,
                madeInLine.sum(),
                workers.trouble(),
                engine.protection().toString());
    }

    /** Only for a thread that is inside the gate of the secret's key. */
    byte[] sign(Engine.Secret secret, Hash digest) {
        byte[] signature = new byte[Engine.SIGNATURE_LENGTH];
        int left = secret.signFromPool(digest, signature);
        workers.wakeIfLow(left);
        if (left == Engine.POOL_EMPTY) {
            madeInLine.increment();
            secret.signInLine(digest, signature);
        }
        return signature;
    }

    void forget(P256Key key) {
        keys.remove(key);
    }

    @Override
    public synchronized void close() {
        if (closed) {
            return;
        }
        closed = true;
        // Signers reach the pool only through a key, so after these two steps nobody does.
        keys.forEach(P256Key::close);
        workers.stop();
        engine.close();
    }
}
