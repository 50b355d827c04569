package dev.sporf.internal.policy;

import dev.sporf.internal.protocol.envelope.Envelope;
import dev.sporf.internal.protocol.envelope.PolicyTerm;
import dev.sporf.internal.protocol.wire.Json;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.internal.protocol.wire.SavedText;
import dev.sporf.internal.protocol.wire.Sha256;
import java.io.IOException;
import java.io.OutputStream;

/** A file that has the shape of a signed policy. Its signatures are for clients to check, under their own pins. */
final class ServedPolicy {
    private final byte[] content;
    private final PolicyTerm term;
    private final String tag;

    ServedPolicy(byte[] saved) {
        content = SavedText.toUtf8(saved);
        Envelope envelope = Envelope.read(Json.parse(content), PolicyTerm.PAYLOAD_TYPE);
        if (envelope.signatures().isEmpty()) {
            throw new MalformedException("nobody has signed it");
        }
        term = PolicyTerm.read(Json.parse(envelope.payload().toArray()));
        tag = "\"" + Sha256.of(content) + "\"";
    }

    PolicyTerm term() {
        return term;
    }

    /** The opaque part of its entity tag, which is the same on every node. */
    String tag() {
        return tag;
    }

    int length() {
        return content.length;
    }

    void writeTo(OutputStream out) throws IOException {
        out.write(content);
    }
}
