package dev.sporf.internal.epoch.store;

import dev.sporf.internal.protocol.log.LogName;
import dev.sporf.internal.protocol.log.LogRange;
import dev.sporf.internal.protocol.log.RunLogs;
import dev.sporf.internal.protocol.merkle.MerkleTree;
import dev.sporf.internal.protocol.proof.DenseSeal;
import dev.sporf.internal.protocol.proof.Identity;
import dev.sporf.internal.protocol.proof.KeyId;
import dev.sporf.internal.protocol.proof.KeyProof;
import dev.sporf.internal.protocol.proof.Seal;
import dev.sporf.internal.protocol.wire.RunId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/** The proofs of this node's runs, in memory: the current run, and the ones that have lately ended. */
public final class ProofStore {
    // Bounds what a TPM that restarts again and again can leave behind.
    private static final int MAX_RUNS = 8;

    private final long leafCapacity;
    private final int maxWaiting;
    private final Semaphore places;
    private final List<RunProofs> runs = new CopyOnWriteArrayList<>();
    private volatile @Nullable Identity identity;
    private volatile Runnable onEpoch = () -> {};

    public ProofStore(long maxMemory, int maxWaiting) {
        this.leafCapacity = Math.max(1, maxMemory / MerkleTree.BYTES_PER_LEAF);
        this.maxWaiting = maxWaiting;
        this.places = new Semaphore(maxWaiting);
    }

    /** Begins a run, which calls {@code wakeLoop} when somebody wants a seal that takes a new epoch. */
    public RunProofs beginRun(RunLogs logs, Runnable wakeLoop) {
        RunProofs run = new RunProofs(RunId.random(), leafCapacity, logs, wakeLoop);
        runs.add(run);
        if (runs.size() > MAX_RUNS) {
            runs.remove(0);
        }
        return run;
    }

    public void forgetRun(RunProofs run) {
        runs.remove(run);
    }

    /** Keeps all runs together within the memory cap, at the cost of the oldest responses. */
    public void trim() {
        long excess = retainedLeaves() - leafCapacity;
        for (RunProofs run : runs) {
            MerkleTree tree = run.tree();
            long dropped = Math.min(excess, tree.retainedLeaves());
            if (dropped > 0) {
                tree.forgetBefore(tree.size() - tree.retainedLeaves() + dropped);
                excess -= dropped;
            }
        }
    }

    public void publish(Identity newest) {
        identity = newest;
        onEpoch.run();
    }

    /** Replaces what the epoch loop calls after each epoch, which must not block. */
    public void onEpoch(Runnable listener) {
        onEpoch = listener;
    }

    public List<RunProofs> runs() {
        return List.copyOf(runs);
    }

    /** Whether this is one of this node's own runs. */
    public boolean has(RunId id) {
        return runs.stream().anyMatch(run -> run.id().equals(id));
    }

    /** Whether this node has these entries, of its own log or of its copy of a time server's. */
    public boolean has(RunId id, LogName name, LogRange range) {
        return findLogs(id).filter(logs -> range.isWithin(logs.get(name))).isPresent();
    }

    public Identity identity() throws NoProofException {
        Identity newest = identity;
        if (newest == null) {
            throw NoProofException.notNow("Sporf has not made its first quote yet.");
        }
        return newest;
    }

    public KeyProof keyProof(KeyId keyId) throws NoProofException {
        return run(keyId.run()).keyProof(keyId.number());
    }

    /** Completes when {@link #seal} has its final answer for these leaves. Cancel it to give up the place. */
    public CompletableFuture<Boolean> awaitSeal(RunId runId, List<Long> leaves) throws NoProofException {
        RunProofs run = run(runId);
        if (run.holds(leaves)) {
            return CompletableFuture.completedFuture(true);
        }
        if (!places.tryAcquire()) {
            throw NoProofException.notNow("Too many requests wait for a seal (sporf.proofs.max-waiting). Ask again.");
        }
        CompletableFuture<Boolean> held = run.whenHeld(Collections.max(leaves));
        var unused = held.whenComplete((isHeld, failure) -> places.release());
        return held;
    }

    /** The seal from the newest epoch, without waiting. */
    public Seal seal(RunId runId, List<Long> leaves) throws NoProofException {
        return run(runId).seal(leaves);
    }

    /** The same in the dense form. */
    public DenseSeal denseSeal(RunId runId, List<Long> leaves) throws NoProofException {
        return run(runId).denseSeal(leaves);
    }

    public RunLogs logs(RunId runId) throws NoProofException {
        return findLogs(runId).orElseThrow(() -> unknownRun(runId));
    }

    private Optional<RunLogs> findLogs(RunId runId) {
        // Newest first, since a later copy of a time server's log is the longer one.
        List<RunProofs> newestFirst = new ArrayList<>(runs);
        Collections.reverse(newestFirst);
        return newestFirst.stream().flatMap(run -> run.logs(runId).stream()).findFirst();
    }

    public int waiting() {
        return maxWaiting - places.availablePermits();
    }

    public long retainedLeaves() {
        return runs.stream().mapToLong(run -> run.tree().retainedLeaves()).sum();
    }

    private RunProofs run(RunId id) throws NoProofException {
        for (RunProofs run : runs) {
            if (run.id().equals(id)) {
                return run;
            }
        }
        throw unknownRun(id);
    }

    private static NoProofException unknownRun(RunId id) {
        return NoProofException.unknown("This node does not know run " + id + ". Either it has restarted, or another"
                + " node signed the response: replicas need a shared store or sticky routing (sporf.store).");
    }
}
