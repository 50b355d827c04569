package dev.sporf.internal.protocol.merkle;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sporf.internal.protocol.wire.Encoder;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.JsonValue;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.internal.protocol.wire.Sha256;
import dev.sporf.testing.TestData;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class MerkleTreeTest {
    @Property(seed = "9162")
    void agreesWithTheRecursiveDefinition(@ForAll @IntRange(min = 1, max = 700) int size, @ForAll long seed) {
        MerkleTree tree = treeOf(size, Long.MAX_VALUE);
        TreeHead head = tree.head();
        int index = new Random(seed).nextInt(size);

        assertThat(head.root()).isEqualTo(root(0, size));
        assertThat(tree.inclusion(index, head).orElseThrow().path()).isEqualTo(path(index, 0, size));
    }

    @Property(seed = "9162", tries = 40)
    void provesWhatItKeepsHoweverItGrowsAndForgets(@ForAll long seed) {
        Random random = new Random(seed);
        MerkleTree tree = new MerkleTree(1 + random.nextInt(3000));
        List<Long> pinned = new ArrayList<>();
        for (int round = 0; round < 12; round++) {
            pinned.add(tree.appendPinned(leaf(tree.size())));
            grow(tree, random.nextInt(900));
            TreeHead head = tree.head();
            grow(tree, random.nextInt(900));
            tree.forgetBefore(tree.size() - random.nextInt(2000));

            pinned.forEach(index -> assertProves(tree, index, head));
            for (long index = tree.size() - tree.retainedLeaves();
                    index < head.size();
                    index += 1 + random.nextInt(60)) {
                assertProves(tree, index, head);
            }
        }
    }

    @Property(seed = "9162")
    void aPathProvesOneLeafAtOneIndex(@ForAll @IntRange(min = 2, max = 100) int size, @ForAll long seed) {
        MerkleTree tree = treeOf(size, Long.MAX_VALUE);
        Hash root = tree.head().root();
        int index = new Random(seed).nextInt(size);
        List<Hash> path = path(index, 0, size);
        List<Hash> longer = Stream.concat(path.stream(), Stream.of(root)).toList();

        assertThat(Merkle.includes(size, root, leaf(index), index, path)).isTrue();
        assertThat(Merkle.includes(size, root, leaf(index + 1), index, path)).isFalse();
        assertThat(Merkle.includes(size, root, leaf(index), (index + 1) % size, path))
                .isFalse();
        assertThat(Merkle.includes(size, root, leaf(index), index + 128, path)).isFalse();
        assertThat(Merkle.includes(size, root, leaf(index), index, longer)).isFalse();
        assertThat(Merkle.includes(size, root, leaf(index), index, path.subList(1, path.size())))
                .isFalse();
    }

    @Test
    void anEmptyTreeHasTheHashOfNothing() {
        assertThat(new MerkleTree(1).head().root().hex()).startsWith("e3b0c44298fc1c14");
    }

    @Test
    void forgetsAnUnpinnedLeaf() {
        MerkleTree tree = new MerkleTree(100);
        tree.appendPinned(leaf(0));
        grow(tree, 1000);
        assertThat(tree.isForgotten(0)).isFalse();
        assertThat(tree.inclusion(1, tree.head())).isEmpty();

        tree.unpin(0);
        assertThat(tree.inclusion(0, tree.head())).isEmpty();
    }

    @Test
    void staysWithinItsCapacity() {
        MerkleTree tree = treeOf(300_000, 100_000);

        assertThat(tree.retainedLeaves()).isBetween(99_000L, 100_000L);
        assertThat(tree.retainedBytes() / (double) tree.retainedLeaves()).isLessThan(MerkleTree.BYTES_PER_LEAF + 3);
    }

    @Test
    void agreesWithThePublicInclusionVectors() {
        Map<String, JsonValue> vectors = TestData.json(TestData.shared("evidence/public/merkle-rfc6962/inclusion.json"))
                .fields();

        assertThat(vectors).hasSize(98);
        vectors.forEach((name, vector) -> assertThat(passes(vector))
                .as(name)
                .isNotEqualTo(vector.get("wantErr").bool()));
    }

    @Test
    void buildsTheRootsOfThePublicVectors() {
        // The leaves from which those vectors were made.
        List<String> leaves = List.of(
                "", "00", "10", "2021", "3031", "40414243", "5051525354555657", "606162636465666768696a6b6c6d6e6f");
        MerkleTree tree = new MerkleTree(8);
        Map<Long, Hash> roots = new HashMap<>();
        for (String leaf : leaves) {
            roots.put(
                    tree.append(Merkle.leafHash(HexFormat.of().parseHex(leaf))) + 1,
                    tree.head().root());
        }
        List<JsonValue> happy =
                TestData.json(TestData.shared("evidence/public/merkle-rfc6962/consistency.json"))
                        .fields()
                        .entrySet()
                        .stream()
                        .filter(vector -> vector.getKey().endsWith("happy-path.json"))
                        .map(Map.Entry::getValue)
                        .toList();

        assertThat(happy).isNotEmpty().allSatisfy(vector -> {
            assertThat(roots).containsEntry(vector.get("size1").number(), hash(vector.get("root1")));
            assertThat(roots).containsEntry(vector.get("size2").number(), hash(vector.get("root2")));
        });
    }

    private static boolean passes(JsonValue vector) {
        try {
            List<Hash> path = vector.get("proof").isNull()
                    ? List.of()
                    : vector.get("proof").list(MerkleTreeTest::hash);
            return new Inclusion(vector.get("leafIdx").number(), path)
                    .proves(hash(vector.get("leafHash")), vector.get("treeSize").number(), hash(vector.get("root")));
        } catch (MalformedException e) {
            return false;
        }
    }

    private static Hash hash(JsonValue base64) {
        return Hash.of(base64.base64().toArray());
    }

    private static void assertProves(MerkleTree tree, long index, TreeHead head) {
        assertThat(tree.inclusion(index, head).orElseThrow().proves(leaf(index), head.size(), head.root()))
                .isTrue();
    }

    private static MerkleTree treeOf(int size, long capacity) {
        MerkleTree tree = new MerkleTree(capacity);
        grow(tree, size);
        return tree;
    }

    private static void grow(MerkleTree tree, int leaves) {
        for (int i = 0; i < leaves; i++) {
            tree.append(leaf(tree.size()));
        }
    }

    private static Hash leaf(long index) {
        return Merkle.leafHash(new Encoder().u64(index).toArray());
    }

    private static Hash root(int from, int to) {
        if (to - from == 1) {
            return leaf(from);
        }
        int split = from + Integer.highestOneBit(to - from - 1);
        return Sha256.of(
                new byte[] {1}, root(from, split).bytes(), root(split, to).bytes());
    }

    private static List<Hash> path(int index, int from, int to) {
        if (to - from == 1) {
            return new ArrayList<>();
        }
        int split = from + Integer.highestOneBit(to - from - 1);
        List<Hash> path = index < split ? path(index, from, split) : path(index, split, to);
        path.add(index < split ? root(split, to) : root(from, split));
        return path;
    }
}
