package dev.sporf.internal.key;

import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.Hash;

/**
 * The arithmetic of ECDSA P-256 and the memory that holds its secrets. Any number of threads may use an engine, but
 * nothing here guards against use after {@code close}: {@link P256Key} and {@link SharedPool} do that.
 */
interface Engine extends AutoCloseable {
    /** The length of {@code r ‖ s}. */
    int SIGNATURE_LENGTH = 64;

    /** What {@link Pool#sign} returns when it has not signed. */
    int POOL_EMPTY = -1;

    String name();

    Protection protection();

    Secret newSecret();

    Filler newFiller();

    /** Its secrets and fillers must have been closed. */
    @Override
    void close();

    /** A signing key {@code d}. */
    interface Secret extends AutoCloseable {
        /** The uncompressed point {@code d·G}. */
        Bytes publicKey();

        /** An empty pool, whose one-time keys only this key can spend. It must be closed first. */
        Pool newPool(int capacity);

        /** Signs with a {@code k} derived from this key, the digest and fresh randomness, so a cloned VM is safe. */
        void signInLine(Hash digest, byte[] signature);

        @Override
        void close();
    }

    /** One-time keys for one signing key. */
    interface Pool extends AutoCloseable {
        /** Adds one batch, or as many as there is room for. */
        void addBatch(Filler filler);

        int available();

        /** Spends one, and returns how many are left, or {@link #POOL_EMPTY}. */
        int sign(Hash digest, byte[] signature);

        /** Whether the kernel is known to have reseeded since this pool was made, as it does in a restored VM. */
        boolean predatesReseed();

        /** Erases it. */
        @Override
        void close();
    }

    /** One worker's memory for making a batch. Not for several threads. */
    interface Filler extends AutoCloseable {
        @Override
        void close();
    }
}
