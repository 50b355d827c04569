package dev.sporf.internal.key;

import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.Hash;
import org.jspecify.annotations.Nullable;

/** A handle on a secret key. Safe for any number of threads, also while it is being closed. */
public interface SigningKey extends AutoCloseable {
    /** The {@code publicKey} of its leaf. */
    Bytes publicKey();

    /**
     * Spends a one-time key on the hash of a signature base. When the pool is empty, one is made in line.
     *
     * @return the signature, or null if this key has been erased
     */
    byte @Nullable [] sign(Hash baseHash);

    /** Erases the secret. */
    @Override
    void close();
}
