package dev.sporf.internal.statics;

import dev.sporf.internal.epoch.LeafSource;
import dev.sporf.internal.epoch.store.NoProofException;
import dev.sporf.internal.epoch.store.RunProofs;
import dev.sporf.internal.machine.time.TimeReading;
import dev.sporf.internal.protocol.merkle.Inclusion;
import dev.sporf.internal.protocol.merkle.TreeHead;
import dev.sporf.internal.protocol.proof.Epoch;
import dev.sporf.internal.protocol.proof.StaticProof;
import dev.sporf.internal.protocol.wire.RunId;
import org.jspecify.annotations.Nullable;

/** Where the scans and the epochs meet: the newest static tree, and the newest one that a quote holds. */
public final class StaticContent implements LeafSource {
    /** The files were this tree at that time on the monotonic clock, or later. */
    public record Scan(StaticTree tree, long nanoTime) {}

    private record Quoted(Scan scan, RunId run, StaticProofs proofs) {}

    private record Entered(Scan scan, StaticLeaf leaf) {}

    private volatile @Nullable Scan newest;
    private volatile @Nullable Quoted quoted;
    private volatile Runnable onChange = () -> {};

    /** What the epoch that is under way will hold. */
    private @Nullable Entered entered;

    /** Takes a scan's result. */
    public void found(StaticTree tree, long nanoTime) {
        newest = new Scan(tree, nanoTime);
        if (awaitsQuote()) {
            onChange.run();
        }
    }

    /** Null before the first scan. */
    public @Nullable Scan newest() {
        return newest;
    }

    /** From now on this scan's files are served, and proved by this epoch, which holds their leaf at this place. */
    public void publish(Scan scan, long currentAt, Epoch epoch, Inclusion inclusion) {
        TreeHead files = scan.tree().head();
        StaticProof.Tree leaf = new StaticProof.Tree(files.size(), files.root(), currentAt, inclusion);
        quoted = new Quoted(scan, epoch.attestation().run(), new StaticProofs(epoch, leaf, scan.tree()));
    }

    /** Runs whenever changed files begin to wait for a quote. */
    public void onChange(Runnable wake) {
        onChange = wake;
    }

    /** Whether the files have changed since the newest quote. A scan that found no change can wait for the next. */
    @Override
    public boolean awaitsQuote() {
        Scan scan = newest;
        Quoted last = quoted;
        return scan != null && (last == null || !last.scan().tree().equals(scan.tree()));
    }

    /**
     * What to serve: the quoted files, so that a response has its proof when it arrives. While quotes fail, the newest
     * files, so that a failing TPM keeps no withdrawn file on-line. Null before the first scan.
     */
    public @Nullable StaticTree toServe(boolean isQuoting) {
        Quoted last = quoted;
        Scan scan = isQuoting && last != null ? last.scan() : newest;
        return scan == null ? null : scan.tree();
    }

    public StaticProofs proofs() throws NoProofException {
        Quoted last = quoted;
        if (last != null) {
            return last.proofs();
        }
        throw newest == null
                ? NoProofException.unknown("This server attests no static files (sporf.static.enabled).")
                : NoProofException.notNow("No quote holds the static files yet. Ask again.");
    }

    /** Enters the newest scan, unless a quote of this run has it. */
    @Override
    public void enter(RunProofs run, TimeReading time) {
        release();
        Scan scan = newest;
        Quoted last = quoted;
        if (scan != null
                && (last == null || !last.scan().equals(scan) || !last.run().equals(run.id()))) {
            TreeHead files = scan.tree().head();
            long scannedAt = time.unixMillisAt(scan.nanoTime());
            entered = new Entered(scan, StaticLeaf.enter(run, time, files.size(), files.root(), scannedAt));
        }
    }

    @Override
    public void quoted(Epoch epoch, TreeHead head) {
        if (entered != null) {
            StaticLeaf leaf = entered.leaf();
            publish(
                    entered.scan(),
                    leaf.currentAt(),
                    epoch,
                    leaf.run().tree().inclusion(leaf.index(), head).orElseThrow());
            release(); // The proofs have their own copy of its path.
        }
    }

    private void release() {
        if (entered != null) {
            entered.leaf().release();
            entered = null;
        }
    }
}
