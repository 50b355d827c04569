package dev.sporf.internal.servlet.topic;

import dev.sporf.internal.protocol.wire.Bytes;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/**
 * A topic's newest blocks, heartbeats included. They keep their numbers for good: were a number ever signed for two
 * contents, one could be swapped for the other on the way. Not thread-safe.
 */
final class Backlog {
    private static final long MAX_BYTES = 16 << 20;

    record Entry(long seq, Bytes content) {
        private static final long OVERHEAD = 64;

        /** What it takes of the heap. */
        long weight() {
            return OVERHEAD + content.length();
        }
    }

    private final Deque<Entry> entries = new ArrayDeque<>();
    private final int maxEntries;
    private long bytes;
    private long weight;
    private long next;

    Backlog(int maxEntries) {
        this.maxEntries = maxEntries;
    }

    /** The number of the oldest block that is kept. */
    long first() {
        return next - entries.size();
    }

    long next() {
        return next;
    }

    Entry add(Bytes content) {
        Entry entry = new Entry(next++, content);
        entries.add(entry);
        bytes += content.length();
        weight += entry.weight();
        while (entries.size() > maxEntries || bytes > MAX_BYTES) {
            dropOldest();
        }
        return entry;
    }

    /** Returns the weight that is left. */
    long trimTo(long maxWeight) {
        while (weight > maxWeight) {
            dropOldest();
        }
        return weight;
    }

    List<Entry> from(long seq) {
        return entries.stream().skip(seq - first()).toList();
    }

    private void dropOldest() {
        Entry oldest = entries.remove();
        bytes -= oldest.content().length();
        weight -= oldest.weight();
    }
}
