package dev.sporf.verifier;

import dev.sporf.verifier.internal.message.Fields;
import dev.sporf.verifier.internal.message.Response;
import dev.sporf.verifier.internal.message.Target;
import java.util.Optional;

/** A signature by a proved key. */
record ProvedSignature(SignedExchange signed, ProvedKey key, SourceTree sources) implements Basis {
    @Override
    public Target target() {
        return signed.target();
    }

    @Override
    public Response response() {
        return signed.response();
    }

    @Override
    public Fields coveredResponseFields() {
        return signed.coveredResponseFields();
    }

    @Override
    public Fields coveredRequestFields() {
        return signed.coveredRequestFields();
    }

    @Override
    public Optional<String> subject() {
        return signed.subject();
    }

    @Override
    public CheckedEpoch epoch() {
        return key.epoch();
    }

    @Override
    public Receipt receipt(Optional<ProvedSeal> seal) {
        return Receipt.of(signed, key, seal, seal.map(ProvedSeal::sources).orElse(sources));
    }
}
