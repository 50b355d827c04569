package dev.sporf.internal.statics;

import dev.sporf.internal.epoch.store.RunProofs;
import dev.sporf.internal.machine.time.TimeReading;
import dev.sporf.internal.protocol.merkle.Leaves;
import dev.sporf.internal.protocol.wire.Hash;
import java.util.List;

/**
 * The one leaf that a static tree has in a run's tree, for any number of files.
 *
 * @param currentAt in attested Unix milliseconds
 */
public record StaticLeaf(RunProofs run, long index, long currentAt) {
    /** Enters a tree that was scanned at this attested time. The leaf stays provable until {@link #release}. */
    public static StaticLeaf enter(RunProofs run, TimeReading epochTime, long size, Hash root, long scannedAt) {
        // Verifiers take no leaf that is later than its epoch. An earlier time only makes it go stale sooner.
        long currentAt = Math.max(0, Math.min(scannedAt, epochTime.time().unixMillis()));
        return new StaticLeaf(run, run.pin(List.of(Leaves.staticTree(size, root, currentAt))), currentAt);
    }

    public void release() {
        run.tree().unpin(index);
    }
}
