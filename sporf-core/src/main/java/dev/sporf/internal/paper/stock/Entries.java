package dev.sporf.internal.paper.stock;

import dev.sporf.internal.epoch.store.KeyBatch;
import dev.sporf.internal.epoch.store.KeyBatches;
import dev.sporf.internal.paper.scheme.OneTimeKey;
import dev.sporf.internal.protocol.proof.KeyLeaf;
import dev.sporf.internal.protocol.wire.Bytes;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Supplier;

/** Gives one-time keys their leaves, and forgets each leaf a retention after its {@code notAfter}. */
final class Entries {
    // Responses wait for the tree while a batch is appended.
    private static final int LARGEST_BATCH = 256;

    private record Provable(KeyBatch batch, long untilNanos) {}

    private final String alg;
    private final KeyBatches batches;
    private final Duration lifetime;
    private final Duration provableFor;
    private final Deque<Provable> provable = new ArrayDeque<>();

    Entries(String alg, KeyBatches batches, Duration lifetime, Duration retention) {
        this.alg = alg;
        this.batches = batches;
        this.lifetime = lifetime;
        this.provableFor = lifetime.plusSeconds(KeyLeaf.GRACE_SECONDS + 1).plus(retention);
    }

    List<StockKey> enter(List<OneTimeKey> secrets, Moment now) {
        Moment retires = now.plus(lifetime);
        long notAfter = retires.unixMillis() / 1000 + KeyLeaf.GRACE_SECONDS;
        List<StockKey> keys = new ArrayList<>();
        for (int from = 0; from < secrets.size(); from += LARGEST_BATCH) {
            List<OneTimeKey> part = secrets.subList(from, Math.min(secrets.size(), from + LARGEST_BATCH));
            KeyBatch batch = batches.enter(alg, publicKeys(part), notAfter);
            provable.addLast(new Provable(batch, now.plus(provableFor).nanoTime()));
            for (int position = 0; position < part.size(); position++) {
                keys.add(new StockKey(part.get(position), batch, position, retires));
            }
        }
        return keys;
    }

    /** Says whether any are left. */
    boolean forgetExpired(long nowNanos) {
        while (!provable.isEmpty() && nowNanos - provable.getFirst().untilNanos() > 0) {
            batches.forget(provable.removeFirst().batch());
        }
        return !provable.isEmpty();
    }

    private static List<Supplier<Bytes>> publicKeys(List<OneTimeKey> secrets) {
        return secrets.stream()
                .<Supplier<Bytes>>map(key -> key::verificationKey)
                .toList();
    }
}
