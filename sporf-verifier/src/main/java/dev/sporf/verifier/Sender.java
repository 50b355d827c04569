package dev.sporf.verifier;

import dev.sporf.internal.protocol.http.Nonces;
import dev.sporf.internal.protocol.http.Protocol;
import dev.sporf.internal.protocol.http.SignedFields;
import dev.sporf.verifier.internal.fetch.BlockFeed;
import dev.sporf.verifier.internal.fetch.Deadline;
import dev.sporf.verifier.internal.fetch.FetchException;
import dev.sporf.verifier.internal.fetch.Fetched;
import dev.sporf.verifier.internal.fetch.Http;
import dev.sporf.verifier.internal.fetch.Outgoing;
import java.net.http.HttpRequest;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Prepares the requests of our own clients, sends them, and wraps their answers for the verifier. */
record Sender(Verifier verifier, Http http, int maxBodySize) {
    private static final Duration DEFAULT_TIMEOUT = Duration.ofSeconds(30);
    private static final Map<String, String> PAST_CACHES = Map.of("Cache-Control", "no-cache");

    /** A request with its body in hand, which can be sent more than once. */
    record Call(Outgoing outgoing, Optional<String> subject, Duration timeout) {}

    /**
     * What came, not yet verified.
     *
     * @param feed the body of a stream, which its taker must close
     */
    record Sent(Exchange exchange, Fetched answer, Optional<BlockFeed> feed) {}

    /** Sends one of several requests anew, with more fields. */
    interface Resend {
        Sent send(int index, Map<String, String> moreFields) throws FetchException;
    }

    Call call(HttpRequest request, Optional<String> subject) throws FetchException {
        var unused = verifier.policies().get(); // Nothing is sent while no answer could pass.
        Duration timeout = request.timeout().orElse(DEFAULT_TIMEOUT);
        return new Call(Outgoing.of(request, maxBodySize, Deadline.after(timeout)), subject, timeout);
    }

    /** For an answer that is read whole. */
    Sent send(Call call, Map<String, String> moreFields) throws FetchException {
        HttpRequest.Builder wire = prepare(call.outgoing(), moreFields);
        return wrap(call, wire, http.send(wire, maxBodySize, Deadline.after(call.timeout())), Optional.empty());
    }

    /** For a stream, which any 200 is taken to be. */
    Sent open(Call call, Map<String, String> moreFields, BlockFeed feed) throws FetchException {
        HttpRequest.Builder wire = prepare(call.outgoing(), moreFields);
        return wrap(call, wire, http.open(wire, feed, maxBodySize, Deadline.after(call.timeout())), Optional.of(feed));
    }

    /** For whichever answer comes. The other client's nonce and binding are kept, and ours go beside them. */
    Sent relay(HttpRequest request, Map<String, String> moreFields) throws FetchException {
        Deadline deadline = Deadline.after(request.timeout().orElse(DEFAULT_TIMEOUT));
        Call call = call(request, Optional.empty());
        Outgoing outgoing = call.outgoing();
        Map<String, String> fields = new HashMap<>(verifier.leaseFields(outgoing.target()));
        fields.put(SignedFields.NONCE, Nonces.next());
        request.headers().firstValue(Protocol.NONCE).ifPresent(nonce -> fields.put(Protocol.NONCE, nonce));
        fields.putAll(moreFields);
        HttpRequest.Builder wire = freshen(outgoing, fields);
        verifier.binder()
                .bindRelayed(
                        outgoing.method(), outgoing.fieldNames(), wire.build().headers())
                .forEach(wire::setHeader);

        BlockFeed feed = new BlockFeed(maxBodySize, verifier.clock());
        Fetched answer = http.sendOrOpen(wire, feed, maxBodySize, deadline);
        return wrap(
                call, wire, answer, Optional.of(feed).filter(any -> Http.isStream(answer.status(), answer.headers())));
    }

    /**
     * A static file may have been replaced since a cache kept it, or since it came. So it gets one more try.
     *
     * @return the same answers, with each static file got anew
     * @throws RejectedException the one given, if that cannot be its cause
     */
    static List<Sent> retryStatic(List<Sent> first, RejectedException rejection, Resend resend)
            throws RejectedException, FetchException {
        if (rejection.reason() != Reason.NOT_INCLUDED
                || first.stream().map(Sent::exchange).noneMatch(StaticExchange::isClaimedBy)) {
            throw rejection;
        }
        List<Sent> second = new ArrayList<>();
        for (Sent sent : first) {
            second.add(StaticExchange.isClaimedBy(sent.exchange()) ? resend.send(second.size(), PAST_CACHES) : sent);
        }
        return second;
    }

    private HttpRequest.Builder prepare(Outgoing outgoing, Map<String, String> moreFields) {
        HttpRequest.Builder wire = freshen(outgoing.unbound(), moreFields);
        verifier.binder()
                .bind(outgoing.method(), outgoing.fieldNames(), wire.build().headers())
                .forEach(wire::setHeader);
        return wire;
    }

    private static HttpRequest.Builder freshen(Outgoing outgoing, Map<String, String> moreFields) {
        HttpRequest.Builder wire =
                outgoing.toBuilder(Exchange.freshFields(outgoing.body().toArray()));
        moreFields.forEach(wire::setHeader);
        return wire;
    }

    private static Sent wrap(Call call, HttpRequest.Builder wire, Fetched answer, Optional<BlockFeed> feed) {
        return new Sent(Exchange.of(call.outgoing(), wire.build(), answer, call.subject()), answer, feed);
    }
}
