package dev.sporf.internal.protocol.merkle;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sporf.internal.protocol.wire.Encoder;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.internal.protocol.wire.Sha256;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TiledTreeTest {
    private static final int ROOMY = 1 << 20;

    @Property(tries = 60, seed = "9")
    void tilesGiveTheTreesOwnPathWhateverIsForgottenOrAppended(
            @ForAll @IntRange(min = 1, max = 9000) int size,
            @ForAll @IntRange(max = 9000) int choice,
            @ForAll @IntRange(max = 300) int later) {
        MerkleTree tree = grown(new MerkleTree(ROOMY), size);
        TreeHead head = tree.head();
        long leaf = choice % size;
        grown(tree, later).forgetBefore(leaf);

        assertThat(tree.inclusion(leaf, head)).hasValue(fromTiles(head, tiles(tree, leaf, size), leaf));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 63, 64, 65, 4095, 4096, 4097, 4160})
    void atTheSizesWhereATierBegins(int size) {
        MerkleTree tree = grown(new MerkleTree(ROOMY), size);
        TreeHead head = tree.head();

        for (long leaf : new long[] {0, size / 2, size - 1}) {
            assertThat(tree.inclusion(leaf, head)).hasValue(fromTiles(head, tiles(tree, leaf, size), leaf));
        }
    }

    @Test
    void aDamagedOrShortTileGivesNoPath() {
        MerkleTree tree = grown(new MerkleTree(ROOMY), 200);
        Map<Tile, byte[]> tiles = tiles(tree, 70, 200);

        tiles.get(new Tile(0, 1))[0] ^= 1;
        assertThatThrownBy(() -> fromTiles(tree.head(), tiles, 70)).isInstanceOf(MalformedException.class);
        tiles.put(new Tile(0, 1), new byte[31]);
        assertThatThrownBy(() -> fromTiles(tree.head(), tiles, 70)).isInstanceOf(MalformedException.class);
    }

    @Test
    void aTileOfForgottenLeavesIsGone() {
        MerkleTree tree = grown(new MerkleTree(ROOMY), 600);
        tree.forgetBefore(512);

        assertThat(tree.tile(new Tile(0, 7), 600)).isEmpty();
        assertThat(tree.tile(new Tile(0, 8), 600)).isPresent();
    }

    private static Inclusion fromTiles(TreeHead head, Map<Tile, byte[]> tiles, long leaf) {
        return new TiledTree(head.size(), head.root(), tiles).inclusion(leaf);
    }

    private static Map<Tile, byte[]> tiles(MerkleTree tree, long leaf, long size) {
        Map<Tile, byte[]> tiles = new HashMap<>();
        Stream.concat(Tile.above(leaf, size).stream(), Tile.edge(size).stream())
                .forEach(tile -> tiles.put(tile, tree.tile(tile, size).orElseThrow()));
        return tiles;
    }

    private static MerkleTree grown(MerkleTree tree, int leaves) {
        for (int i = 0; i < leaves; i++) {
            tree.append(Sha256.of(new Encoder().u64(tree.size()).toArray()));
        }
        return tree;
    }
}
