package dev.sporf.internal.fleet;

import dev.sporf.store.SharedStore;
import java.io.IOException;
import java.time.Duration;
import java.util.List;

/**
 * Shows that the store has lost a run's entries. It is written before them, on their shard, and then only renewed: a
 * shard without it has lost the rest too.
 */
final class LossMarker {
    private final SharedStore store;
    private final String key;
    private final Duration lifetime;
    private boolean written;
    private long checkedAt;

    LossMarker(SharedStore store, String key, Duration lifetime) {
        this.store = store;
        this.key = key;
        this.lifetime = lifetime;
    }

    /** Asks the store, unless it did so within this long. */
    void check(Duration pause, Runnable onLoss) throws IOException {
        long now = System.nanoTime();
        if (written && now - checkedAt < pause.toNanos()) {
            return;
        }
        if (written && !store.renew(List.of(key), lifetime)) {
            written = false;
            onLoss.run();
        }
        if (!written) {
            store.put(List.of(new SharedStore.Entry(key, new byte[] {1}, lifetime)));
            written = true;
        }
        checkedAt = now;
    }
}
