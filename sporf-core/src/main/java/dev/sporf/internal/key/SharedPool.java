package dev.sporf.internal.key;

import dev.sporf.internal.protocol.wire.Hash;

/** A pool that may be erased while signers and workers use it, and that gives no signature once it is void. */
final class SharedPool implements AutoCloseable {
    // Small batches cost more a key, and many in a row would keep a core from the requests for long.
    private static final int LARGEST_BATCH = 2048;

    private final Lender lender = new Lender();
    private final Engine.Pool pool;
    private final int capacity;
    private final int lowWater;
    private boolean erased;

    SharedPool(Engine.Secret secret, int capacity) {
        this.pool = secret.newPool(capacity);
        this.capacity = capacity;
        this.lowWater = capacity - Math.max(1, Math.min(capacity / 4, LARGEST_BATCH));
    }

    int capacity() {
        return capacity;
    }

    /** Whether so few keys leave room for a whole batch, or for a quarter of the pool. */
    boolean isLow(int available) {
        return available <= lowWater;
    }

    /** Returns how many one-time keys are left, or {@link Engine#POOL_EMPTY} if the signature must not be used. */
    int sign(Hash digest, byte[] signature) {
        if (!lender.enter()) {
            return Engine.POOL_EMPTY;
        }
        try {
            int left = pool.sign(digest, signature);
            // Asked afterwards, since a snapshot could come between an earlier answer and the taking of the key.
            return left == Engine.POOL_EMPTY || pool.predatesReseed() ? Engine.POOL_EMPTY : left;
        } finally {
            lender.leave();
        }
    }

    /** Whether it is erased, or another VM may have a copy. */
    boolean isVoid() {
        return lender.ask(pool::predatesReseed, true);
    }

    int available() {
        return lender.ask(pool::available, 0);
    }

    void addBatch(Engine.Filler filler) {
        lender.run(() -> pool.addBatch(filler));
    }

    @Override
    public synchronized void close() {
        if (!erased) {
            erased = true;
            lender.shut();
            pool.close();
        }
    }
}
