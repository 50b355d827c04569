package dev.sporf.internal.protocol.merkle;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sporf.internal.protocol.wire.Encoder;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.internal.protocol.wire.Sha256;
import dev.sporf.internal.protocol.wire.Text;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class MultiProofTest {
    @Test
    void everySubsetOfEverySmallTreeIsAsDefinedAndGivesItsPaths() {
        MerkleTree tree = new MerkleTree(100);
        for (int size = 1; size <= 10; size++) {
            TreeHead head = grown(tree, 1).head();
            for (int subset = 1; subset < 1 << size; subset++) {
                int chosen = subset;
                List<Long> leaves = LongStream.range(0, size)
                        .filter(leaf -> (chosen >> leaf) % 2 == 1)
                        .boxed()
                        .toList();

                assertThat(assertGivesPaths(tree, head, leaves)).isEqualTo(defined(leaves, 0, size));
            }
        }
    }

    @Property(seed = "9162", tries = 30)
    void provesPinnedAndKeptLeavesHoweverTheTreeGrowsAndForgets(@ForAll long seed) {
        Random random = new Random(seed);
        MerkleTree tree = new MerkleTree(1 + random.nextInt(3000));
        List<Long> pinned = new ArrayList<>();
        for (int round = 0; round < 8; round++) {
            long first = tree.appendPinned(List.of(leaf(tree.size()), leaf(tree.size() + 1)));
            pinned.add(first + random.nextInt(2));
            TreeHead head = grown(tree, random.nextInt(900)).head();
            grown(tree, random.nextInt(300)).forgetBefore(tree.size() - random.nextInt(2000));
            List<Long> leaves = new ArrayList<>(pinned);
            if (tree.firstRetained() < head.size()) {
                random.longs(20, tree.firstRetained(), head.size()).forEach(leaves::add);
            }
            Collections.shuffle(leaves, random);

            assertGivesPaths(tree, head, leaves);
        }
    }

    @Property(seed = "9162", tries = 30)
    void tilesGiveTheSameProofUnlessDamaged(@ForAll @IntRange(min = 2, max = 5000) int size, @ForAll long seed) {
        MerkleTree tree = grown(new MerkleTree(size), size);
        TreeHead head = tree.head();
        List<Long> leaves = new Random(seed).longs(9, 0, size).boxed().toList();
        Map<Tile, byte[]> tiles = new HashMap<>();
        Stream.concat(leaves.stream().flatMap(leaf -> Tile.above(leaf, size).stream()), Tile.edge(size).stream())
                .forEach(tile -> tiles.put(tile, tree.tile(tile, size).orElseThrow()));

        assertThat(tree.multiProof(leaves, head)).hasValue(new TiledTree(size, head.root(), tiles).multiProof(leaves));

        tiles.get(new Tile(0, leaves.get(0) / Tile.WIDTH))[0] ^= 1;
        assertThatThrownBy(() -> new TiledTree(size, head.root(), tiles).multiProof(leaves))
                .isInstanceOf(MalformedException.class);
    }

    @Property(seed = "9162", tries = 100)
    void everyHashCounts(@ForAll @IntRange(min = 2, max = 200) int size, @ForAll long seed) {
        Random random = new Random(seed);
        MerkleTree tree = grown(new MerkleTree(size), size);
        List<Long> leaves = random.longs(1 + random.nextInt(6), 0, size).boxed().toList();
        List<Hash> hashes = new ArrayList<>(tree.multiProof(leaves, tree.head()).orElseThrow());
        int at = random.nextInt(hashes.size());

        hashes.add(at, Hash.ZERO);
        assertThatThrownBy(() -> MultiProof.paths(size, leaves, hashes)).hasMessageContaining("too many");
        hashes.remove(at + 1);
        assertThat(MultiProof.paths(size, leaves, hashes))
                .filteredOn(path ->
                        path.proves(leaf(path.index()), size, tree.head().root()))
                .as("only a leaf whose own hash was changed has no use for it")
                .allMatch(path -> !hashes.contains(leaf(path.index())));
        hashes.remove(at);
        assertThatThrownBy(() -> MultiProof.paths(size, leaves, hashes)).hasMessageContaining("too few");
    }

    @Test
    void aForgottenLeafLeavesNoProof() {
        MerkleTree tree = grown(new MerkleTree(1000), 600);
        tree.forgetBefore(300);

        assertThat(tree.multiProof(List.of(300L, 299L), tree.head())).isEmpty();
        assertThat(tree.forgottenOf(List.of(300L, 299L))).containsExactly(299L);
    }

    @Test
    void theTreeMustHoldTheLeavesAndMayBeOfAnySize() {
        long most = Text.MAX_NUMBER;
        List<Hash> hashes = Collections.nCopies(2 * 53, Hash.ZERO);

        assertThat(MultiProof.paths(most, List.of(0L, most - 1), hashes))
                .allSatisfy(leaf -> assertThat(leaf.path()).hasSize(53));
        for (List<Long> leaves : List.of(List.of(0L, most), List.of(-1L), List.<Long>of())) {
            assertThatThrownBy(() -> MultiProof.paths(most, leaves, hashes)).hasMessageContaining("does not hold");
        }
    }

    private static List<Hash> assertGivesPaths(MerkleTree tree, TreeHead head, List<Long> leaves) {
        List<Hash> hashes = tree.multiProof(leaves, head).orElseThrow();
        List<Inclusion> paths = MultiProof.paths(head.size(), leaves, hashes);
        assertThat(paths.stream().map(Inclusion::index).toList())
                .isEqualTo(leaves.stream().distinct().sorted().toList());
        assertThat(paths).allMatch(path -> path.proves(leaf(path.index()), head.size(), head.root()));
        return hashes;
    }

    private static List<Hash> defined(List<Long> leaves, int from, int to) {
        if (to - from == 1 || leaves.stream().noneMatch(leaf -> from <= leaf && leaf < to)) {
            return List.of(root(from, to));
        }
        int split = from + Integer.highestOneBit(to - from - 1);
        return Stream.concat(defined(leaves, from, split).stream(), defined(leaves, split, to).stream())
                .toList();
    }

    private static Hash root(int from, int to) {
        int split = from + Integer.highestOneBit(to - from - 1);
        return to - from == 1
                ? leaf(from)
                : Sha256.of(
                        new byte[] {1},
                        root(from, split).bytes(),
                        root(split, to).bytes());
    }

    private static MerkleTree grown(MerkleTree tree, int leaves) {
        for (int i = 0; i < leaves; i++) {
            tree.append(leaf(tree.size()));
        }
        return tree;
    }

    private static Hash leaf(long index) {
        return Merkle.leafHash(new Encoder().u64(index).toArray());
    }
}
