package dev.sporf.internal.key;

import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.Hash;
import org.jspecify.annotations.Nullable;

/**
 * A signing key with the one-time keys that were made for it. They are erased together, when no thread is using them.
 * So a {@code k} that two clones of a VM both spend can give away only a key that was in the snapshot.
 * Safe for any number of threads, also while it is being closed.
 */
public final class P256Key implements AutoCloseable {
    private final Lender lender = new Lender();
    private final Object replacing = new Object();
    private final P256Scheme scheme;
    private final Engine.Secret secret;
    private final Bytes publicKey;
    private volatile SharedPool pool;

    /** The smaller pool that it had before, which signs while the workers fill the new one. */
    private volatile @Nullable SharedPool headStart;

    private boolean erased;

    P256Key(P256Scheme scheme, Engine.Secret secret, int capacity) {
        this.scheme = scheme;
        this.secret = secret;
        this.publicKey = secret.publicKey();
        this.pool = new SharedPool(secret, capacity);
    }

    /** The {@code publicKey} of its leaf. */
    public Bytes publicKey() {
        return publicKey;
    }

    /**
     * Spends a one-time key on the hash of a signature base. When the pool is empty, one is made in line.
     *
     * @return the signature, or null if this key has been erased
     */
    public byte @Nullable [] sign(Hash baseHash) {
        if (!lender.enter()) {
            return null;
        }
        try {
            byte[] signature = new byte[Engine.SIGNATURE_LENGTH];
            if (!signFromPools(baseHash, signature)) {
                scheme.countMiss();
                secret.signInLine(baseHash, signature);
            }
            return signature;
        } finally {
            lender.leave();
        }
    }

    int available() {
        return pool.available();
    }

    /** Whether {@link #refill} has anything to do. */
    boolean wantsRefill(int capacity) {
        SharedPool now = pool;
        return lender.ask(() -> now.capacity() < capacity || now.isVoid() || now.isLow(now.available()), false);
    }

    /** Adds a batch, to a new pool if the present one is void or smaller than this. */
    void refill(Engine.Filler filler, int capacity) {
        lender.run(() -> poolOf(capacity).addBatch(filler));
    }

    @Override
    public synchronized void close() {
        if (!erased) {
            erased = true;
            lender.shut();
            erasePools();
            secret.close();
            scheme.forget(this);
        }
    }

    @Override
    public String toString() {
        return "P256Key[publicKey=" + publicKey + "]";
    }

    private boolean signFromPools(Hash digest, byte[] signature) {
        SharedPool first = pool;
        int left = first.sign(digest, signature);
        if (first.isLow(left)) {
            scheme.wakeWorkers();
        }
        if (left != Engine.POOL_EMPTY) {
            return true;
        }
        SharedPool second = headStart;
        return second != null && second.sign(digest, signature) != Engine.POOL_EMPTY;
    }

    private SharedPool poolOf(int capacity) {
        synchronized (replacing) {
            if (pool.isVoid()) {
                erasePools();
                pool = new SharedPool(secret, Math.max(capacity, pool.capacity()));
            } else if (pool.capacity() < capacity) {
                headStart = pool;
                pool = new SharedPool(secret, capacity);
            }
            return pool;
        }
    }

    private void erasePools() {
        pool.close();
        SharedPool second = headStart;
        if (second != null) {
            second.close();
        }
    }
}
