package dev.sporf.verifier;

import java.util.Optional;

/** How far one block of a stream has been verified. */
record BlockProof(ProvedKey key, VerifiedResponse.Sealer sealer, Optional<ProvedSeal> seal) {
    BlockProof sealed() throws VerificationException {
        return seal.isPresent() ? this : new BlockProof(key, sealer, Optional.of(sealer.seal()));
    }

    State state() {
        return seal.isPresent() ? State.SEALED : State.PROVISIONAL;
    }

    TrustRoot root() {
        return key.epoch().root().weaker(newestEpoch().root());
    }

    Verdict verdict() {
        String machine = key.epoch().web().machine().name();
        return Verdict.verified(
                state(),
                new Verdict.Facts(
                        200,
                        machine,
                        root(),
                        key.epoch().measured(),
                        newestEpoch().time()));
    }

    private CheckedEpoch newestEpoch() {
        return seal.map(ProvedSeal::epoch).orElse(key.epoch());
    }
}
