package dev.sporf.verifier.internal.fetch;

import static java.util.Objects.requireNonNull;

import dev.sporf.internal.Threads;
import dev.sporf.internal.protocol.proof.DenseSeal;
import dev.sporf.internal.protocol.proof.Epoch;
import dev.sporf.internal.protocol.proof.EpochName;
import dev.sporf.internal.protocol.proof.Seal;
import dev.sporf.internal.protocol.wire.Json;
import dev.sporf.internal.protocol.wire.JsonValue;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.internal.protocol.wire.RunId;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Collectors;

/**
 * Fetches seals with one request in flight for each run. Leaves that are asked for meanwhile share the next request.
 * Safe for any number of threads.
 */
public final class SealBatcher {
    /** A seal that has been asked for. */
    public interface Pending {
        Arrived<Seal> await() throws FetchException;
    }

    private record Run(ProofClient resources, RunId id) {}

    private record Waiter(long leaf, Deadline deadline, CompletableFuture<Arrived<Seal>> seal) {}

    // A caller that gives up must not take the others' request with it, so requests have threads of their own.
    private static final Executor SENDERS = Executors.newCachedThreadPool(Threads.named("sporf-seals"));

    /** A run is here for as long as it has a sender. Guarded by this. */
    private final Map<Run, Queue<Waiter>> waiting = new HashMap<>();

    /**
     * Waits for a seal that was asked for with this leaf.
     *
     * @param held an epoch of the run, whose parts need not come again
     * @throws MalformedException if the answer does not parse
     */
    public Arrived<Seal> fetch(ProofClient resources, RunId run, long leaf, Optional<Epoch> held, Deadline deadline)
            throws FetchException {
        Waiter waiter = new Waiter(leaf, deadline, new CompletableFuture<>());
        enqueue(new Run(resources, run), held, waiter);
        return await(resources, waiter);
    }

    /** Asks for these leaves so that they share a request, and does not wait. */
    public synchronized Map<Long, Pending> ask(
            ProofClient resources, RunId run, Set<Long> leaves, Optional<Epoch> held, Deadline deadline) {
        Map<Long, Pending> pending = new HashMap<>();
        for (long leaf : leaves) {
            Waiter waiter = new Waiter(leaf, deadline, new CompletableFuture<>());
            enqueue(new Run(resources, run), held, waiter);
            pending.put(leaf, () -> await(resources, waiter));
        }
        return pending;
    }

    private static Arrived<Seal> await(ProofClient resources, Waiter waiter) throws FetchException {
        try {
            return waiter.seal().get(waiter.deadline().nanosLeft(), TimeUnit.NANOSECONDS);
        } catch (ExecutionException e) {
            if (e.getCause() instanceof FetchException failure) {
                throw failure;
            }
            throw e.getCause() instanceof RuntimeException failure ? failure : new IllegalStateException(e);
        } catch (TimeoutException e) {
            throw new FetchException("the seal did not come in time from " + Http.show(resources.base()), 0, e);
        } catch (InterruptedException e) {
            throw FetchException.interrupted(e);
        } finally {
            waiter.seal().cancel(false);
        }
    }

    private synchronized void enqueue(Run run, Optional<Epoch> held, Waiter waiter) {
        if (!waiting.containsKey(run)) {
            SENDERS.execute(() -> serve(run, held));
        }
        waiting.computeIfAbsent(run, absent -> new ArrayDeque<>()).add(waiter);
    }

    private void serve(Run run, Optional<Epoch> first) {
        Optional<Epoch> held = first;
        for (List<Waiter> batch = take(run); !batch.isEmpty(); batch = take(run)) {
            held = request(run, batch, held);
        }
    }

    private synchronized List<Waiter> take(Run run) {
        Queue<Waiter> queue = requireNonNull(waiting.get(run));
        queue.removeIf(waiter -> waiter.seal().isDone());
        List<Waiter> batch = new ArrayList<>();
        while (batch.size() < Seal.MAX_LEAVES && !queue.isEmpty()) {
            batch.add(queue.remove());
        }
        if (batch.isEmpty()) {
            waiting.remove(run);
        }
        return batch;
    }

    /** Gives the epoch to name in the next request. */
    private static Optional<Epoch> request(Run run, List<Waiter> batch, Optional<Epoch> held) {
        try {
            SortedSet<Long> leaves = batch.stream().map(Waiter::leaf).collect(Collectors.toCollection(TreeSet::new));
            Fetched answer = run.resources().askForSeal(run.id(), leaves, EpochName.of(held), lastDeadline(batch));
            if (answer.status() == 200) {
                Seal seal = DenseSeal.read(answer.body().toArray(), leaves, held);
                batch.forEach(waiter -> waiter.seal().complete(new Arrived<>(seal, answer.arrival())));
                return Optional.of(seal.epoch());
            }
            refused(run, batch, held, answer);
        } catch (FetchException | RuntimeException e) {
            fail(batch, e);
        }
        return held;
    }

    /** A leaf that is forgotten or unknown must not cost the others their seal. */
    private static void refused(Run run, List<Waiter> batch, Optional<Epoch> held, Fetched answer) {
        FetchException refusal = run.resources().refusal("seals/" + run.id(), answer);
        Set<Long> forgotten = answer.status() == 410 ? forgotten(answer) : Set.of();
        Map<Boolean, List<Waiter>> byLoss =
                batch.stream().collect(Collectors.partitioningBy(waiter -> forgotten.contains(waiter.leaf())));
        List<Waiter> lost = byLoss.getOrDefault(true, List.of());
        if (!lost.isEmpty() && lost.size() < batch.size()) {
            fail(lost, refusal);
            request(run, byLoss.getOrDefault(false, List.of()), held);
        } else if (answer.status() == 404 && batch.size() > 1) {
            request(run, batch.subList(0, batch.size() / 2), held);
            request(run, batch.subList(batch.size() / 2, batch.size()), held);
        } else {
            fail(batch, refusal);
        }
    }

    private static Set<Long> forgotten(Fetched answer) {
        try {
            return new HashSet<>(
                    Json.parse(answer.body().toArray()).get("forgotten").list(JsonValue::number));
        } catch (MalformedException e) {
            return Set.of();
        }
    }

    private static Deadline lastDeadline(List<Waiter> batch) {
        return batch.stream()
                .map(Waiter::deadline)
                .reduce((one, other) -> one.isAfter(other) ? one : other)
                .orElseThrow();
    }

    private static void fail(List<Waiter> waiters, Exception cause) {
        waiters.forEach(waiter -> waiter.seal().completeExceptionally(cause));
    }
}
