package dev.sporf.internal.protocol.merkle;

import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.internal.protocol.wire.Sha256;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Makes paths in a tree of which only some tiles are at hand, and trusts none of them. For one thread. */
public final class TiledTree {
    private record Position(int height, long index) {}

    private final long size;
    private final Hash root;
    private final Map<Tile, byte[]> tiles;
    private final Map<Position, Hash> known = new HashMap<>();
    private final MessageDigest digest = Sha256.newDigest();

    /** A leaf's path takes the tiles {@link Tile#above} it and those of the {@link Tile#edge}. */
    public TiledTree(long size, Hash root, Map<Tile, byte[]> tiles) {
        this.size = size;
        this.root = root;
        this.tiles = tiles;
    }

    /**
     * The path of a leaf that the tree holds.
     *
     * @throws MalformedException if the tiles do not take it to the root
     */
    public Inclusion inclusion(long leaf) {
        List<Hash> path = new ArrayList<>();
        for (int height = 0; (1L << height) < size; height++) {
            long sibling = (leaf >> height) ^ 1;
            if ((sibling << height) < size) {
                path.add(node(height, sibling));
            }
        }
        Inclusion inclusion = new Inclusion(leaf, path);
        if (!inclusion.proves(node(0, leaf), size, root)) {
            throw new MalformedException("the tiles do not take leaf " + leaf + " to the root");
        }
        return inclusion;
    }

    /**
     * The {@link MultiProof} of leaves that the tree holds.
     *
     * @throws MalformedException if the tiles do not take each to the root
     */
    public List<Hash> multiProof(List<Long> leaves) {
        leaves.forEach(this::inclusion);
        return MultiProof.of(size, leaves, (height, index, leaf) -> node(height, index));
    }

    private Hash node(int height, long index) {
        if (height % Tile.HEIGHT == 0 && ((index + 1) << height) <= size) {
            return stored(height / Tile.HEIGHT, index);
        }
        Position position = new Position(height, index);
        Hash node = known.get(position);
        if (node == null) {
            node = fromChildren(height - 1, 2 * index);
            known.put(position, node);
        }
        return node;
    }

    private Hash fromChildren(int height, long leftIndex) {
        Hash left = node(height, leftIndex);
        boolean hasRight = ((leftIndex + 1) << height) < size;
        return hasRight ? Merkle.nodeHash(digest, left, node(height, leftIndex + 1)) : left;
    }

    private Hash stored(int tier, long index) {
        Tile tile = new Tile(tier, index / Tile.WIDTH);
        byte[] hashes = tiles.get(tile);
        if (hashes == null || hashes.length != tile.width(size) * Sha256.LENGTH) {
            throw new MalformedException("a tile has the wrong length");
        }
        return Hash.at(hashes, (int) (index % Tile.WIDTH) * Sha256.LENGTH);
    }
}
