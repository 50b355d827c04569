package dev.sporf.verifier;

import dev.sporf.internal.protocol.http.Protocol;
import dev.sporf.internal.protocol.http.SignedFields;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.verifier.internal.fetch.BlockFeed;
import dev.sporf.verifier.internal.fetch.Deadline;
import dev.sporf.verifier.internal.fetch.FetchException;
import dev.sporf.verifier.internal.fetch.Fetched;
import dev.sporf.verifier.internal.fetch.Http;
import dev.sporf.verifier.internal.fetch.Outgoing;
import dev.sporf.verifier.internal.message.AttestUrl;
import java.net.http.HttpRequest;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/**
 * Verifies on behalf of another client, such as a browser: cookies and security fields too, and whichever kind of
 * answer comes. It follows no redirect. Get one from {@link SporfClient#relay}. Safe for any number of threads.
 */
public final class Relay {
    private static final Duration DEFAULT_TIMEOUT = Duration.ofSeconds(30);

    /** Stands in for the fields that a static proof does not cover. */
    private static final Map<String, List<String>> CONFINEMENT = Map.of(
            "content-security-policy",
            List.of("default-src 'none'; script-src 'self'; base-uri 'none'; form-action 'none';"
                    + " frame-ancestors 'none'"),
            "cross-origin-resource-policy",
            List.of("same-origin"),
            "x-content-type-options",
            List.of("nosniff"));

    private record Came(Exchange exchange, Fetched answer, Optional<BlockFeed> feed) {}

    private final Verifier verifier;
    private final Http http;
    private final int maxBodySize;

    Relay(Verifier verifier, Http http, int maxBodySize) {
        this.verifier = verifier;
        this.http = http;
        this.maxBodySize = maxBodySize;
    }

    /**
     * Sends a request, and verifies the response with both its signatures. A {@code Sporf-Nonce} in the request is
     * kept, so that the other client can verify too; the second signature answers a nonce of this relay's own, and
     * binds the request's fields. Whom the response is {@linkplain RelayedResponse#subject for} is yours to judge.
     *
     * @throws IllegalArgumentException as {@link SporfClient#send(HttpRequest)}
     */
    public RelayedResponse send(HttpRequest request) throws VerificationException {
        Came came = Verifier.attempt(() -> make(request, Map.of()));
        if (StaticExchange.isClaimedBy(came.exchange()) && came.feed().isEmpty()) {
            return staticFile(request, came);
        }
        try {
            return Verifier.attempt(() -> signed(came));
        } catch (VerificationException | RuntimeException e) {
            came.feed().ifPresent(BlockFeed::close);
            throw e;
        }
    }

    /** Waits for these seals, and verifies them. Up to 256 of one run share a request. */
    public void awaitSeals(List<SealClaim> claims) throws VerificationException {
        Map<AttestUrl, StreamProofs> runs = new HashMap<>();
        List<VerifiedResponse.Sealer> sealers = new ArrayList<>();
        for (SealClaim claim : claims) {
            sealers.add(claim.sealer(runs.computeIfAbsent(claim.run(), verifier::proofsOfRun)));
        }
        for (VerifiedResponse.Sealer sealer : sealers) {
            var unused = sealer.seal();
        }
    }

    /** The policy's maximum age, which is how long one seal is waited for. */
    public Duration maxAge() {
        return verifier.maxAge();
    }

