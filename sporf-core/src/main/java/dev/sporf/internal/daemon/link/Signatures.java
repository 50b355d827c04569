package dev.sporf.internal.daemon.link;

import dev.sporf.internal.epoch.SignedEvent;
import dev.sporf.internal.epoch.SignedResponse;
import dev.sporf.internal.protocol.proof.KeyId;
import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.RunId;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What the daemon has signed, on the way back. */
public final class Signatures {
    private Signatures() {}

    public static byte[] ofResponse(@Nullable SignedResponse signed) {
        Payload out = new Payload().flag(signed != null);
        if (signed != null) {
            out.latin1(signed.parameters()).latin1(signed.signatureBase64());
            out.latin1(signed.run().hex()).number(signed.leaf()).hash(signed.base());
        }
        return out.toArray();
    }

    public static Optional<SignedResponse> readResponse(Cursor reply) {
        return reply.optional(
                in -> new SignedResponse(in.latin1(), in.latin1(), new RunId(in.latin1()), in.number(), in.hash()));
    }

    public static byte[] ofBlock(@Nullable SignedEvent signed) {
        Payload out = new Payload().flag(signed != null);
        if (signed != null) {
            out.number(signed.created()).latin1(signed.key().toString());
            out.number(signed.leaf()).bytes(signed.signature().toArray());
        }
        return out.toArray();
    }

    public static Optional<SignedEvent> readBlock(Cursor reply) {
        return reply.optional(
                in -> new SignedEvent(in.number(), KeyId.parse(in.latin1()), in.number(), Bytes.of(in.bytes())));
    }
}
