package dev.sporf.verifier;

import dev.sporf.internal.protocol.proof.Epoch;
import dev.sporf.internal.protocol.proof.KeyProof;
import dev.sporf.internal.protocol.proof.Seal;
import dev.sporf.internal.protocol.proof.StaticProof;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.verifier.internal.fetch.FetchException;
import java.time.Clock;
import java.time.Instant;
import java.util.Optional;

/** Takes a receipt through the protocol's steps, with nothing but what it holds. */
record ReceiptCheck(Receipt receipt, Policy policy, ReleaseDemand demand, Clock clock) {
    VerifiedResponse verify() throws RejectedException, FetchException {
        return receipt.isOfStaticFile() ? verifyStatic() : verifySigned();
    }

    private VerifiedResponse verifyStatic() throws RejectedException {
        StaticExchange file = StaticExchange.check(receipt.exchange());
        StaticProof proof = receipt.staticProof();
        CheckedEpoch epoch = check(proof.epoch());
        ProvedFile proved = file.prove(proof, epoch, epoch.time());
        ReceiptPolicy.requireLive(policy, epoch.time());
        return proved.toResponse();
    }

    private CheckedEpoch check(Epoch epoch) throws RejectedException {
        return new EpochCheck(policy, demand).check(epoch, receipt).requireNotAheadOf(clock.instant());
    }

    private VerifiedResponse verifySigned() throws RejectedException, FetchException {
        SignedExchange signed = SignedExchange.check(receipt.exchange()); // Steps 1 to 3.
        Instant now = signed.created();

        KeyProof proof = receipt.keyProof(); // Step 4.
        CheckedEpoch epoch = check(proof.epoch()).requireFreshAt(now);
        epoch.requireSpeaksFor(signed.target());
        ProvedKey key = ProvedKey.find(proof, epoch, signed.keyId()).requireAllowedScheme();

        Hash leaf = signed.checkSignature(key, now, policy.maxAge()); // Step 5.
        Ahead.check("the response's signature", now, clock.instant());
        signed.checkSubject();
        SourceTree tree = new ReceiptSources(receipt, policy, signed, clock.instant()).check();
        VerifiedResponse provisional = new VerifiedResponse(new ProvedSignature(signed, key, tree), () -> {
            throw new UnavailableException(
                    "the receipt has no seal" + (receipt.seal().isPresent() ? " of a source" : "")
                            + ", so it is no evidence. None is fetched off-line");
        });

        Optional<Seal> seal = receipt.seal(); // Step 6.
        if (seal.isEmpty()) {
            requireLivePolicy(now, epoch);
            return provisional;
        }
        CheckedEpoch later = check(seal.get().epoch()).requireFreshAt(now);
        ProvedSeal proved = ProvedSeal.check(seal.get(), later, key, leaf)
                .requireSpeaksFor(signed.target().origin());
        requireLivePolicy(now, later);
        return provisional.sealedBy(proved.with(tree));
    }

    /** A signer can date a response as early as it likes, so the attested time counts too. */
    private void requireLivePolicy(Instant created, CheckedEpoch newest) throws RejectedException {
        ReceiptPolicy.requireLive(policy, created);
        ReceiptPolicy.requireLive(policy, newest.time().minus(policy.maxAge()));
    }
}
