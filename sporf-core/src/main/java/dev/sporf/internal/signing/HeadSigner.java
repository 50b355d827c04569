package dev.sporf.internal.signing;

import dev.sporf.internal.epoch.Reservation;
import dev.sporf.internal.epoch.SignedResponse;
import dev.sporf.internal.epoch.Signer;
import dev.sporf.internal.protocol.http.Protocol;
import dev.sporf.internal.protocol.http.Tag;
import dev.sporf.internal.protocol.stream.StreamField;
import dev.sporf.internal.protocol.wire.Hash;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The one place that signs a response's head. It sends nothing.
 *
 * @param subject whom the response is for
 * @param reservation the key that was kept for the request
 */
public record HeadSigner(
        Signer signer, RequestFacts request, @Nullable String subject, Reservation reservation, Provenance provenance) {
    /**
     * Signs the head of a response whose body is known.
     *
     * @param digest null if it has no body
     * @return false if no key came in time
     */
    public boolean signWhole(ResponseHead head, @Nullable Hash digest, Duration patience) {
        return sign(head, digest == null ? null : Protocol.digestField(digest), null, patience) != null;
    }

    /** Signs the head of a stream, whose blocks are still to come. Returns null if no key is live. */
    public @Nullable StreamHead signStream(ResponseHead head, StreamField field) {
        StreamHead.keepFlowing(head::set);
        SignedResponse signed = sign(head, null, field.serialize(), Duration.ZERO);
        return signed == null
                ? null
                : new StreamHead(signer, field.id(), signed.base(), signed.run(), request.nonce() != null);
    }

    private @Nullable SignedResponse sign(
            ResponseHead head, @Nullable String digest, @Nullable String stream, Duration patience) {
        ResponseFields.prepare(head, request, subject, provenance.forHead(stream != null));
        SignatureBase base = SignatureBase.of(request, head, digest, stream);
        Tag tag = stream == null ? Tag.RESPONSE : Tag.STREAM;
        SignedResponse signed = signer.sign(base.lines(), base.components(), tag, reservation, patience);
        if (signed == null) {
            return null;
        }
        if (stream != null) {
            head.set(StreamField.NAME, stream);
        }
        if (digest != null) {
            head.setOwn(Protocol.UNENCODED_DIGEST, digest);
        }
        ResponseFields.addSignature(head, Protocol.LABEL, signed);
        head.setOwn(
                Protocol.ATTEST_URL,
                request.contextPath() + Protocol.RESOURCES + "seals/"
                        + signed.run().hex() + "?leaf=" + signed.leaf());
        head.shareSignature();
        FieldsSigner.addIfAsked(signer, request, head, signed);
        return signed;
    }
}
