package dev.sporf.internal.protocol.merkle;

import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.Sha256;
import java.io.ByteArrayOutputStream;
import java.security.MessageDigest;

/**
 * How a finished tree is stored in one file. Tier 0 is the leaves' hashes. A tile is up to 256 neighbours in a tier,
 * and the next tier is the tiles' roots, so one range of the file is checked against one hash above it. The tier with
 * a single hash, the tree's root, is not stored.
 */
public record Tiles(int leaves) {
    public static final int WIDTH = 256;

    private static final int TILE_BYTES = WIDTH * Sha256.LENGTH;

    /** The file for these leaf hashes, which are joined. */
    public static byte[] encode(byte[] leafHashes) {
        ByteArrayOutputStream file = new ByteArrayOutputStream();
        for (byte[] tier = leafHashes; tier.length > Sha256.LENGTH; tier = tierAbove(tier)) {
            file.writeBytes(tier);
        }
        return file.toByteArray();
    }

    public static Hash root(byte[] tile) {
        return root(Sha256.newDigest(), tile, 0, tile.length / Sha256.LENGTH);
    }

    /** How many hashes a tier has. */
    public int count(int tier) {
        return tier == 0 ? leaves : (count(tier - 1) + WIDTH - 1) / WIDTH;
    }

    public long offset(int tier, int tile) {
        long tierStart = tier == 0 ? 0 : offset(tier - 1, 0) + (long) count(tier - 1) * Sha256.LENGTH;
        return tierStart + (long) tile * TILE_BYTES;
    }

    public int length(int tier, int tile) {
        return Math.min(WIDTH, count(tier) - tile * WIDTH) * Sha256.LENGTH;
    }

    private static byte[] tierAbove(byte[] tier) {
        MessageDigest digest = Sha256.newDigest();
        ByteArrayOutputStream above = new ByteArrayOutputStream();
        int count = tier.length / Sha256.LENGTH;
        for (int first = 0; first < count; first += WIDTH) {
            above.writeBytes(
                    root(digest, tier, first, Math.min(WIDTH, count - first)).bytes());
        }
        return above.toByteArray();
    }

    private static Hash root(MessageDigest digest, byte[] hashes, int first, int count) {
        if (count == 1) {
            return Hash.at(hashes, first * Sha256.LENGTH);
        }
        int split = Integer.highestOneBit(count - 1);
        Hash left = root(digest, hashes, first, split);
        return Merkle.nodeHash(digest, left, root(digest, hashes, first + split, count - split));
    }
}
