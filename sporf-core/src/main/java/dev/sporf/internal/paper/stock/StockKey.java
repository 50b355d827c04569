package dev.sporf.internal.paper.stock;

import dev.sporf.internal.epoch.QuotedKey;
import dev.sporf.internal.paper.scheme.OneTimeKey;
import dev.sporf.internal.protocol.proof.KeyId;
import dev.sporf.internal.protocol.wire.Hash;
import org.jspecify.annotations.Nullable;

/**
 * A one-time key under one of its leaves. Entered again, the same secret gets another leaf, and still signs only once.
 *
 * @param retires when it stops signing under this leaf
 */
record StockKey(OneTimeKey secret, KeyBatch batch, int position, Moment retires) implements QuotedKey {
    /** The stock gives out no key that has retired. */
    @Override
    public boolean signsAt(long nowMillis) {
        return true;
    }

    /** Clients can have its proof from now on. */
    @Override
    public KeyId id() {
        return batch.disclose(position);
    }

    /** No {@code alg} is sent, since the paper's schemes are not in RFC 9421's registry. */
    @Override
    public String parameters() {
        return ";keyid=\"" + id() + "\"";
    }

    @Override
    public byte @Nullable [] sign(Hash baseHash) {
        return secret.sign(baseHash);
    }
}
