package dev.sporf.verifier.internal.proxy;

import dev.sporf.verifier.Relay;
import dev.sporf.verifier.SealClaim;
import dev.sporf.verifier.UnavailableException;
import dev.sporf.verifier.VerificationException;
import dev.sporf.verifier.internal.fetch.Deadline;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Seals, in order and in the background, what was passed on while it was provisional. A failure is final: the proxy
 * cannot take back what a page has shown, or tell which later request acts on it.
 */
final class SealLedger implements Runnable {
    private static final int MAX_UNSEALED = 65_536;
    private static final int BATCH = 256;

    /** While no request is held, more signatures share one seal. */
    private static final Duration GATHERING = Duration.ofMillis(100);

    private static final Duration RETRY = Duration.ofSeconds(1);

    private final Relay relay;
    private final Consumer<String> warnings;
    private final Queue<SealClaim> unsealed = new ArrayDeque<>();
    private long sealed;
    private int held;
    private String outage = "";
    private @Nullable String failure;

    SealLedger(Relay relay, Consumer<String> warnings) {
        this.relay = relay;
        this.warnings = warnings;
    }

    /** Call it before the client sees what they sign. Returns false if the caller must wait for the seals itself. */
    synchronized boolean add(List<SealClaim> claims) {
        if (failure != null || unsealed.size() >= MAX_UNSEALED) {
            return false;
        }
        if (unsealed.isEmpty()) {
            notifyAll();
        }
        unsealed.addAll(claims);
        return true;
    }

    /** Waits until all that has been passed on so far is sealed. */
    synchronized void awaitEarlier() throws BlockedException, InterruptedException {
        long due = sealed + unsealed.size();
        Deadline deadline = Deadline.after(relay.maxAge());
        held++;
        try {
            notifyAll();
            while (sealed < due && failure == null && deadline.nanosLeft() > 0) {
                TimeUnit.NANOSECONDS.timedWait(this, deadline.nanosLeft());
            }
        } finally {
            held--;
        }
        if (failure != null) {
            throw BlockedException.notSent(409, failure);
        }
        if (sealed < due) {
            throw BlockedException.notSent(
                    503,
                    "An earlier response has not been sealed yet" + outage + ". Try again. If the server has lost its"
                            + " proofs, close its pages and restart the proxy.");
        }
    }

    synchronized int unsealed() {
        return unsealed.size();
    }

    synchronized Optional<String> failure() {
        return Optional.ofNullable(failure);
    }

    /** Runs until its thread is interrupted, or a seal has failed. */
    @Override
    public void run() {
        try {
            while (failure().isEmpty()) {
                seal(nextBatch());
            }
        } catch (InterruptedException stopping) {
            Thread.currentThread().interrupt();
        }
    }

    private synchronized List<SealClaim> nextBatch() throws InterruptedException {
        while (unsealed.isEmpty()) {
            wait();
        }
        Deadline gathered = Deadline.after(GATHERING);
        while (held == 0 && unsealed.size() < BATCH && gathered.nanosLeft() > 0) {
            TimeUnit.NANOSECONDS.timedWait(this, gathered.nanosLeft());
        }
        return unsealed.stream().limit(BATCH).toList();
    }

    private void seal(List<SealClaim> batch) throws InterruptedException {
        try {
            relay.awaitSeals(batch);
            noteSealed(batch.size());
        } catch (VerificationException e) {
            if (e instanceof UnavailableException unavailable && !unavailable.isExpired()) {
                noteOutage(e);
                Thread.sleep(RETRY.toMillis());
            } else {
                fail(e.verdict().toString());
            }
        } catch (RuntimeException e) {
            fail("a fault in the verifier, " + e);
        }
    }

    private synchronized void noteSealed(int count) {
        for (int i = 0; i < count; i++) {
            unsealed.remove();
        }
        sealed += count;
        outage = "";
        notifyAll();
    }

    private synchronized void noteOutage(VerificationException cause) {
        outage = ": " + cause.getMessage();
    }

    private synchronized void fail(String cause) {
        failure = "A response that was passed on has failed its seal: " + cause + ". Do not rely on what this server's"
                + " pages show. Requests that change state are refused until you restart the proxy.";
        unsealed.clear();
        warnings.accept(failure);
        notifyAll();
    }
}
