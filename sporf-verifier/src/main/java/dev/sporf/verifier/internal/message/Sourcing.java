package dev.sporf.verifier.internal.message;

import dev.sporf.internal.protocol.http.Protocol;
import dev.sporf.internal.protocol.merkle.Leaves;
import dev.sporf.internal.protocol.proof.KeyId;
import dev.sporf.internal.protocol.source.ListedSource;
import dev.sporf.internal.protocol.source.SourceList;
import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.internal.protocol.wire.Sha256;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Lists one client's exchanges as sources.
 *
 * @param via the client's name
 * @param discloses whether the signature base is shown, and what the back end disclosed in turn
 */
public record Sourcing(String via, boolean discloses) {
    /** A static file is vouched for by a proof of its own, and has no leaf that a seal could hold. */
    private static final String STATIC = "static";

    /**
     * An exchange that has passed verification, as a list of one.
     *
     * @param covered the response's fields that its signature covers
     */
    public SourceList verified(Request request, Response response, Fields covered) {
        Target target = request.target();
        try {
            Optional<MessageSignature> found = MessageSignature.find(response.fields(), Protocol.TAG);
            if (found.isEmpty()) {
                return failed(target, false, STATIC, response.fields());
            }
            byte[] base = found.get().base(request, response);
            Bytes signature = found.get().value();
            SourceList own =
                    covered.find(SourceList.FIELD).map(SourceList::parse).orElse(SourceList.NONE);
            ListedSource source = new ListedSource(
                    target.origin(),
                    via,
                    new ListedSource.Verified(
                            KeyId.parse(found.get().keyId()),
                            AttestUrl.parse(
                                            response.fields()
                                                    .find(Protocol.ATTEST_URL)
                                                    .orElse(""),
                                            target)
                                    .leaf(),
                            Leaves.response(Sha256.of(base), signature.toArray()),
                            discloses ? new ListedSource.Disclosure(Bytes.of(base), signature) : null,
                            own.sources()));
            return new SourceList(List.of(discloses ? source : source.undisclosed()), own.overflowed());
        } catch (MalformedException | UncheckableException e) {
            return failed(target, true, "malformed", response.fields());
        }
    }

    /** A call that gave no verified answer, with the fields of any that it did give. */
    public SourceList failed(Target target, boolean isRejected, @Nullable String reason, Fields received) {
        ListedSource.Failed outcome =
                new ListedSource.Failed(isRejected, reason, keyNamedIn(received), listedIn(received));
        return new SourceList(List.of(new ListedSource(target.origin(), via, outcome).undisclosed()), false);
    }

    private static List<ListedSource> listedIn(Fields received) {
        try {
            return received.find(SourceList.FIELD)
                    .map(SourceList::parse)
                    .orElse(SourceList.NONE)
                    .sources();
        } catch (MalformedException e) {
            return List.of();
        }
    }

    private static @Nullable KeyId keyNamedIn(Fields received) {
        try {
            return MessageSignature.find(received, Protocol.TAG)
                    .map(signature -> KeyId.parse(signature.keyId()))
                    .orElse(null);
        } catch (MalformedException e) {
            return null;
        }
    }
}
