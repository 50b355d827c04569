package dev.sporf.internal.epoch;

import dev.sporf.internal.protocol.proof.KeyId;
import dev.sporf.internal.protocol.wire.Hash;
import org.jspecify.annotations.Nullable;

/** A key that an epoch holds. */
public interface QuotedKey {
    /** Whether it has not retired by this attested time. */
    boolean signsAt(long nowMillis);

    KeyId id();

    /** The signature parameters that name it, each after a semicolon. */
    String parameters();

    /** Returns null if the key has been erased. */
    byte @Nullable [] sign(Hash baseHash);
}
