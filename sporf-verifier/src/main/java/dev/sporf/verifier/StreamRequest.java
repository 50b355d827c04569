package dev.sporf.verifier;

import dev.sporf.internal.protocol.stream.StreamField;
import dev.sporf.verifier.internal.fetch.BlockFeed;
import dev.sporf.verifier.internal.fetch.Deadline;
import dev.sporf.verifier.internal.fetch.FetchException;
import dev.sporf.verifier.internal.fetch.Fetched;
import dev.sporf.verifier.internal.fetch.Http;
import dev.sporf.verifier.internal.fetch.Outgoing;
import java.net.http.HttpRequest;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** A request for a stream, which can be sent again after a cut. */
record StreamRequest(
        Verifier verifier, Http http, Outgoing outgoing, Optional<String> subject, Duration timeout, int maxBodySize)
        implements VerifiedStream.Reconnector {
    private static final Duration SHORTEST_PAUSE = Duration.ofMillis(100);

    VerifiedStream open() throws VerificationException {
        String lastEventId =
                outgoing.headers().firstValue(StreamField.LAST_EVENT_ID).orElse("");
        return open(lastEventId, false, Deadline.after(timeout));
    }

    @Override
    public VerifiedStream reconnect(String lastEventId, Duration retry) throws VerificationException {
        if (!lastEventId.chars().allMatch(c -> c >= ' ' && c <= '~')) {
            throw new UnavailableException("the last event's id is not printable ASCII, so it cannot be sent back");
        }
        Duration pause = retry.compareTo(SHORTEST_PAUSE) < 0 ? SHORTEST_PAUSE : retry;
        Deadline deadline = Deadline.after(pause.plus(timeout));
        UnavailableException failure = new UnavailableException("the server asks for too long a wait to reconnect");
        while (Verifier.attempt(() -> deadline.pause(pause))) {
            try {
                return open(lastEventId, lastEventId.isEmpty(), Deadline.after(timeout));
            } catch (UnavailableException e) {
                if (!(e.getCause() instanceof FetchException)) {
                    throw e; // The server has answered, and would answer the same again.
                }
                failure = e;
            }
        }
        throw failure;
    }

    private VerifiedStream open(String lastEventId, boolean lost, Deadline deadline) throws VerificationException {
        BlockFeed feed = new BlockFeed(maxBodySize, verifier.clock());
        try {
            Exchange exchange = Verifier.attempt(() -> send(lastEventId, feed, deadline));
            if (exchange.received().status() != 200) {
                throw new UnavailableException("the server answered with status "
                        + verifier.verify(exchange).status() + " (verified), and not with a stream");
            }
            StreamCheck check = verifier.verifyHead(exchange);
            return new VerifiedStream(check, feed, verifier.maxAge(), lastEventId, lost || check.lost(), this);
        } catch (VerificationException | RuntimeException e) {
            feed.close();
            throw e;
        }
    }

    private Exchange send(String lastEventId, BlockFeed feed, Deadline deadline) throws FetchException {
        Map<String, String> fields = new HashMap<>();
        if (outgoing.headers().firstValue("Accept").isEmpty()) {
            // With other types too, so that an error can still be written.
            fields.put("Accept", StreamField.MEDIA_TYPE + ", */*;q=0.1");
        }
        if (!lastEventId.isEmpty()) {
            fields.put(StreamField.LAST_EVENT_ID, lastEventId);
        }
        HttpRequest.Builder wire = verifier.prepare(outgoing, fields);
        Fetched answer = http.open(wire, feed, maxBodySize, deadline);
        if (SignedExchange.OUTAGES.contains(answer.status())) {
            throw new FetchException("the answer has status " + answer.status() + " (not verified)");
        }
        return Exchange.of(outgoing, wire.build(), answer, subject);
    }
}
