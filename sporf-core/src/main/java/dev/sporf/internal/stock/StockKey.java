package dev.sporf.internal.stock;

import dev.sporf.internal.proof.KeyId;
import dev.sporf.internal.scheme.OneTimeKey;
import dev.sporf.internal.store.KeyBatch;

/**
 * A one-time key under one of its leaves. Entered again, the same secret gets another leaf, and still signs only once.
 *
 * @param retires when it stops signing under this leaf
 */
record StockKey(OneTimeKey secret, KeyBatch batch, int position, Moment retires) {
    KeyId disclose() {
        return batch.disclose(position);
    }
}
