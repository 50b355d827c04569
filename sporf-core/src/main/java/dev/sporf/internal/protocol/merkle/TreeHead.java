package dev.sporf.internal.protocol.merkle;

import static java.util.Objects.requireNonNull;

import dev.sporf.internal.protocol.wire.Hash;
import org.jspecify.annotations.Nullable;

/** A tree as it was at one size. Paths to its root can be made however much the tree has grown since. */
public final class TreeHead {
    private final long size;
    private final Hash root;
    private final @Nullable Hash[] edge;

    TreeHead(long size, Hash root, @Nullable Hash[] edge) {
        this.size = size;
        this.root = root;
        this.edge = edge;
    }

    public long size() {
        return size;
    }

    public Hash root() {
        return root;
    }

    /** The hash of the last node at this height, whose subtree was not yet full. */
    Hash edge(int height) {
        return requireNonNull(edge[height]);
    }
}
