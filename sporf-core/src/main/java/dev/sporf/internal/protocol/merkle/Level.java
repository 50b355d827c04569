package dev.sporf.internal.protocol.merkle;

import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.Sha256;
import java.util.ArrayList;

/** The hashes of the full subtrees of one height, packed into tiles so that old ones can be dropped. */
final class Level {
    private static final int TILE_HASHES = 256;

    private final ArrayList<byte[]> tiles = new ArrayList<>();
    private long firstTile;
    private long size;

    void add(Hash hash) {
        if (size % TILE_HASHES == 0) {
            tiles.add(new byte[TILE_HASHES * Sha256.LENGTH]);
        }
        hash.copyTo(tiles.get(tiles.size() - 1), offset(size));
        size++;
    }

    Hash get(long index) {
        return Hash.at(tiles.get(Math.toIntExact(index / TILE_HASHES - firstTile)), offset(index));
    }

    /** Whether a hash that has been added is still here. */
    boolean keeps(long index) {
        return index / TILE_HASHES >= firstTile;
    }

    /** Drops the tiles that end before {@code index}. A tile holds both nodes of a pair, or neither. */
    void forgetBefore(long index) {
        long tile = index / TILE_HASHES;
        if (tile > firstTile) {
            tiles.subList(0, (int) (tile - firstTile)).clear();
            firstTile = tile;
        }
    }

    long bytes() {
        return (long) tiles.size() * TILE_HASHES * Sha256.LENGTH;
    }

    private static int offset(long index) {
        return (int) (index % TILE_HASHES) * Sha256.LENGTH;
    }
}
