package dev.sporf.internal.protocol.merkle;

import dev.sporf.internal.protocol.wire.Hash;
import org.jspecify.annotations.Nullable;

/** Neighbouring leaves that stay provable, and the nodes on their paths. That is about two hashes for each leaf. */
final class Pin {
    /** The tree's nodes that are not forgotten yet. */
    interface Nodes {
        Hash at(int height, long index);
    }

    private final long first;
    private final long last;
    private final @Nullable Hash[][] rows;

    Pin(long first, int count, int heights) {
        this.first = first;
        this.last = first + count - 1;
        this.rows = new Hash[heights][];
    }

    boolean holds(long leaf) {
        return first <= leaf && leaf <= last;
    }

    /** A sibling on the path of one of these leaves; null if it has not been saved. */
    @Nullable
    Hash saved(int height, long index) {
        @Nullable Hash[] row = rows[height];
        return row == null ? null : row[(int) (index - start(height))];
    }

    /** Saves the siblings that are complete in a tree of this size, before the tree drops them. */
    void save(long size, Nodes nodes) {
        for (int height = 0; (1L << height) < size; height++) {
            long start = start(height);
            if (rows[height] == null) {
                rows[height] = new Hash[(int) (((last >> height) | 1) - start + 1)];
            }
            @Nullable Hash[] row = rows[height];
            // A row fills from the left, so what is missing is at its end.
            int complete = (int) Math.min(row.length, (size >> height) - start);
            for (int i = complete - 1; i >= 0 && row[i] == null; i--) {
                row[i] = nodes.at(height, start + i);
            }
        }
    }

    private long start(int height) {
        return (first >> height) & ~1L;
    }
}
