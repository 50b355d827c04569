package dev.sporf.internal.epoch.store;

import static java.util.Objects.requireNonNull;

import dev.sporf.internal.protocol.log.RunLogs;
import dev.sporf.internal.protocol.merkle.Inclusion;
import dev.sporf.internal.protocol.merkle.MerkleTree;
import dev.sporf.internal.protocol.merkle.TreeHead;
import dev.sporf.internal.protocol.proof.DenseSeal;
import dev.sporf.internal.protocol.proof.Epoch;
import dev.sporf.internal.protocol.proof.KeyId;
import dev.sporf.internal.protocol.proof.KeyLeaf;
import dev.sporf.internal.protocol.proof.KeyProof;
import dev.sporf.internal.protocol.proof.Seal;
import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.RunId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** One run's tree, its keys and its newest epoch: all that its proofs are made of. */
public final class RunProofs {
    private static final int MAX_TIME_RUNS = 8;

    /** A key proof lists the key that was asked for, and the ones that follow it. */
    public static final int MAX_LISTED_KEYS = 3;

    /**
     * What other nodes need of a run, beside its tree.
     *
     * @param keys the newest epoch, and every scheduled key that is provable under it
     * @param logs its own, and those of the time authorities that its epochs have named
     */
    public record Snapshot(KeyProof keys, Map<RunId, RunLogs> logs, boolean ended) {}

    /** An epoch, and the tree as it quotes it. */
    public record Published(Epoch epoch, TreeHead head) {}

    /** Proves the key that has this number. */
    public interface KeyProver {
        KeyProof prove(long number) throws NoProofException;
    }

    private record Waiter(long lastLeaf, CompletableFuture<Boolean> held) {}

    private record EnteredKey(KeyLeaf leaf, long index) {}

    private final RunId id;
    private final MerkleTree tree;
    private final RunLogs logs;
    private final Map<RunId, RunLogs> timeLogs = new LinkedHashMap<>();
    private final NavigableMap<Long, EnteredKey> keys = new TreeMap<>();
    private final Set<Waiter> waiters = ConcurrentHashMap.newKeySet();
    private final Runnable wakeLoop;

    /** Somebody wants an epoch of at least this size. */
    private final AtomicLong demandedSize = new AtomicLong();

    /** So many leaves may wait unasked. Any more, and a seal could be pushed out of memory while it is quoted. */
    private final long maxUnsealed;

    private long nextKeyNumber;

    // The newest pinned leaves that have no response between them.
    private long pinnedFrom;
    private long pinnedTo;

    private volatile KeyProver keyProver = this::proofOfEnteredKey;
    private volatile @Nullable Published published;
    private volatile boolean ended;

    RunProofs(RunId id, long leafCapacity, RunLogs logs, Runnable wakeLoop) {
        this.id = id;
        this.tree = new MerkleTree(leafCapacity);
        this.maxUnsealed = leafCapacity / 2;
        this.wakeLoop = wakeLoop;
        this.logs = logs;
    }

    public RunId id() {
        return id;
    }

    public MerkleTree tree() {
        return tree;
    }

    /** Null before the first epoch. */
    public @Nullable Published newest() {
        return published;
    }

    /** For a run whose keys {@link #pin} their own leaves, and never use {@link #enterKey}. */
    public void proveKeysWith(KeyProver prover) {
        keyProver = prover;
    }

    /** Whether the newest epoch holds every leaf. */
    public boolean isSealed() {
        return sealedSize() == tree.size();
    }

    /**
     * Enters a response or an event, and returns its index.
     *
     * @param demanded whether its client is expected to ask for the seal, which should then be under way
     */
    public long enter(Hash leafHash, boolean demanded) {
        long leaf = tree.append(leafHash);
        if (demanded || leaf - sealedSize() >= maxUnsealed) {
            demand(leaf + 1);
        }
        return leaf;
    }

    /** Asks for an epoch that holds every leaf so far, and gives what says whether it has come. */
    public BooleanSupplier demandAll() {
        long size = tree.size();
        demand(size);
        return () -> sealedSize() >= size;
    }

    /** Whether somebody wants a leaf sealed that the newest epoch does not hold. */
    public boolean isInDemand() {
        return demandedSize.get() > sealedSize();
    }

    /** Whether there are leaves that would wait for the next refresh. */
    public boolean hasUndemandedLeaves() {
        return !ended && tree.size() > Math.max(demandedSize.get(), sealedSize());
    }

    /** Whether any leaf that is kept is a response. */
    public synchronized boolean retainsResponses() {
        long size = tree.size();
        return (size > pinnedTo ? size : pinnedFrom) > tree.firstRetained();
    }

    /**
     * Enters leaves that are not responses, side by side, and returns the first one's index. They stay provable until
     * {@link MerkleTree#unpin}.
     */
    public synchronized long pin(List<Hash> leaves) {
        long first = tree.appendPinned(leaves);
        if (first > pinnedTo) {
            pinnedFrom = first;
        }
        pinnedTo = first + leaves.size();
        return first;
    }

    /** Enters a key into the tree, where it stays provable until {@link #forgetKey}. */
    public synchronized KeyId enterKey(String alg, Bytes publicKey, long notAfter) {
        KeyId keyId = new KeyId(id, nextKeyNumber++);
        KeyLeaf leaf = new KeyLeaf(keyId.toString(), alg, publicKey, notAfter);
        keys.put(keyId.number(), new EnteredKey(leaf, pin(List.of(leaf.hash()))));
        return keyId;
    }

    public synchronized void forgetKey(KeyId keyId) {
        EnteredKey key = keys.remove(keyId.number());
        if (key != null) {
            tree.unpin(key.index());
        }
    }

