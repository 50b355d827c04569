package dev.sporf.internal.key;

/** What makes and spends one-time keys. One instance serves one run. Safe for any number of threads. */
public interface Scheme extends AutoCloseable {
    /** The {@code alg} of its keys' leaves. */
    String algorithm();

    /** Names the code that does the arithmetic, for the start-up line. */
    String engine();

    /** A signing key with one-time keys of its own. Keys should be closed in the order in which they were made. */
    SigningKey newKey();

    /** Has any pool replaced that a cloned VM may share, so that no signature has to find that out. */
    void renewPools();

    PoolStatus pool();

    /** Stops the workers, waits for them, and erases the pool and every key. */
    @Override
    void close();
}
