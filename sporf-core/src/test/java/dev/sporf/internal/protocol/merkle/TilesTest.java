package dev.sporf.internal.protocol.merkle;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.Sha256;
import java.util.Arrays;
import java.util.Random;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class TilesTest {
    @Property(seed = "6", tries = 100)
    void tilesLeadFromAnyLeafToTheRoot(@ForAll @IntRange(min = 1, max = 1100) int leaves, @ForAll long seed) {
        climb(leaves, new Random(seed).nextInt(leaves));
    }

    @Example
    void andSoThroughThreeTiers() {
        climb(65_537, 65_536);
        climb(66_000, 300);
    }

    private static void climb(int leaves, int leaf) {
        byte[] hashes = new byte[leaves * Sha256.LENGTH];
        new Random(leaves).nextBytes(hashes);
        MerkleTree tree = new MerkleTree(Long.MAX_VALUE);
        for (int i = 0; i < leaves; i++) {
            tree.append(Hash.at(hashes, i * Sha256.LENGTH));
        }
        byte[] file = Tiles.encode(hashes);
        Tiles tiles = new Tiles(leaves);

        Hash node = Hash.at(hashes, leaf * Sha256.LENGTH);
        int tier = 0;
        for (int index = leaf; tiles.count(tier) > 1; index /= Tiles.WIDTH, tier++) {
            int offset = (int) tiles.offset(tier, index / Tiles.WIDTH);
            byte[] tile = Arrays.copyOfRange(file, offset, offset + tiles.length(tier, index / Tiles.WIDTH));
            assertThat(Hash.at(tile, index % Tiles.WIDTH * Sha256.LENGTH)).isEqualTo(node);
            node = Tiles.root(tile);
        }
        assertThat(node).isEqualTo(tree.head().root());
        assertThat(file.length).isEqualTo(tiles.offset(tier, 0));
    }
}
