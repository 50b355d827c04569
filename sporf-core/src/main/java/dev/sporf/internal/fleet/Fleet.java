package dev.sporf.internal.fleet;

import dev.sporf.internal.Threads;
import dev.sporf.internal.epoch.resource.Answer;
import dev.sporf.internal.epoch.resource.Pending;
import dev.sporf.internal.epoch.resource.Proofs;
import dev.sporf.internal.epoch.resource.Question;
import dev.sporf.internal.epoch.store.NoProofException;
import dev.sporf.internal.epoch.store.ProofStore;
import dev.sporf.internal.protocol.log.LogName;
import dev.sporf.internal.protocol.log.LogRange;
import dev.sporf.internal.protocol.log.ServedLog;
import dev.sporf.internal.protocol.proof.DenseSeal;
import dev.sporf.internal.protocol.proof.DenseSealWriter;
import dev.sporf.internal.protocol.proof.EpochName;
import dev.sporf.internal.protocol.proof.KeyId;
import dev.sporf.internal.protocol.proof.Seal;
import dev.sporf.internal.protocol.resource.Resource;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.internal.protocol.wire.RunId;
import dev.sporf.store.SharedStore;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The other nodes, as this one knows them through the shared store. */
public final class Fleet {
    private static final Logger log = LoggerFactory.getLogger(Fleet.class);

    // Verifiers give a request for a key proof or a log ten seconds.
    private static final Duration MAX_WAIT = Duration.ofSeconds(8);
    // Behind a filter that is not async, a thread waits for a few reads of the store, and then the client polls.
    private static final Duration PATIENCE = Duration.ofMillis(250);
    private static final Duration LONGEST_PAUSE = Duration.ofMillis(250);
    private static final Duration WARNING_INTERVAL = Duration.ofMinutes(1);
    private static final int THREADS = 8;
    private static final int MAX_LOG_ENTRIES = 4 * ServedLog.BLOCK_ENTRIES;

    private interface Attempt<T> {
        Optional<T> run(Lookup lookup) throws IOException, NoProofException;
    }

    private final SharedStore store;
    private final WatchedStore watched;
    private final Lifetimes lifetimes;
    private final Heads heads;
    private final Demands demands;
    private final Semaphore places;
    private final ScheduledThreadPoolExecutor readers = newReaders();
    private final DenseSealWriter seals = new DenseSealWriter();
    private volatile long nextWarningAt = System.nanoTime();

    public Fleet(SharedStore store, Lifetimes lifetimes, int maxWaiting) {
        this.store = store;
        this.watched = new WatchedStore(store);
        this.lifetimes = lifetimes;
        this.heads = new Heads(store);
        this.demands = new Demands(store);
        this.places = new Semaphore(maxWaiting);
    }

    /** Shares this node's proofs until the result is closed. */
    public Publisher share(ProofStore proofs) {
        return Publisher.start(proofs, watched, lifetimes);
    }

    public String storeName() {
        return store.name();
    }

    /** Why this node's proofs do not reach the store; empty while they do. */
    public Optional<String> trouble() {
        return watched.trouble();
    }

    /** Answers for the keys, seals and logs that this node's store lacks, and passes the rest on. */
    public Proofs before(Proofs rest, ProofStore own) {
        return question -> {
            Resource resource = question.resource();
            if (resource instanceof Resource.OfKey key && !own.has(key.id().run())) {
                KeyId id = key.id();
                requirePlace(question);
                return search(id.run(), lookup -> lookup.keyProof(id.number()), found -> Answer.json(found.toJson()));
            } else if (resource instanceof Resource.OfSeal seal && !own.has(seal.run())) {
                List<Long> leaves = seal.leaves();
                Optional<EpochName> had = seal.had();
                requirePlace(question);
                return had.isPresent() ? denseSeal(seal.run(), leaves, had.get()) : seal(seal.run(), leaves);
            } else if (resource instanceof Resource.OfLog entries
                    && !own.has(entries.run())
                    && !own.has(entries.run(), entries.name(), entries.range())) {
                return entries(entries.run(), entries.name(), entries.range())
                        .map(answer -> answer.packedFor(question));
            }
            return rest.find(question);
        };
    }

    private Pending seal(RunId run, List<Long> leaves) throws NoProofException {
        return search(
                run,
                lookup -> lookup.seal(
                        leaves,
                        (epoch, tree) -> new Seal(
                                epoch, leaves.stream().map(tree::inclusion).toList())),
                found -> Answer.json(found.toJson()));
    }

