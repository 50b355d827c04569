package dev.sporf.internal.epoch.store;

import dev.sporf.internal.protocol.merkle.Inclusion;
import dev.sporf.internal.protocol.merkle.MerkleTree;
import dev.sporf.internal.protocol.merkle.TreeHead;
import dev.sporf.internal.protocol.proof.KeyId;
import dev.sporf.internal.protocol.proof.KeyProof;
import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.RunId;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** The leaves of a run's one-time keys. One thread enters and forgets them, and any may ask for a proof. */
public final class KeyBatches {
    private record Entered(KeyBatch batch, long firstIndex) {}

    private final RunId run;
    private final MerkleTree tree;
    private final NavigableMap<Long, Entered> byFirstNumber = new ConcurrentSkipListMap<>();
    private final AtomicLong count = new AtomicLong();

    KeyBatches(RunId run, MerkleTree tree) {
        this.run = run;
        this.tree = tree;
    }

    /** Enters keys into the tree, where they stay provable until {@link #forget}. */
    public KeyBatch enter(String alg, List<Supplier<Bytes>> publicKeys, long notAfter) {
        KeyBatch batch = new KeyBatch(new KeyId(run, count.get()), alg, publicKeys, notAfter);
        List<Hash> leaves = IntStream.range(0, batch.size())
                .mapToObj(position -> batch.leaf(position).hash())
                .toList();
        byFirstNumber.put(batch.firstNumber(), new Entered(batch, tree.appendPinned(leaves)));
        count.addAndGet(batch.size());
        return batch;
    }

    public void forget(KeyBatch batch) {
        Entered entered = byFirstNumber.remove(batch.firstNumber());
        if (entered != null) {
            tree.unpin(entered.firstIndex());
        }
    }

    /** How many of the leaves from this index on are those of provable keys. */
    public long leavesFrom(long index) {
        return byFirstNumber.values().stream()
                .mapToLong(entered -> {
                    int size = entered.batch().size();
                    return Math.max(0, Math.min(size, entered.firstIndex() + size - index));
                })
                .sum();
    }

    boolean hasEntered(long number) {
        return number < count.get();
    }

    /** The proof of a key that has been entered. */
    KeyProof.Key prove(long number, TreeHead head) throws NoProofException {
        Map.Entry<Long, Entered> found = byFirstNumber.floorEntry(number);
        if (found == null || number - found.getKey() >= found.getValue().batch().size()) {
            throw NoProofException.keyExpired();
        }
        KeyBatch batch = found.getValue().batch();
        int position = (int) (number - found.getKey());
        long index = found.getValue().firstIndex() + position;
        if (!batch.isDisclosed(position) || index >= head.size()) {
            throw NoProofException.unknown("Run " + run + " has neither used nor leased a key " + number + ".");
        }
        Inclusion inclusion = tree.inclusion(index, head).orElseThrow(NoProofException::keyExpired);
        return new KeyProof.Key(batch.leaf(position), inclusion);
    }
}
