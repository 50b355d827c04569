package dev.sporf.verifier.internal.proxy;

import dev.sporf.verifier.RejectedException;
import dev.sporf.verifier.Relay;
import dev.sporf.verifier.SealClaim;
import dev.sporf.verifier.VerificationException;
import dev.sporf.verifier.internal.fetch.Deadline;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Seals, in order and in the background, what was passed on while it was provisional. The proxy cannot take back what a
 * page has shown, or tell which later request acts on it. So a signature leaves the ledger only with a seal that
 * verifies, however late or under whichever policy, or at the user's word.
 */
final class SealLedger implements Runnable {
    private static final int MAX_UNSEALED = 65_536;
    private static final int BATCH = 256;

    /** While no request is held, more signatures share one seal. */
    private static final Duration GATHERING = Duration.ofMillis(100);

    private static final Duration SHORTEST_PAUSE = Duration.ofMillis(250);
    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(8);

    /** A response that was passed on, by its request's method and path. */
    record Passed(String request, Instant time) {}

    /** A setback that stands, and all that it leaves without a seal. */
    record Doubt(Setback setback, List<Passed> responses) {}

    private record Entry(long number, SealClaim claim, Passed response) {}

    private final Supplier<Relay> relay;
    private final String advice;
    private final Consumer<String> warnings;
    private final Queue<Entry> unsealed = new ArrayDeque<>();
    private long added;
    private long settled;
    private int held;
    private int batchSize = BATCH;
    private Duration pause = Duration.ZERO;
    private long triesBegun;
    private long lastFailedTry;
    private @Nullable Setback setback;
    private boolean answersDespiteSetback;
    private String warned = "";

    /** @param ownPage the URL at which the user can go on */
    SealLedger(Supplier<Relay> relay, String ownPage, Consumer<String> warnings) {
        this.relay = relay;
        this.advice =
                "An earlier response could not be sealed, so no changes are sent. To see which, and to go on, open "
                        + ownPage;
        this.warnings = warnings;
    }

    /** Call it before the client sees what they sign. Returns false if the caller must wait for the seals itself. */
    synchronized boolean add(List<SealClaim> claims, Passed response) {
        if (standing().isPresent() || unsealed.size() >= MAX_UNSEALED) {
            return false;
        }
        if (unsealed.isEmpty()) {
            notifyAll();
        }
        claims.forEach(claim -> unsealed.add(new Entry(++added, claim, response)));
        return true;
    }

    /** Notes that a later response has its seal, so that what keeps the earlier ones from theirs is no outage. */
    synchronized void noteServerIsUp() {
        answersDespiteSetback = standing().isPresent();
    }

    /** Waits until all that has been passed on so far is sealed. After a setback, that takes one more try. */
    synchronized void awaitEarlier() throws BlockedException, InterruptedException {
        long due = added;
        long triesBefore = triesBegun;
        Deadline deadline = Deadline.after(relay.get().maxAge());
        Deadline patience = Deadline.after(Setback.PATIENCE);
        held++;
        try {
            notifyAll();
            while (settled < due) {
                Optional<Setback> standing = standing();
                if (standing.isPresent() && (lastFailedTry > triesBefore || patience.nanosLeft() == 0)) {
                    throw refusal(standing.get());
                }
                if (deadline.nanosLeft() == 0) {
                    throw BlockedException.notSent(503, "An earlier response has not been sealed yet. Try again.");
                }
                TimeUnit.NANOSECONDS.timedWait(
                        this, deadline.orAfter(SHORTEST_PAUSE).nanosLeft());
            }
        } finally {
            held--;
        }
    }

    synchronized int unsealed() {
        return unsealed.size();
    }

    synchronized Optional<Doubt> doubt() {
        return standing()
                .map(standing -> new Doubt(
                        standing,
                        unsealed.stream().map(Entry::response).distinct().toList()));
    }

    /** Gives up on the seals, if the token is that of the setback which stands. Nothing has been added since it did. */
    synchronized void goOn(String token) {
        if (standing().filter(standing -> standing.token().equals(token)).isPresent()) {
            warnings.accept("You chose to go on without the seals of earlier responses.");
            settle(added);
        }
    }

    /** Runs until its thread is interrupted. */
    @Override
    public void run() {
        try {
            while (true) {
                seal(nextBatch());
            }
        } catch (InterruptedException stopping) {
            Thread.currentThread().interrupt();
        }
    }

    private Optional<Setback> standing() {
        return Optional.ofNullable(setback).filter(Setback::stands);
    }

    private BlockedException refusal(Setback standing) {
        if (standing.reason().isPresent()) {
            return BlockedException.notSent(409, advice, standing.reason().get());
        }
        return answersDespiteSetback
                ? BlockedException.notSent(503, advice)
                : standing.cause().holdingBack(advice);
    }

    private synchronized List<Entry> nextBatch() throws InterruptedException {
        Deadline earliest = Deadline.after(pause.isZero() ? pause : SHORTEST_PAUSE);
        Deadline unasked = Deadline.after(pause);
        while (setback != null && (held > 0 ? earliest : unasked).nanosLeft() > 0) {
            TimeUnit.NANOSECONDS.timedWait(this, (held > 0 ? earliest : unasked).nanosLeft());
        }
        while (unsealed.isEmpty()) {
            wait();
        }
        Deadline gathered = Deadline.after(GATHERING);
        while (setback == null && held == 0 && unsealed.size() < BATCH && gathered.nanosLeft() > 0) {
            TimeUnit.NANOSECONDS.timedWait(this, gathered.nanosLeft());
        }
        triesBegun++;
        return unsealed.stream().limit(batchSize).toList();
    }

    private void seal(List<Entry> batch) {
        long last = batch.get(batch.size() - 1).number();
        try {
            relay.get().awaitSeals(batch.stream().map(Entry::claim).toList());
            settle(last);
        } catch (VerificationException e) {
            noteFailure(BlockedException.of(e), last);
            if (e instanceof RejectedException) {
                // A policy may come to allow them only when the server has forgotten them.
                relay.get().keepSeals(claims());
            }
        } catch (RuntimeException e) {
            noteFailure(BlockedException.ofFault(e), last);
        }
    }

    private synchronized List<SealClaim> claims() {
        return unsealed.stream().map(Entry::claim).toList();
    }

    private synchronized void settle(long last) {
        for (; settled < last; settled++) {
            unsealed.remove();
        }
        if (setback != null && settled >= setback.last()) {
            setback = null;
            answersDespiteSetback = false;
            warned = "";
        }
        batchSize = setback == null ? BATCH : Math.min(2 * batchSize, BATCH);
        pause = Duration.ZERO;
        notifyAll();
    }

    /** The next try is of the oldest signature alone, which finds the one that fails and costs the server little. */
    private synchronized void noteFailure(BlockedException cause, long last) {
        if (last <= settled || Thread.currentThread().isInterrupted()) {
            return; // The user has gone on meanwhile, or has stopped the proxy.
        }
        Setback now = setback == null ? Setback.of(cause, last) : setback.then(cause, last);
        setback = now;
        lastFailedTry = triesBegun;
        batchSize = 1;
        Duration longer = pause.isZero() ? SHORTEST_PAUSE : pause.multipliedBy(2);
        pause = longer.compareTo(LONGEST_PAUSE) < 0 ? longer : LONGEST_PAUSE;
        if (now.stands() && !warned.equals(now.token())) {
            warned = now.token();
            warnings.accept(
                    "A response that was passed on has no seal: " + now.cause().summary() + ". " + advice);
        }
        notifyAll();
    }
}
