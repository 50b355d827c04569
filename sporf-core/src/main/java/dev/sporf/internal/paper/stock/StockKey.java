package dev.sporf.internal.paper.stock;

import dev.sporf.internal.epoch.store.KeyBatch;
import dev.sporf.internal.paper.scheme.OneTimeKey;
import dev.sporf.internal.protocol.proof.KeyId;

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
