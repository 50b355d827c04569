package dev.sporf.timeserver;

import dev.sporf.internal.machine.time.TimeAuthority;
import dev.sporf.internal.machine.time.TimeReading;
import dev.sporf.internal.protocol.merkle.Inclusion;
import dev.sporf.internal.protocol.proof.AttestedTime;
import dev.sporf.internal.protocol.wire.Hash;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Collects clients' nonces, and answers all of them with the next quote. Only {@link #quote} waits for the TPM. */
final class Batcher {
    static final int MAX_NONCES = 4096;

    private static final Logger LOG = LoggerFactory.getLogger(Batcher.class);

    /** A time, and the path from one nonce to its root. */
    record Stamped(AttestedTime time, Inclusion inclusion) {}

    private record Waiter(Hash nonce, CompletableFuture<Stamped> answer) {}

    private final TimeAuthority authority;
    private final int maxNonces;
    private final BlockingQueue<Waiter> waiting;
    private volatile TimeReading newest;
    private volatile boolean failing;

    /** Makes the first quote. */
    Batcher(TimeAuthority authority, int maxNonces) throws IOException {
        this.authority = authority;
        this.maxNonces = maxNonces;
        this.waiting = new ArrayBlockingQueue<>(maxNonces);
        this.newest = authority.read();
    }

    TimeReading newest() {
        return newest;
    }

    /** Whether the last quote failed. */
    boolean isFailing() {
        return failing;
    }

    /** Joins the next batch; empty when it is full. */
    Optional<CompletableFuture<Stamped>> submit(Hash nonce) {
        Waiter waiter = new Waiter(nonce, new CompletableFuture<>());
        return waiting.offer(waiter) ? Optional.of(waiter.answer()) : Optional.empty();
    }

    /** The share of the next batch that is taken. */
    double load() {
        return (double) waiting.size() / maxNonces;
    }

    int waitingNonces() {
        return waiting.size();
    }

    /** Closes the batch before the clock is read, so that no time is older than a nonce that it answers. */
    void quote() {
        List<Waiter> batch = new ArrayList<>();
        waiting.drainTo(batch);
        try {
            answer(batch, authority.stamp(batch.stream().map(Waiter::nonce).toList()));
        } catch (IOException | RuntimeException e) {
            // Whatever escapes from here would end the quoting for good.
            if (!failing && !Thread.currentThread().isInterrupted()) {
                LOG.warn("No time can be attested: {}", e.getMessage());
            }
            failing = true;
            batch.forEach(waiter -> waiter.answer().completeExceptionally(e));
        }
    }

    private void answer(List<Waiter> batch, TimeAuthority.Stamp stamp) {
        if (failing) {
            LOG.info("The time is attested again");
        }
        newest = stamp.reading();
        failing = false;
        for (int i = 0; i < batch.size(); i++) {
            batch.get(i)
                    .answer()
                    .complete(new Stamped(
                            stamp.reading().time(), stamp.inclusions().get(i)));
        }
    }
}
