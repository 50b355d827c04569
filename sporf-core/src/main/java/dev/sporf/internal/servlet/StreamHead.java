package dev.sporf.internal.servlet;

import dev.sporf.internal.epoch.Reservation;
import dev.sporf.internal.epoch.Signatory;
import dev.sporf.internal.epoch.Signed;
import dev.sporf.internal.epoch.SignedEvent;
import dev.sporf.internal.protocol.http.Tag;
import dev.sporf.internal.protocol.stream.Block;
import dev.sporf.internal.protocol.stream.BlockBase;
import dev.sporf.internal.protocol.stream.StreamField;
import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.RunId;
import dev.sporf.internal.protocol.wire.Sha256;
import jakarta.servlet.http.HttpServletResponse;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * A stream's signed head, which signs the blocks that follow it.
 *
 * @param base the hash of the head's signature base
 * @param run the only run whose keys may sign this stream
 */
record StreamHead(Signatory signer, Bytes id, Hash base, RunId run) {
    private static final Bytes NO_CONTENT = Bytes.of(new byte[0]);

    /** Signs the container's response, and sends nothing yet. Returns null if no key is live. */
    static @Nullable StreamHead sign(
            Signing signing,
            ClientRequest client,
            @Nullable String subject,
            Reservation reservation,
            HttpServletResponse response,
            StreamField field) {
        keepFlowing(response);
        ResponseFields.prepare(response, client, subject);
        SignatureBase base = SignatureBase.ofStream(client, response, field);
        Signed signed = signing.signer().sign(base.lines(), base.components(), Tag.STREAM, reservation, Duration.ZERO);
        if (signed == null) {
            return null;
        }
        response.setHeader(StreamField.NAME, field.serialize());
        ResponseFields.addSignature(response, client, null, signed);
        Cors.shareWithAllowedOrigin(response, signing.origins());
        FieldsSigner.addIfAsked(signing.signer(), client, response, signed);
        return new StreamHead(signing.signer(), field.id(), signed.base(), signed.run());
    }

    /** An event that waits in a cache or in nginx's buffer goes stale. */
    static void keepFlowing(HttpServletResponse response) {
        response.setHeader("Cache-Control", "no-store");
        response.setHeader("X-Accel-Buffering", "no");
    }

    /** A block as it goes on the wire, or null if it cannot be signed. */
    byte @Nullable [] event(long seq, Bytes content) {
        Hash hash = Sha256.of(content.toArray());
        return serialize(signer.signEvent(run, new BlockBase.Event(id, seq, hash)), content, seq, false);
    }

    /** The end marker, or null if it cannot be signed. */
    byte @Nullable [] end(long seq) {
        return serialize(signer.signEvent(run, new BlockBase.End(base, seq)), NO_CONTENT, seq, true);
    }

    private static byte @Nullable [] serialize(@Nullable SignedEvent signed, Bytes content, long seq, boolean end) {
        if (signed == null) {
            return null;
        }
        return new Block(
                        content, seq, signed.created(), signed.key().toString(), signed.leaf(), signed.signature(), end)
                .serialize();
    }
}
