package dev.sporf.verifier;

import dev.sporf.internal.protocol.proof.Seal;
import dev.sporf.verifier.internal.fetch.BlockFeed;
import dev.sporf.verifier.internal.fetch.FetchException;
import dev.sporf.verifier.internal.message.EventReader;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Optional;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * One connection's server-sent events, under a head that has been verified. One thread reads it, and any may close it.
 *
 * <pre>{@code
 * try (VerifiedStream stream = client.subscribe(request)) {
 *     for (var event = stream.next(); event.isPresent(); event = stream.next()) {
 *         System.out.println(event.get().awaitSeal().data());
 *     }
 * }
 * }</pre>
 */
public final class VerifiedStream implements AutoCloseable {
    private static final Duration DEFAULT_RETRY = Duration.ofMillis(500);

    interface Reconnector {
        VerifiedStream reconnect(String lastEventId, Duration retry) throws VerificationException;
    }

    private final StreamCheck check;
    private final BlockFeed feed;
    private final Duration longestSilence;
    private final boolean lost;
    private final Reconnector reconnector;
    private final EventReader reader;
    private final Queue<VerifiedEvent> ready = new ArrayDeque<>();
    private String lastEventId;
    private @Nullable BlockProof end;
    private @Nullable VerificationException failure;

    VerifiedStream(
            StreamCheck check,
            BlockFeed feed,
            Duration longestSilence,
            String lastEventId,
            boolean lost,
            Reconnector reconnector) {
        this.check = check;
        this.feed = feed;
        this.longestSilence = longestSilence;
        this.lastEventId = lastEventId;
        this.lost = lost;
        this.reconnector = reconnector;
        this.reader = new EventReader(lastEventId);
    }

    /**
     * Waits for the next event, and verifies it. After a failure the connection is closed, and every call throws again.
     *
     * @return the provisional event, or empty once the server has signed that the stream is over
     * @throws UnavailableException if the stream is cut, is silent for the policy's maximum age, or lacks a proof
     * @throws RejectedException if an event was changed, dropped, moved, repeated, held back, or is another stream's
     */
    public Optional<VerifiedEvent> next() throws VerificationException {
        while (ready.isEmpty() && end == null && failure == null) {
            readAhead();
        }
        VerifiedEvent event = ready.poll();
        lastEventId = event == null || ready.isEmpty() ? reader.lastId() : event.id();
        if (event == null && failure != null) {
            throw failure;
        }
        return Optional.ofNullable(event);
    }

    /**
     * Reports on the end marker, once {@link #next} has returned empty.
     *
     * @param until whether to wait for its seal
     * @throws IllegalStateException if the stream has not ended
     */
    public Verdict verifyEnd(State until) throws VerificationException {
        if (end == null || !ready.isEmpty()) {
            throw new IllegalStateException("The stream has not ended");
        }
        return (until == State.SEALED ? end.sealed() : end).verdict();
    }

    /**
     * Closes this connection and sends the request again, with the last id that has been read as {@code Last-Event-ID}.
     * It first waits as the server's {@code retry} says, half a second by default, and keeps trying through an outage
     * for the request's time-out.
     *
     * @return the stream that follows this one
     */
    public VerifiedStream reconnect() throws VerificationException {
        close();
        return reconnector.reconnect(lastEventId, reader.retry().orElse(DEFAULT_RETRY));
    }

    /**
     * Whether events may be missing before this connection's first: the topic no longer has all that followed {@code
     * Last-Event-ID}, or there was no id to reconnect with.
     */
    public boolean lostEvents() {
        return lost;
    }

    /** Closes the connection. Events that have been read can still be sealed. */
    @Override
    public void close() {
        feed.close();
    }

    /**
     * Verifies all that has come, so that one request can seal it. What comes meanwhile stays in the feed, under its
     * limit. A failure waits for its turn.
     */
    private void readAhead() {
        try {
            var unused = Verifier.attempt(() -> {
                BlockFeed.Received first = feed.take(longestSilence);
                int more = feed.waiting();
                accept(first);
                for (; more > 0 && end == null && ready.size() < Seal.MAX_LEAVES; more--) {
                    accept(feed.take(Duration.ZERO));
                }
                return ready;
            });
        } catch (VerificationException e) {
            failure = e;
            close();
        }
    }

    private void accept(BlockFeed.Received received) throws RejectedException, FetchException {
        StreamCheck.Passed passed = check.check(received.wire().toArray(), received.arrival());
        if (passed.block().end()) {
            end = provisional(passed);
            close();
        } else {
            reader.read(passed.block().content())
                    .ifPresent(event -> ready.add(new VerifiedEvent(event, provisional(passed))));
        }
    }

    private BlockProof provisional(StreamCheck.Passed passed) {
        return new BlockProof(passed.proved(), check.sealer(passed), Optional.empty());
    }
}
