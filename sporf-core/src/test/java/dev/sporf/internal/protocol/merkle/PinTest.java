package dev.sporf.internal.protocol.merkle;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sporf.internal.protocol.wire.Encoder;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.Sha256;
import java.util.List;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class PinTest {
    @Property(tries = 100, seed = "8")
    void neighboursStayProvableTogetherWhateverIsForgotten(
            @ForAll @IntRange(min = 1, max = 600) int capacity,
            @ForAll @IntRange(max = 700) int before,
            @ForAll @IntRange(min = 1, max = 300) int count,
            @ForAll @IntRange(max = 5000) int after) {
        MerkleTree tree = new MerkleTree(capacity);
        leaves(0, before).forEach(tree::append);
        List<Hash> pinned = leaves(before, count);
        assertThat(tree.appendPinned(pinned)).isEqualTo(before);
        leaves(before + count, after).forEach(tree::append);
        tree.forgetBefore(tree.size());

        TreeHead head = tree.head();
        for (int i = 0; i < count; i++) {
            assertThat(tree.inclusion(before + i, head).orElseThrow().proves(pinned.get(i), head.size(), head.root()))
                    .isTrue();
        }
        assertThat(tree.isForgotten(before - 1)).isTrue();
        assertThat(tree.isForgotten(before + count)).isEqualTo(after > 0);

        tree.unpin(before);
        assertThat(tree.inclusion(before + count - 1, head)).isEmpty();
    }

    private static List<Hash> leaves(int from, int count) {
        return IntStream.range(from, from + count)
                .mapToObj(i -> Sha256.of(new Encoder().u64(i).toArray()))
                .toList();
    }
}
