package dev.sporf.internal.epoch;

import dev.sporf.internal.stock.KeyStock;
import dev.sporf.internal.stock.TakenKey;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** The one-time key that is kept for a request while its handler runs. Safe for any number of threads. */
public final class Reservation {
    /** Holds no key. The default scheme needs none, and the others then take one when they sign. */
    public static final Reservation NONE = new Reservation(null, null);

    private final AtomicReference<@Nullable TakenKey> held;
    private final @Nullable String lease;

    Reservation(@Nullable TakenKey key, @Nullable String lease) {
        this.held = new AtomicReference<>(key);
        this.lease = lease;
    }

    /** Gives the key back, unless it has been used. */
    public void cancel() {
        TakenKey key = release();
        if (key != null) {
            key.giveBack();
        }
    }

    /** The reserved key, or another if the request has outlived that key or its run. Null if none came in time. */
    @Nullable
    TakenKey redeem(KeyStock stock, Duration patience) {
        TakenKey key = release();
        if (key == null) {
            key = stock.take(lease, patience);
        }
        while (key != null && !key.isLiveIn(stock)) {
            key.giveBack();
            key = stock.take(null, patience);
        }
        return key;
    }

    private @Nullable TakenKey release() {
        // Every request of the default scheme shares NONE, so that is only read.
        return held.get() == null ? null : held.getAndSet(null);
    }
}
