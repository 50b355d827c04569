package dev.sporf.internal.fleet;

import dev.sporf.store.SharedStore;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The store as the publisher's thread uses it, which shows how the store is doing. */
final class WatchedStore implements SharedStore {
    private static final Logger log = LoggerFactory.getLogger(WatchedStore.class);

    // A client library may wait a minute before it gives up on a call.
    private static final Duration SLOW = Duration.ofSeconds(3);

    // Each node reconnects in its own time, and Lettuce pauses up to 30 seconds between attempts.
    private static final Duration CATCH_UP = Duration.ofSeconds(40);

    private interface Call<T> {
        T run() throws IOException;
    }

    private final SharedStore store;
    private volatile @Nullable Long callBegan;
    private volatile @Nullable String failure;
    private volatile long caughtUpAt = System.nanoTime();

    /** One loss shows in many markers, and is logged once. */
    private long quietUntil = System.nanoTime();

    WatchedStore(SharedStore store) {
        this.store = store;
    }

    @Override
    public void put(List<Entry> entries) throws IOException {
        watch(() -> {
            store.put(entries);
            return entries;
        });
    }

    @Override
    public List<byte[]> get(List<String> keys, int maxBytes) throws IOException {
        return watch(() -> store.get(keys, maxBytes));
    }

    @Override
    public boolean renew(List<String> keys, Duration lifetime) throws IOException {
        return watch(() -> store.renew(keys, lifetime));
    }

    @Override
    public String name() {
        return store.name();
    }

    Optional<String> trouble() {
        return Optional.ofNullable(failure)
                .or(() -> isStuck() ? Optional.of("no answer for " + SLOW.toSeconds() + " seconds") : Optional.empty());
    }

    boolean isStuck() {
        Long began = callBegan;
        return began != null && System.nanoTime() - began > SLOW.toNanos();
    }

    /** Whether other nodes may not have written what they have, since the store was lately away or emptied. */
    boolean mayBeBehind() {
        return System.nanoTime() - caughtUpAt < 0 || trouble().isPresent();
    }

    /** The store turns out to have lost entries. */
    void lost() {
        if (System.nanoTime() - quietUntil >= 0) {
            log.warn("Sporf finds its proofs gone from {}, and writes them again", name());
            quietUntil = System.nanoTime() + SLOW.toNanos();
        }
        fellBehind();
    }

    private void fellBehind() {
        caughtUpAt = System.nanoTime() + CATCH_UP.toNanos();
    }

    void failed(Throwable cause) {
        String reason = Objects.requireNonNullElse(cause.getMessage(), cause.toString());
        if (failure == null) {
            log.warn("Sporf cannot share its proofs through {}, and keeps signing and trying: {}", name(), reason);
        }
        fellBehind();
        failure = reason;
    }

    void succeeded() {
        if (failure != null) {
            log.info("Sporf shares its proofs through {} again", name());
            failure = null;
        }
    }

    private <T> T watch(Call<T> call) throws IOException {
        callBegan = System.nanoTime();
        try {
            return call.run();
        } finally {
            if (isStuck()) {
                fellBehind();
            }
            callBegan = null;
        }
    }
}
