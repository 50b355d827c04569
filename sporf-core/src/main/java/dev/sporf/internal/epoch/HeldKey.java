package dev.sporf.internal.epoch;

import dev.sporf.internal.paper.stock.KeyStock;
import dev.sporf.internal.paper.stock.TakenKey;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** A reservation in this process. */
final class HeldKey implements Reservation {

    private final AtomicReference<@Nullable TakenKey> held;
    private final @Nullable String lease;

    HeldKey(TakenKey key, @Nullable String lease) {
        this.held = new AtomicReference<>(key);
        this.lease = lease;
    }

    @Override
    public void cancel() {
        TakenKey key = held.getAndSet(null);
        if (key != null) {
            key.giveBack();
        }
    }

    /** The reserved key, or another if the request has outlived that key or its run. Null if none came in time. */
    static @Nullable TakenKey redeem(Reservation reserved, KeyStock stock, Duration patience) {
        HeldKey own = reserved instanceof HeldKey key ? key : null;
        TakenKey key = own == null ? null : own.held.getAndSet(null);
        if (key == null) {
            key = stock.take(own == null ? null : own.lease, patience);
        }
        while (key != null && !key.isLiveIn(stock)) {
            key.giveBack();
            key = stock.take(null, patience);
        }
        return key;
    }
}
