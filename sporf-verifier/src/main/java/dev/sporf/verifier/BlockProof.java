package dev.sporf.verifier;

import java.util.Optional;

/** How far one block of a stream has been verified. */
record BlockProof(ServerSources.Provisional passed, VerifiedResponse.Sealer sealer, Optional<ProvedSeal> seal) {
    BlockProof sealed() throws VerificationException {
        return seal.isPresent() ? this : new BlockProof(passed, sealer, Optional.of(sealer.seal()));
    }

    State state() {
        return seal.isPresent() ? State.SEALED : State.PROVISIONAL;
    }

    TrustRoot root() {
        return sources().weakest(firstEpoch().root().weaker(newestEpoch().root()));
    }

    Verdict verdict() {
        return Verdict.verified(state(), Verdict.Facts.of(200, root(), firstEpoch(), newestEpoch(), sources()));
    }

    private SourceTree sources() {
        return seal.map(ProvedSeal::sources).orElse(passed.sources());
    }

    private CheckedEpoch firstEpoch() {
        return seal.map(ProvedSeal::first).orElse(passed.key().epoch());
    }

    private CheckedEpoch newestEpoch() {
        return seal.map(ProvedSeal::epoch).orElse(passed.key().epoch());
    }
}
