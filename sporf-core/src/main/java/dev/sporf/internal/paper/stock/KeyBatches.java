package dev.sporf.internal.paper.stock;

import dev.sporf.internal.epoch.Timing;
import dev.sporf.internal.epoch.store.NoProofException;
import dev.sporf.internal.epoch.store.RunProofs;
import dev.sporf.internal.paper.scheme.OneTimeKey;
import dev.sporf.internal.protocol.merkle.Inclusion;
import dev.sporf.internal.protocol.merkle.TreeHead;
import dev.sporf.internal.protocol.proof.KeyId;
import dev.sporf.internal.protocol.proof.KeyLeaf;
import dev.sporf.internal.protocol.proof.KeyProof;
import dev.sporf.internal.protocol.wire.Hash;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;

/**
 * Gives one-time keys their leaves, and forgets each leaf a retention after its {@code notAfter}. One thread enters
 * and forgets them, and any may ask for a proof.
 */
final class KeyBatches implements RunProofs.KeyProver {
    // Responses wait for the tree while a batch is appended.
    private static final int LARGEST_BATCH = 256;

    private record Entered(KeyBatch batch, long firstIndex, long untilNanos) {}

    private final String alg;
    private final RunProofs run;
    private final Duration lifetime;
    private final Duration provableFor;
    private final NavigableMap<Long, Entered> byFirstNumber = new ConcurrentSkipListMap<>();
    private volatile long count;

    KeyBatches(String alg, RunProofs run, Timing timing) {
        this.alg = alg;
        this.run = run;
        this.lifetime = timing.keyLifetime();
        this.provableFor = lifetime.plusSeconds(KeyLeaf.GRACE_SECONDS + 1).plus(timing.retention());
    }

    List<StockKey> enter(List<OneTimeKey> secrets, Moment now) {
        Moment retires = now.plus(lifetime);
        long notAfter = retires.unixMillis() / 1000 + KeyLeaf.GRACE_SECONDS;
        List<StockKey> keys = new ArrayList<>();
        for (int from = 0; from < secrets.size(); from += LARGEST_BATCH) {
            List<OneTimeKey> part = secrets.subList(from, Math.min(secrets.size(), from + LARGEST_BATCH));
            long first = count;
            KeyBatch batch = new KeyBatch(new KeyId(run.id(), first), alg, part, notAfter);
            List<Hash> leaves = new ArrayList<>();
            for (int position = 0; position < part.size(); position++) {
                leaves.add(batch.leaf(position).hash());
                keys.add(new StockKey(part.get(position), batch, position, retires));
            }
            byFirstNumber.put(
                    first,
                    new Entered(batch, run.pin(leaves), now.plus(provableFor).nanoTime()));
            count = first + part.size();
        }
        return keys;
    }

    /** Oldest first. Says whether any are left. */
    boolean forgetExpired(long nowNanos) {
        while (!byFirstNumber.isEmpty()
                && nowNanos - byFirstNumber.firstEntry().getValue().untilNanos() > 0) {
            run.tree().unpin(byFirstNumber.pollFirstEntry().getValue().firstIndex());
        }
        return !byFirstNumber.isEmpty();
    }

    @Override
    public KeyProof prove(long number) throws NoProofException {
        return prove(List.of(number));
    }

    /** The proof of keys that have been quoted and disclosed. */
    KeyProof prove(List<Long> numbers) throws NoProofException {
        RunProofs.Published newest = run.newest();
        if (newest == null) {
            throw NoProofException.unknown("Run " + run.id() + " has quoted no key yet.");
        }
        List<KeyProof.Key> listed = new ArrayList<>();
        for (long number : numbers) {
            listed.add(prove(number, newest.head()));
        }
        return new KeyProof(newest.epoch(), listed);
    }

    private KeyProof.Key prove(long number, TreeHead head) throws NoProofException {
        if (number >= count) {
            throw NoProofException.unknown("Run " + run.id() + " has no key " + number + ".");
        }
        Map.Entry<Long, Entered> found = byFirstNumber.floorEntry(number);
        if (found == null || number - found.getKey() >= found.getValue().batch().size()) {
            throw NoProofException.keyExpired();
        }
        KeyBatch batch = found.getValue().batch();
        int position = (int) (number - found.getKey());
        long index = found.getValue().firstIndex() + position;
        if (!batch.isDisclosed(position) || index >= head.size()) {
            throw NoProofException.unknown("Run " + run.id() + " has neither used nor leased a key " + number + ".");
        }
        Inclusion inclusion = run.tree().inclusion(index, head).orElseThrow(NoProofException::keyExpired);
        return new KeyProof.Key(batch.leaf(position), inclusion);
    }
}
