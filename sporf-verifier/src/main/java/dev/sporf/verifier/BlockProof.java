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
        return firstEpoch().root().weaker(newestEpoch().root());
    }

    Verdict verdict() {
        return Verdict.verified(state(), Verdict.Facts.of(200, root(), firstEpoch(), newestEpoch()));
    }

    private CheckedEpoch firstEpoch() {
        return seal.map(ProvedSeal::first).orElse(key.epoch());
    }

    private CheckedEpoch newestEpoch() {
        return seal.map(ProvedSeal::epoch).orElse(key.epoch());
    }
}