    /** Makes this the newest epoch, and answers those who wait for it. */
    public void publish(Epoch epoch, TreeHead head, RunLogs logsOfTime) {
        rememberTimeLogs(epoch.time().attestation().run(), logsOfTime);
        published = new Published(epoch, head);
        waiters.forEach(this::answerIfDue);
    }

    /** No epoch will follow, so a leaf that is not sealed by now never will be. */
    public void end() {
        ended = true;
        waiters.forEach(this::answerIfDue);
    }

    /** Empty before the first epoch. */
    public synchronized Optional<Snapshot> snapshot() {
        boolean isLast = ended; // Read first, since an epoch may come just before the end.
        Published newest = published;
        if (newest == null) {
            return Optional.empty();
        }
        Map<RunId, RunLogs> allLogs = new LinkedHashMap<>(timeLogs);
        allLogs.put(id, logs);
        return Optional.of(new Snapshot(proofOfKeys(newest, 0, keys.size()), allLogs, isLast));
    }

    KeyProof keyProof(long number) throws NoProofException {
        return keyProver.prove(number);
    }

    private synchronized KeyProof proofOfEnteredKey(long number) throws NoProofException {
        if (number < nextKeyNumber && !keys.containsKey(number)) {
            throw NoProofException.keyExpired();
        }
        Published newest = published;
        EnteredKey asked = keys.get(number);
        if (newest == null || asked == null || asked.index() >= newest.head().size()) {
            throw NoProofException.unknown("Run " + id + " has no key " + number + ".");
        }
        return proofOfKeys(newest, number, MAX_LISTED_KEYS);
    }

    private KeyProof proofOfKeys(Published newest, long firstNumber, int most) {
        List<KeyProof.Key> listed = keys.tailMap(firstNumber).values().stream()
                .filter(key -> key.index() < newest.head().size())
                .limit(most)
                .map(key -> prove(key, newest.head()))
                .toList();
        return new KeyProof(newest.epoch(), listed);
    }

    /** Refuses leaves that no epoch will ever seal, and says whether the newest one holds the rest. If not, it asks for one. */
    boolean holds(List<Long> leaves) throws NoProofException {
        long last = Collections.max(leaves);
        if (last >= tree.size()) {
            throw NoProofException.unknown("Run " + id + " has no leaf " + last + ".");
        }
        List<Long> forgotten = ended ? leaves.stream().filter(this::isLost).toList() : tree.forgottenOf(leaves);
        if (!forgotten.isEmpty()) {
            throw gone(forgotten);
        }
        if (last < sealedSize()) {
            return true;
        }
        demand(last + 1);
        return false;
    }

    /** Completes once an epoch holds this leaf (true) or the run has ended without one (false). */
    CompletableFuture<Boolean> whenHeld(long leaf) {
        Waiter waiter = new Waiter(leaf, new CompletableFuture<>());
        waiters.add(waiter);
        var unused = waiter.held().whenComplete((held, failure) -> waiters.remove(waiter));
        answerIfDue(waiter); // An epoch may have come since the caller looked.
        return waiter.held();
    }

    Seal seal(List<Long> leaves) throws NoProofException {
        Published newest = holding(leaves);
        List<Inclusion> inclusions = new ArrayList<>();
        List<Long> forgotten = new ArrayList<>();
        for (long leaf : leaves) {
            tree.inclusion(leaf, newest.head()).ifPresentOrElse(inclusions::add, () -> forgotten.add(leaf));
        }
        if (!forgotten.isEmpty()) {
            throw gone(forgotten);
        }
        return new Seal(newest.epoch(), inclusions);
    }

    DenseSeal denseSeal(List<Long> leaves) throws NoProofException {
        Published newest = holding(leaves);
        return new DenseSeal(
                newest.epoch(),
                tree.multiProof(leaves, newest.head()).orElseThrow(() -> gone(tree.forgottenOf(leaves))));
    }

    private Published holding(List<Long> leaves) throws NoProofException {
        if (!holds(leaves)) {
            throw NoProofException.notNow("No quote has sealed these responses yet. Ask again.");
        }
        return requireNonNull(published);
    }

    /** The logs of this run, or of a time authority's run that its epochs have named. */
    synchronized Optional<RunLogs> logs(RunId run) {
        return Optional.ofNullable(run.equals(id) ? logs : timeLogs.get(run));
    }

    /** Serves the logs of this run of a time authority. */
    public synchronized void rememberTimeLogs(RunId run, RunLogs logsOfTime) {
        timeLogs.remove(run);
        timeLogs.put(run, logsOfTime);
        if (timeLogs.size() > MAX_TIME_RUNS) {
            timeLogs.remove(timeLogs.keySet().iterator().next());
        }
    }

    private void demand(long size) {
        demandedSize.accumulateAndGet(size, Math::max);
        wakeLoop.run();
    }

    private void answerIfDue(Waiter waiter) {
        if (waiter.lastLeaf() < sealedSize()) {
            waiter.held().complete(true);
        } else if (ended) {
            waiter.held().complete(false);
        }
    }

    private boolean isLost(long leaf) {
        return tree.isForgotten(leaf) || (ended && leaf >= sealedSize());
    }

    private long sealedSize() {
        Published newest = published;
        return newest == null ? 0 : newest.head().size();
    }

    private KeyProof.Key prove(EnteredKey key, TreeHead head) {
        return new KeyProof.Key(key.leaf(), tree.inclusion(key.index(), head).orElseThrow());
    }

    public static NoProofException gone(List<Long> forgotten) {
        return NoProofException.gone(
                "Seals for the forgotten leaves are no longer kept: they are older than sporf.epoch.retention, were"
                        + " pushed out by sporf.proofs.max-memory, or their run has ended.",
                forgotten);
    }
}
