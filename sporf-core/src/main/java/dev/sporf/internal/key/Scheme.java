package dev.sporf.internal.key;

/** What makes and spends one-time keys. One instance serves one run. Safe for any number of threads. */
public interface Scheme extends AutoCloseable {
    /** The {@code alg} of its keys' leaves. */
    String algorithm();

    /** Names the code that does the arithmetic, for the start-up line. */
    String engine();

    SigningKey newKey();

    PoolStatus pool();

    /** Stops the workers, waits for them, and erases the pool and every key. */
    @Override
    void close();
}
