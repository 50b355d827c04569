package dev.sporf.benchmarks.micro;

import dev.sporf.internal.protocol.merkle.Inclusion;
import dev.sporf.internal.protocol.merkle.Leaves;
import dev.sporf.internal.protocol.merkle.MerkleTree;
import dev.sporf.internal.protocol.merkle.TreeHead;
import dev.sporf.internal.protocol.wire.Hash;
import java.util.SplittableRandom;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** The tree alone, at its memory cap, so that it forgets as fast as it grows. */
@State(Scope.Thread)
public class TreeBenchmark {
    private static final int LEAVES = 1_000_000;

    private final MerkleTree tree = new MerkleTree(LEAVES);
    private final byte[] signature = new byte[64];
    private final SplittableRandom random = new SplittableRandom(1);
    private TreeHead head = tree.head();

    @Setup
    public void grow() {
        for (int i = 0; i < LEAVES; i++) {
            append();
        }
        head = tree.head();
    }

    /** With the leaf's own hash. */
    @Benchmark
    public long append() {
        return tree.append(Leaves.response(Hash.ZERO, signature));
    }

    @Benchmark
    public Inclusion path() {
        return tree.inclusion(random.nextInt(LEAVES), head).orElseThrow();
    }
}
