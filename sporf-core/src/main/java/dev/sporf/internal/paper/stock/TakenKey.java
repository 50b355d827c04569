package dev.sporf.internal.paper.stock;

import dev.sporf.internal.protocol.proof.KeyId;
import dev.sporf.internal.protocol.wire.Hash;
import org.jspecify.annotations.Nullable;

/** A quoted one-time key that one thread has to itself. That thread either signs with it or gives it back. */
public final class TakenKey {
    private final KeyStock stock;
    private final StockKey key;

    TakenKey(KeyStock stock, StockKey key) {
        this.stock = stock;
        this.key = key;
    }

    /** Whether it is of this stock, which is the current run's, and has not retired. */
    public boolean isLiveIn(KeyStock current) {
        return stock.equals(current) && !key.retires().hasComeAt(stock.now());
    }

    /** Its id, under which clients can have its proof from now on. */
    public KeyId disclose() {
        return key.disclose();
    }

    /** Returns null if the key has been erased. */
    public byte @Nullable [] sign(Hash baseHash) {
        return key.secret().sign(baseHash);
    }

    public void giveBack() {
        stock.takeBack(key);
    }
}
