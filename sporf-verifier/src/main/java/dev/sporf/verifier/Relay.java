package dev.sporf.verifier;

import static java.util.Objects.requireNonNull;

import dev.sporf.internal.protocol.http.SignedFields;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.verifier.Sender.Sent;
import dev.sporf.verifier.internal.fetch.BlockFeed;
import dev.sporf.verifier.internal.fetch.FetchException;
import dev.sporf.verifier.internal.message.AttestUrl;
import java.net.http.HttpRequest;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Verifies on behalf of another client, such as a browser: cookies and security fields too, and whichever kind of
 * answer comes. It follows no redirect. Get one from {@link SporfClient#relay}. Safe for any number of threads.
 */
public final class Relay {
    /** Stands in for the fields that a static proof does not cover. */
    private static final Map<String, List<String>> CONFINEMENT = Map.of(
            "content-security-policy",
            List.of("default-src 'none'; script-src 'self'; base-uri 'none'; form-action 'none';"
                    + " frame-ancestors 'none'"),
            "cross-origin-resource-policy",
            List.of("same-origin"),
            "x-content-type-options",
            List.of("nosniff"));

    private final Verifier verifier;
    private final Sender sender;

    Relay(Verifier verifier, Sender sender) {
        this.verifier = verifier;
        this.sender = sender;
    }

    /**
     * Sends a request, and verifies the response with both its signatures. A {@code Sporf-Nonce} in the request is
     * kept, so that the other client can verify too; the second signature answers a nonce of this relay's own, and
     * binds the request's fields. Whom the response is {@linkplain RelayedResponse#subject for} is yours to judge.
     *
     * @throws IllegalArgumentException as {@link SporfClient#send(HttpRequest)}
     */
    public RelayedResponse send(HttpRequest request) throws VerificationException {
        Sent sent = Verifier.attempt(() -> sendFirst(request));
        if (StaticExchange.isClaimedBy(sent.exchange()) && sent.feed().isEmpty()) {
            return Verifier.attempt(() -> staticFile(request, sent));
        }
        try {
            return Verifier.attempt(() -> signed(sent));
        } catch (VerificationException | RuntimeException e) {
            sent.feed().ifPresent(BlockFeed::close);
            throw e;
        }
    }

    /** Waits for these seals, and verifies them, whichever relay they are from. Up to 256 of one run share a request. */
    public void awaitSeals(List<SealClaim> claims) throws VerificationException {
        Map<AttestUrl, StreamProofs> runs = new HashMap<>();
        List<VerifiedResponse.Sealer> sealers = new ArrayList<>();
        for (SealClaim claim : claims) {
            sealers.add(claim.sealer(
                    runs.computeIfAbsent(claim.run(), verifier.exchanges()::proofsOfRun), verifier.exchanges()));
        }
        for (VerifiedResponse.Sealer sealer : sealers) {
            var unused = sealer.seal();
        }
    }

    /**
     * Has each claim keep its seal, unverified, if that can be had. A server soon forgets a seal, and
     * {@link #awaitSeals} can then still judge it, as under a later policy that allows what this one rejects.
     */
    public void keepSeals(List<SealClaim> claims) {
        claims.stream()
                .filter(claim -> !claim.keepsItsSeal())
                .collect(Collectors.groupingBy(SealClaim::run))
                .forEach((run, ofRun) -> {
                    Set<Long> leaves = ofRun.stream().map(SealClaim::index).collect(Collectors.toSet());
                    var asked = verifier.exchanges().proofs().askForSeals(run, leaves, Optional.empty());
                    ofRun.forEach(claim -> claim.keep(requireNonNull(asked.get(claim.index()))));
                });
    }

    /** The policy's maximum age, which is how long one seal is waited for. */
    public Duration maxAge() {
        return verifier.policies().maxAge();
    }

    private Sent sendFirst(HttpRequest request) throws FetchException {
        try {
            var unused = verifier.policies().get();
        } catch (FetchException noPolicy) {
            throw noPolicy.unsent();
        }
        return sender.relay(request, Map.of());
    }

    private RelayedResponse signed(Sent sent) throws RejectedException, FetchException {
        Exchange exchange = sent.exchange();
        Instant now = sent.answer().arrival();
        SignedExchange.requireNoOutage(exchange);
        SignedExchange first =
                sent.feed().isPresent() ? SignedExchange.checkHead(exchange) : SignedExchange.check(exchange);
        AttestUrl where = first.attestUrl();
        ProvedKey key = verifier.exchanges().provedKey(first, where, now);
        Hash leaf = first.checkSignature(key, now, key.epoch().maxAge());

        FieldsSignature second =
                FieldsSignature.check(exchange, sent.answer().headers().allValues(SignedFields.SET_COOKIE));
        StreamProofs proofs = verifier.exchanges().proofsOfRun(where);
        ProvedKey secondKey = proofs.key(second.keyId(), now);
        Hash secondLeaf =
                second.checkSignature(secondKey, key, now, secondKey.epoch().maxAge());
        second.checkBinding(verifier.binder());

        ServerSources sources = verifier.exchanges().sourcesOf(first, where, now);
        ServerSources.Provisional passed = sources.check(key);
        List<SealClaim> claims = List.of(
                new SealClaim(where, where.leaf(), leaf, key, now, sources),
                new SealClaim(where, second.index(), secondLeaf, secondKey, now, sources));
        Optional<RelayedStream> stream = Optional.empty();
        if (sent.feed().isPresent()) {
            StreamCheck check = new StreamCheck(proofs, sources, first, now);
            stream = Optional.of(new RelayedStream(check, sent.feed().get(), where, maxAge()));
        }
        VerifiedResponse verified = new VerifiedResponse(
                first,
                passed,
                () -> claims.get(0).sealer(proofs, verifier.exchanges()).seal());
        return relayed(verified, second.covered(), sent, claims, stream);
    }

    private RelayedResponse staticFile(HttpRequest request, Sent sent) throws VerificationException, FetchException {
        try {
            return confined(sent);
        } catch (RejectedException e) {
            Sent again = Sender.retryStatic(List.of(sent), e, (index, fields) -> sender.relay(request, fields))
                    .get(0);
            again.feed().ifPresent(BlockFeed::close);
            if (!StaticExchange.isClaimedBy(again.exchange())) {
                throw e;
            }
            return confined(again);
        }
    }

    private RelayedResponse confined(Sent sent) throws VerificationException {
        VerifiedResponse file = verifier.verify(sent.exchange());
        String type = file.fields().getOrDefault("content-type", "").toLowerCase(Locale.ROOT);
        if (type.startsWith("text/html") || type.startsWith("application/xhtml+xml")) {
            throw new RejectedException(
                    Reason.NOT_COVERED,
                    "the page came as a static file, whose proof covers no security field. List its path in the"
                            + " server's sporf.verifier-paths, and let requests with Sporf-Fields-Nonce past any cache");
        }
        return relayed(file, CONFINEMENT, sent, List.of(), Optional.empty());
    }

    private static RelayedResponse relayed(
            VerifiedResponse verified,
            Map<String, List<String>> moreFields,
            Sent sent,
            List<SealClaim> claims,
            Optional<RelayedStream> stream) {
        Map<String, List<String>> fields = new HashMap<>();
        verified.fields().forEach((name, value) -> fields.put(name, List.of(value)));
        fields.putAll(moreFields);
        return new RelayedResponse(verified, fields, sent.answer().headers().map(), claims, stream);
    }
}