    private Pending denseSeal(RunId run, List<Long> leaves, EpochName had) throws NoProofException {
        return search(
                run,
                lookup -> lookup.seal(leaves, (epoch, tree) -> new DenseSeal(epoch, tree.multiProof(leaves))),
                found -> Answer.denseSeal(seals.write(found, had)));
    }

    private Pending entries(RunId run, LogName name, LogRange range) throws NoProofException {
        if (range.to() - range.from() > MAX_LOG_ENTRIES) {
            throw new MalformedException("ask for at most " + MAX_LOG_ENTRIES + " entries of another node's log");
        }
        return search(
                run,
                lookup -> lookup.measurements(name, range),
                bytes -> new Answer(200, Answer.Form.SHARED_ENTRIES, new Answer.Whole(bytes)));
    }

    private static void requirePlace(Question question) throws NoProofException {
        if (!question.query().mayWait()) {
            throw NoProofException.notNow("Another node has this proof, and the request may not wait for it.");
        }
    }

    private <T> Pending search(RunId run, Attempt<T> attempt, Function<T, Answer> answer) throws NoProofException {
        if (watched.isStuck()) {
            throw unreachable();
        }
        if (!places.tryAcquire()) {
            throw NoProofException.notNow(
                    "Too many requests wait for other nodes' proofs (sporf.proofs.max-waiting). Ask again.");
        }
        CompletableFuture<T> proof =
                new Search<>(new Lookup(store, heads, demands, watched::mayBeBehind, run), attempt).begin();
        return new Pending(proof, PATIENCE, () -> {
            try {
                if (proof.isDone() && !proof.isCancelled()) {
                    return answer.apply(proof.join());
                }
            } catch (CompletionException e) {
                if (e.getCause() instanceof NoProofException refusal) {
                    return Answer.refusal(refusal);
                }
            }
            return Answer.notNow("The node that signed has not shared this yet. Ask again.");
        });
    }

    // The cause names hosts, and the client is a stranger.
    private static NoProofException unreachable() {
        return NoProofException.notNow("This node cannot read the shared store (sporf.store). Ask again.");
    }

    private void warn(String what, Exception cause) {
        long now = System.nanoTime();
        if (now - nextWarningAt >= 0) {
            nextWarningAt = now + WARNING_INTERVAL.toNanos();
            log.warn("Sporf {} {}: {}", what, store.name(), cause.getMessage());
        }
    }

    /** Its threads end by themselves, since a node answers for others also after it has stopped signing. */
    private static ScheduledThreadPoolExecutor newReaders() {
        ScheduledThreadPoolExecutor readers =
                new ScheduledThreadPoolExecutor(THREADS, Threads.named("sporf-store-reader"));
        readers.setKeepAliveTime(5, TimeUnit.SECONDS);
        readers.allowCoreThreadTimeOut(true);
        readers.setRemoveOnCancelPolicy(true);
        return readers;
    }

    /** Repeats an attempt until it has an answer, and holds no thread in between. */
    private final class Search<T> {
        private final Lookup lookup;
        private final Attempt<T> attempt;
        private final CompletableFuture<T> answer = new CompletableFuture<>();
        private final AtomicReference<@Nullable Future<?>> next = new AtomicReference<>();

        Search(Lookup lookup, Attempt<T> attempt) {
            this.lookup = lookup;
            this.attempt = attempt;
        }

        CompletableFuture<T> begin() {
            next.compareAndSet(null, readers.submit(this::tryOnce));
            var unused = answer.orTimeout(MAX_WAIT.toMillis(), TimeUnit.MILLISECONDS)
                    .whenComplete((proof, failure) -> end());
            return answer;
        }

        private void tryOnce() {
            try {
                if (!answer.isDone()) {
                    attempt.run(lookup).ifPresentOrElse(answer::complete, this::tryLater);
                }
            } catch (NoProofException e) {
                answer.completeExceptionally(e);
            } catch (MalformedException e) {
                warn("found a damaged entry in", e);
                answer.completeExceptionally(
                        NoProofException.notNow("The shared store's copy of this proof is damaged. Ask again."));
            } catch (IOException | RuntimeException e) {
                warn("cannot read", e);
                answer.completeExceptionally(unreachable());
            }
        }

        /** Pauses for a fifth of the time so far, which adds as much at most to the wait. */
        private void tryLater() {
            long pause = Math.max(Heads.SHARED_FOR.toNanos(), lookup.age().toNanos() / 5);
            next.set(readers.schedule(this::tryOnce, Math.min(pause, LONGEST_PAUSE.toNanos()), TimeUnit.NANOSECONDS));
        }

        private void end() {
            Future<?> queued = next.get();
            if (queued != null) {
                queued.cancel(false); // Or attempts would pile up behind readers that the store keeps waiting.
            }
            places.release();
        }
    }
}
