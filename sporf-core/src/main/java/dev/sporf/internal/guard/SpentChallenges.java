package dev.sporf.internal.guard;

import dev.sporf.internal.protocol.puzzle.Challenge;
import dev.sporf.internal.protocol.wire.Bytes;
import java.nio.ByteBuffer;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * Remembers challenges until they expire. When it is full it has the oldest expire early, so none is forgotten while it
 * still counts, and a new one always does.
 */
final class SpentChallenges {
    private final int capacity;
    private final TreeMap<Long, Set<Long>> byExpiry = new TreeMap<>();
    private int size;

    /** Every expiry up to this one is over. It never goes back, whatever the clock does. */
    private volatile long horizon;

    SpentChallenges(int capacity, long horizon) {
        this.capacity = capacity;
        this.horizon = horizon;
    }

    long horizon() {
        return horizon;
    }

    /** Returns false if it has been spent, or can no longer be. */
    synchronized boolean spend(Challenge challenge, long now) {
        while (!byExpiry.isEmpty() && byExpiry.firstKey() < now) {
            forgetOldest();
        }
        if (challenge.expiry() <= horizon
                || !byExpiry.computeIfAbsent(challenge.expiry(), second -> new HashSet<>())
                        .add(start(challenge.tag()))) {
            return false;
        }
        if (++size > capacity) {
            forgetOldest();
        }
        return true;
    }

    synchronized int size() {
        return size;
    }

    private void forgetOldest() {
        Map.Entry<Long, Set<Long>> oldest = byExpiry.pollFirstEntry();
        horizon = oldest.getKey();
        size -= oldest.getValue().size();
    }

    // Nobody can choose a tag, and a chance collision only refuses a solution.
    private static long start(Bytes tag) {
        return ByteBuffer.wrap(tag.toArray()).getLong();
    }
}
