package dev.sporf.internal.key;

/**
 * How one-time keys are made ahead of time.
 *
 * @param workers how many threads fill the pool
 * @param size how many one-time keys the pool holds
 * @param precompute false on hosts that clone running VMs: no pool and no workers, whatever the other two say
 */
public record PoolSettings(int workers, int size, boolean precompute) {
    private static final int MAX_WORKERS = 256;
    private static final int MAX_SIZE = 1 << 24;

    public PoolSettings {
        if (precompute) {
            requireInRange("sporf.keys.workers", workers, MAX_WORKERS);
            requireInRange("sporf.keys.pool-size", size, MAX_SIZE);
        }
    }

    /** The size of the pool that is really kept. */
    int capacity() {
        return precompute ? size : 0;
    }

    private static void requireInRange(String setting, int value, int max) {
        if (value < 1 || value > max) {
            throw new IllegalArgumentException(setting + " must be from 1 to " + max + ", not " + value
                    + ". To sign without a pool, set sporf.keys.precompute=false.");
        }
    }
}
