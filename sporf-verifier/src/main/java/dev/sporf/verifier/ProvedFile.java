package dev.sporf.verifier;

import dev.sporf.internal.protocol.proof.StaticProof;
import dev.sporf.verifier.internal.message.Fields;
import dev.sporf.verifier.internal.message.Request;
import dev.sporf.verifier.internal.message.Response;
import dev.sporf.verifier.internal.message.Target;
import java.util.Map;
import java.util.Optional;

/**
 * A static file that a checked epoch includes.
 *
 * @param proof of this file alone
 */
record ProvedFile(Target target, Response response, StaticProof proof, CheckedEpoch epoch) implements Basis {
    /** It is sealed already, since the quote came after the file was read. */
    VerifiedResponse toResponse() {
        ProvedSeal seal = new ProvedSeal(epoch, proof.tree().inclusion(), epoch, sources());
        return new VerifiedResponse(this, () -> seal).sealedBy(seal);
    }

    @Override
    public Fields coveredResponseFields() {
        return response.fields().only("content-type"::equals);
    }

    @Override
    public Fields coveredRequestFields() {
        return new Fields(Map.of());
    }

    @Override
    public Optional<String> subject() {
        return Optional.empty();
    }

    @Override
    public SourceTree sources() {
        return SourceTree.NONE;
    }

    @Override
    public Receipt receipt(Optional<ProvedSeal> seal) {
        return Receipt.ofStatic(
                new Request("GET", target, coveredRequestFields()),
                new Response(response.status(), coveredResponseFields(), response.body()),
                proof,
                epoch);
    }
}
