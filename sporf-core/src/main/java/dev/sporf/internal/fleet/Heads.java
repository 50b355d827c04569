package dev.sporf.internal.fleet;

import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.RunId;
import dev.sporf.store.SharedStore;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** Reads the heads of runs. Requests that come together share a read, and a head that has not changed costs little. */
final class Heads {
    static final Duration SHARED_FOR = Duration.ofMillis(10);

    private static final Duration KEPT_FOR = Publisher.BEAT;

    /** What the store held at some moment after {@code checkedAt}. */
    record Reading(RunHead head, Bytes opening, long readAt, long checkedAt) {}

    private final SharedStore store;
    private final Map<RunId, Reading> recent = new ConcurrentHashMap<>();

    Heads(SharedStore store) {
        this.store = store;
    }

    Optional<Reading> read(RunId run) throws IOException {
        long now = System.nanoTime();
        Reading known = recent.get(run);
        if (known == null || isOld(known, now)) {
            return readAnew(run, now);
        }
        if (now - known.checkedAt() < SHARED_FOR.toNanos()) {
            return Optional.of(known);
        }
        if (!known.opening().equals(Bytes.of(get(run, RunHead.OPENING_BYTES)))) {
            return readAnew(run, now);
        }
        return remember(run, new Reading(known.head(), known.opening(), known.readAt(), now));
    }

    private Optional<Reading> readAnew(RunId run, long now) throws IOException {
        recent.remove(run);
        byte[] value = get(run, Layout.MAX_VALUE_BYTES);
        if (value.length == 0) {
            return Optional.empty();
        }
        recent.values().removeIf(reading -> isOld(reading, now));
        Bytes opening = Bytes.of(Arrays.copyOf(value, RunHead.OPENING_BYTES));
        return remember(run, new Reading(RunHead.read(run, value), opening, now, now));
    }

    private Optional<Reading> remember(RunId run, Reading reading) {
        recent.put(run, reading);
        return Optional.of(reading);
    }

    private byte[] get(RunId run, int maxBytes) throws IOException {
        return store.get(List.of(Layout.head(run)), maxBytes).get(0);
    }

    private static boolean isOld(Reading reading, long now) {
        return now - reading.readAt() >= KEPT_FOR.toNanos();
    }
}
