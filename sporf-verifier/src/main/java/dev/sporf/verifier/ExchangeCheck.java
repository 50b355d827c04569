package dev.sporf.verifier;

import static dev.sporf.verifier.Verifier.attempt;

import dev.sporf.internal.protocol.proof.KeyLeaf;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.internal.protocol.wire.Text;
import dev.sporf.verifier.Verifier.Attempt;
import dev.sporf.verifier.internal.fetch.FetchException;
import dev.sporf.verifier.internal.message.AttestUrl;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** Takes exchanges that have just taken place through the protocol's steps, with proofs from their servers. */
record ExchangeCheck(PolicyInForce policies, ServerProofs proofs, Prefetcher prefetcher, Binder binder, Clock clock) {
    VerifiedResponse verify(Exchange exchange) throws VerificationException {
        return attempt(() -> plan(exchange, new StaticBatch.Group()).run());
    }

    List<VerifiedResponse> verifyAll(List<Exchange> exchanges) throws VerificationException {
        if (exchanges.size() == 1) {
            return List.of(verify(exchanges.get(0)));
        }
        StaticBatch.Group batches = new StaticBatch.Group();
        List<Attempt<VerifiedResponse>> planned = new ArrayList<>();
        for (Exchange exchange : exchanges) {
            Attempt<VerifiedResponse> steps = attempt(naming(exchange, () -> plan(exchange, batches)));
            planned.add(naming(exchange, steps));
        }
        List<VerifiedResponse> verified = new ArrayList<>();
        for (Attempt<VerifiedResponse> steps : planned) {
            verified.add(attempt(steps));
        }
        return List.copyOf(verified);
    }

    /** Proves a response's key ahead of its verification, so that the requests which follow it can use a lease. */
    void lookAhead(Exchange exchange) {
        try {
            if (policies.get().document().schemes().equals(List.of(KeyLeaf.ECDSA_P256))
                    || StaticExchange.isClaimedBy(exchange)) {
                return;
            }
            SignedExchange signed = SignedExchange.check(exchange);
            var unused =
                    provedKey(signed, signed.attestUrl(), exchange.arrival().orElseGet(clock::instant));
        } catch (RejectedException | FetchException | MalformedException e) {
            // The verification meets the same failure, and reports it.
        }
    }

    private Attempt<VerifiedResponse> plan(Exchange exchange, StaticBatch.Group batches)
            throws RejectedException, FetchException {
        SignedExchange.requireNoOutage(exchange);
        if (!StaticExchange.isClaimedBy(exchange)) {
            return () -> verifyOnLine(exchange);
        }
        StaticExchange file = StaticExchange.check(exchange);
        StaticBatch batch = batches.add(file, exchange.arrival().orElseGet(clock::instant));
        return () -> batch.verify(file, proofs);
    }

    private VerifiedResponse verifyOnLine(Exchange exchange) throws RejectedException, FetchException {
        Instant now = exchange.arrival().orElseGet(clock::instant);
        SignedExchange signed = SignedExchange.check(exchange); // Steps 1 to 3.

        AttestUrl where = signed.attestUrl(); // Step 4.
        ProvedKey key = provedKey(signed, where, now);

        Hash leaf = signed.checkSignature(key, now, key.epoch().maxAge()); // Step 5.
        binder.check(exchange, signed);
        ServerSources sources = sourcesOf(signed, where, now);
        VerifiedResponse.Sealer own = () -> attempt(() -> proofs.seal(where, key, leaf, now)); // Step 6.
        return new VerifiedResponse(signed, sources.check(key), sources.after(own));
    }

    /** Verifies the head of a stream that has just come. */
    StreamCheck verifyHead(Exchange exchange) throws VerificationException {
        return attempt(() -> {
            SignedExchange head = SignedExchange.checkHead(exchange);
            Instant arrival = exchange.arrival().orElseGet(clock::instant);
            AttestUrl where = head.attestUrl();
            StreamCheck check = new StreamCheck(proofsOfRun(where), sourcesOf(head, where, arrival), head, arrival);
            binder.check(exchange, head);
            return check;
        });
    }

    ServerSources sourcesOf(SignedExchange signed, AttestUrl where, Instant arrival) {
        return new ServerSources(policies, proofs, signed, where.base(), arrival);
    }

    StreamProofs proofsOfRun(AttestUrl where) {
        return new ServerStreamProofs(proofs, where);
    }

    ProvedKey provedKey(SignedExchange signed, AttestUrl where, Instant now) throws RejectedException, FetchException {
        ProvedKey key = proofs.key(where, signed.keyId(), now);
        prefetcher.saw(key, where.base());
        return key;
    }

    /** Has a rejection say which of several exchanges it is about. */
    private static <T> Attempt<T> naming(Exchange exchange, Attempt<T> attempt) {
        return () -> {
            try {
                return attempt.run();
            } catch (RejectedException e) {
                String path = Text.printable(exchange.sent().target().path());
                throw e.reworded(path + ": ", "");
            }
        };
    }
}
