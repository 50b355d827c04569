package dev.sporf.internal.key;

import dev.sporf.internal.wire.Bytes;
import dev.sporf.internal.wire.Hash;

/**
 * The arithmetic of ECDSA P-256 and the memory that holds its secrets. Any number of threads may use an engine, but
 * nothing here guards against use after {@code close}: {@link P256Scheme} and {@link P256Key} do that.
 */
interface Engine extends AutoCloseable {
    /** The length of {@code r ‖ s}. */
    int SIGNATURE_LENGTH = 64;

    /** What {@link Secret#signFromPool} returns when it has not signed. */
    int POOL_EMPTY = -1;

    String name();

    Protection protection();

    Secret newSecret();

    Filler newFiller();

    /** How many one-time keys are in the pool. */
    int available();

    /** Erases the pool. Its secrets and fillers must have been closed. */
    @Override
    void close();

    /** A signing key {@code d}. */
    interface Secret extends AutoCloseable {
        /** The uncompressed point {@code d·G}. */
        Bytes publicKey();

        /** Signs with a key from the pool, and returns how many are left, or {@link #POOL_EMPTY}. */
        int signFromPool(Hash digest, byte[] signature);

        /** Signs with a {@code k} derived from this key, the digest and fresh randomness, so a cloned VM is safe. */
        void signInLine(Hash digest, byte[] signature);

        @Override
        void close();
    }

    /** One worker's means of filling the pool. Not for several threads. */
    interface Filler extends AutoCloseable {
        /** Adds one batch of one-time keys, or as many as there is room for. */
        void addBatch();

        @Override
        void close();
    }
}
