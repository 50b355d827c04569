package dev.sporf.verifier;

import dev.sporf.internal.protocol.stream.StreamField;
import dev.sporf.verifier.internal.fetch.BlockFeed;
import dev.sporf.verifier.internal.fetch.Deadline;
import dev.sporf.verifier.internal.fetch.FetchException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;

/** A request for a stream, which can be sent again after a cut. */
record StreamRequest(Verifier verifier, Sender sender, Sender.Call call) implements VerifiedStream.Reconnector {
    private static final Duration SHORTEST_PAUSE = Duration.ofMillis(100);

    VerifiedStream open() throws VerificationException {
        String lastEventId =
                call.outgoing().headers().firstValue(StreamField.LAST_EVENT_ID).orElse("");
        return open(lastEventId, false);
    }

    @Override
    public VerifiedStream reconnect(String lastEventId, Duration retry) throws VerificationException {
        if (!lastEventId.chars().allMatch(c -> c >= ' ' && c <= '~')) {
            throw new UnavailableException("the last event's id is not printable ASCII, so it cannot be sent back");
        }
        Duration pause = retry.compareTo(SHORTEST_PAUSE) < 0 ? SHORTEST_PAUSE : retry;
        Deadline deadline = Deadline.after(pause.plus(call.timeout()));
        UnavailableException failure = new UnavailableException("the server asks for too long a wait to reconnect");
        while (Verifier.attempt(() -> deadline.pause(pause))) {
            try {
                return open(lastEventId, lastEventId.isEmpty());
            } catch (UnavailableException e) {
                if (!(e.getCause() instanceof FetchException)) {
                    throw e; // The server has answered, and would answer the same again.
                }
                failure = e;
            }
        }
        throw failure;
    }

    private VerifiedStream open(String lastEventId, boolean lost) throws VerificationException {
        BlockFeed feed = new BlockFeed(sender.maxBodySize(), verifier.clock());
        try {
            Exchange exchange = Verifier.attempt(() -> send(lastEventId, feed));
            if (exchange.received().status() != 200) {
                throw new UnavailableException("the server answered with status "
                        + verifier.verify(exchange).status() + " (verified), and not with a stream");
            }
            StreamCheck check = verifier.exchanges().verifyHead(exchange);
            return new VerifiedStream(
                    check, feed, verifier.policies().maxAge(), lastEventId, lost || check.lost(), this);
        } catch (VerificationException | RuntimeException e) {
            feed.close();
            throw e;
        }
    }

    private Exchange send(String lastEventId, BlockFeed feed) throws FetchException {
        Map<String, String> fields = new HashMap<>();
        if (call.outgoing().headers().firstValue("Accept").isEmpty()) {
            // With other types too, so that an error can still be written.
            fields.put("Accept", StreamField.MEDIA_TYPE + ", */*;q=0.1");
        }
        if (!lastEventId.isEmpty()) {
            fields.put(StreamField.LAST_EVENT_ID, lastEventId);
        }
        Sender.Sent sent = sender.open(call, fields, feed);
        if (SignedExchange.OUTAGES.contains(sent.answer().status())) {
            throw new FetchException("the answer has status " + sent.answer().status() + " (not verified)");
        }
        return sent.exchange();
    }
}
