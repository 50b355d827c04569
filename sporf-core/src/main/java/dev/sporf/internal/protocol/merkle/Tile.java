package dev.sporf.internal.protocol.merkle;

import dev.sporf.internal.protocol.wire.Sha256;
import java.util.ArrayList;
import java.util.List;

/**
 * Up to 64 neighbouring nodes of a growing tree. Tier 0 holds leaves, and each higher tier the roots of the full tiles
 * below it. A full tile never changes.
 */
public record Tile(int tier, long index) {
    static final int HEIGHT = 6;
    static final int WIDTH = 1 << HEIGHT;

    public static final int FULL_BYTES = WIDTH * Sha256.LENGTH;

    /** One tile for each tier of a tree of this size: the one that this leaf lies under. */
    public static List<Tile> above(long leaf, long size) {
        List<Tile> tiles = new ArrayList<>();
        for (int tier = 0; (size >> (tier * HEIGHT)) > 0; tier++) {
            tiles.add(new Tile(tier, leaf >> ((tier + 1) * HEIGHT)));
        }
        return tiles;
    }

    /** Each tier's tile that is not full yet. */
    public static List<Tile> edge(long size) {
        return above(size, size);
    }

    public boolean isFull(long size) {
        return width(size) == WIDTH;
    }

    public Tile next() {
        return new Tile(tier, index + 1);
    }

    int height() {
        return tier * HEIGHT;
    }

    long firstNode() {
        return index * WIDTH;
    }

    /** How many nodes it has in a tree of this size. */
    int width(long size) {
        return (int) Math.max(0, Math.min(WIDTH, (size >> height()) - firstNode()));
    }
}