    private Came make(HttpRequest request, Map<String, String> moreFields) throws FetchException {
        Deadline deadline = Deadline.after(request.timeout().orElse(DEFAULT_TIMEOUT));
        Outgoing outgoing = Outgoing.of(request, maxBodySize, deadline);
        Map<String, String> fields =
                new HashMap<>(Exchange.freshFields(outgoing.body().toArray()));
        fields.put(SignedFields.NONCE, Objects.requireNonNull(fields.get(Protocol.NONCE)));
        request.headers().firstValue(Protocol.NONCE).ifPresent(nonce -> fields.put(Protocol.NONCE, nonce));
        fields.putAll(verifier.leaseFields(outgoing.target()));
        fields.putAll(moreFields);

        HttpRequest.Builder wire = outgoing.toBuilder(fields);
        verifier.binder()
                .bindRelayed(
                        outgoing.method(), outgoing.fieldNames(), wire.build().headers())
                .forEach(wire::setHeader);
        BlockFeed feed = new BlockFeed(maxBodySize, verifier.clock());
        Fetched answer = http.sendOrOpen(wire, feed, maxBodySize, deadline);
        Exchange exchange = Exchange.of(outgoing, wire.build(), answer, Optional.empty());
        boolean isStream = Http.isStream(answer.status(), answer.headers());
        return new Came(exchange, answer, isStream ? Optional.of(feed) : Optional.empty());
    }

    private RelayedResponse signed(Came came) throws RejectedException, FetchException {
        Exchange exchange = came.exchange();
        Instant now = came.answer().arrival();
        SignedExchange.requireNoOutage(exchange);
        SignedExchange first =
                came.feed().isPresent() ? SignedExchange.checkHead(exchange) : SignedExchange.check(exchange);
        AttestUrl where = first.attestUrl();
        ProvedKey key = verifier.provedKey(first, where, now);
        Hash leaf = first.checkSignature(key, now, maxAge());

        FieldsSignature second =
                FieldsSignature.check(exchange, came.answer().headers().allValues(SignedFields.SET_COOKIE));
        StreamProofs proofs = verifier.proofsOfRun(where);
        ProvedKey secondKey = proofs.key(second.keyId(), now).requireAllowedBy(verifier.policy());
        Hash secondLeaf = second.checkSignature(secondKey, key, now, maxAge());
        second.checkBinding(verifier.binder());

        List<SealClaim> claims = List.of(
                new SealClaim(where, where.leaf(), leaf, key, now),
                new SealClaim(where, second.index(), secondLeaf, secondKey, now));
        Optional<RelayedStream> stream = Optional.empty();
        if (came.feed().isPresent()) {
            StreamCheck check = new StreamCheck(verifier.policy(), proofs, first, now);
            stream = Optional.of(new RelayedStream(check, came.feed().get(), where, maxAge()));
        }
        VerifiedResponse verified =
                new VerifiedResponse(first, key, claims.get(0).sealer(proofs));
        return relayed(verified, second.covered(), came, claims, stream);
    }

    /** It may have been replaced since a cache kept it, so it gets one more try. */
    private RelayedResponse staticFile(HttpRequest request, Came came) throws VerificationException {
        try {
            return confined(came);
        } catch (RejectedException e) {
            if (e.reason() != Reason.NOT_INCLUDED) {
                throw e;
            }
            Came again = Verifier.attempt(() -> make(request, Map.of("Cache-Control", "no-cache")));
            again.feed().ifPresent(BlockFeed::close);
            if (!StaticExchange.isClaimedBy(again.exchange())) {
                throw e;
            }
            return confined(again);
        }
    }

    private RelayedResponse confined(Came came) throws VerificationException {
        VerifiedResponse file = verifier.verify(came.exchange());
        String type = file.fields().getOrDefault("content-type", "").toLowerCase(Locale.ROOT);
        if (type.startsWith("text/html") || type.startsWith("application/xhtml+xml")) {
            throw new RejectedException(
                    Reason.NOT_COVERED,
                    "the page came as a static file, whose proof covers no security field. List its path in the"
                            + " server's sporf.verifier-paths, and let requests with Sporf-Fields-Nonce past any cache");
        }
        return relayed(file, CONFINEMENT, came, List.of(), Optional.empty());
    }

    private static RelayedResponse relayed(
            VerifiedResponse verified,
            Map<String, List<String>> moreFields,
            Came came,
            List<SealClaim> claims,
            Optional<RelayedStream> stream) {
        Map<String, List<String>> fields = new HashMap<>();
        verified.fields().forEach((name, value) -> fields.put(name, List.of(value)));
        fields.putAll(moreFields);
        return new RelayedResponse(verified, fields, came.answer().headers().map(), claims, stream);
    }
}
