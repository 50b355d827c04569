package dev.sporf.internal.servlet;

import dev.sporf.internal.epoch.Signed;
import dev.sporf.internal.protocol.http.Binding;
import dev.sporf.internal.protocol.http.Protocol;
import dev.sporf.internal.protocol.stream.StreamField;
import dev.sporf.internal.protocol.wire.Hash;
import jakarta.servlet.http.HttpServletResponse;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** The covered components of one response, as RFC 9421 lays them out. The signer adds the parameters. */
final class SignatureBase {
    private final StringBuilder lines = new StringBuilder(384);
    private final StringJoiner components = new StringJoiner(" ", "(", ")");
    private final @Nullable String digestField;

    private SignatureBase(@Nullable Hash digest) {
        digestField = digest == null ? null : Protocol.digestField(digest);
    }

    static SignatureBase of(ClientRequest request, HttpServletResponse response, @Nullable Hash digest) {
        SignatureBase base = new SignatureBase(digest);
        base.cover("\"@status\"", Integer.toString(response.getStatus()));
        base.cover("\"unencoded-digest\"", base.digestField);
        base.cover("\"content-type\"", contentType(response));
        base.cover("\"content-disposition\"", FieldValues.settle(response, "Content-Disposition"));
        base.cover("\"location\"", FieldValues.settle(response, "Location"));
        base.cover("\"sporf-subject\"", FieldValues.settle(response, Protocol.SUBJECT));
        base.cover("\"sporf-unbound\"", response.getHeader(Binding.UNBOUND));
        base.cover("\"sporf-bind\"", response.getHeader(Binding.FIELD));
        base.cover("\"@method\";req", request.method());
        base.cover("\"@authority\";req", request.authority());
        base.cover("\"@path\";req", request.path());
        base.cover("\"@query\";req", request.query());
        base.cover("\"sporf-nonce\";req", request.nonce());
        base.cover("\"sporf-bind\";req", valueOf(request.binding()));
        base.cover("\"content-digest\";req", request.contentDigest());
        base.cover("\"content-type\";req", request.contentType());
        return base;
    }

    /** A stream's head has no digest, and says where its blocks begin. */
    static SignatureBase ofStream(ClientRequest request, HttpServletResponse response, StreamField field) {
        SignatureBase base = of(request, response, null);
        base.cover("\"sporf-stream\"", field.serialize());
        base.cover("\"last-event-id\";req", request.lastEventId());
        return base;
    }

    /** The start of the second signature's base, which ties it to the first and to the verifier that asked. */
    static SignatureBase boundTo(Signed first, ClientRequest request) {
        SignatureBase base = new SignatureBase(null);
        base.cover("\"signature-input\";key=\"sporf\"", first.parameters());
        base.cover("\"signature\";key=\"sporf\"", ":" + first.signatureBase64() + ":");
        base.cover("\"sporf-fields-nonce\";req", request.fieldsNonce());
        base.cover("\"sporf-fields-bind\";req", valueOf(request.fieldsBinding()));
        return base;
    }

    String lines() {
        return lines.toString();
    }

    String components() {
        return components.toString();
    }

    @Nullable
    String digestField() {
        return digestField;
    }

    void cover(String component, @Nullable String value) {
        if (value == null) {
            return;
        }
        if (value.indexOf('\n') >= 0) {
            throw new IllegalStateException(
                    "A line feed in " + component + " would forge a line of the signature base");
        }
        lines.append(component).append(": ").append(value).append('\n');
        components.add(component);
    }

    private static @Nullable String valueOf(@Nullable RequestBinding binding) {
        return binding == null ? null : binding.value();
    }

    // Read back from the container, which may have respelt what it was given. Some keep it apart from the headers.
    private static @Nullable String contentType(HttpServletResponse response) {
        String header = response.getHeader("Content-Type");
        String value = header == null ? response.getContentType() : header;
        return value == null ? null : value.trim();
    }
}
