package dev.sporf.internal.signing;

import dev.sporf.internal.epoch.SignedResponse;
import dev.sporf.internal.protocol.http.Binding;
import dev.sporf.internal.protocol.http.Protocol;
import dev.sporf.internal.protocol.source.SourceList;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The covered components of one response, as RFC 9421 lays them out. The signer adds the parameters. */
final class SignatureBase {
    /** The inner list of each choice of a first signature's components. There are few, since no name is a user's. */
    private static final Map<List<String>, String> INNER_LISTS = new ConcurrentHashMap<>();

    private final StringBuilder lines = new StringBuilder(384);
    private final List<String> components = new ArrayList<>(16);
    private final boolean isFirst;

    private SignatureBase(boolean isFirst) {
        this.isFirst = isFirst;
    }

    /** A whole response has a digest, if it has a body. A stream's head has none, and says where its blocks begin. */
    static SignatureBase of(RequestFacts request, ResponseHead head, @Nullable String digest, @Nullable String stream) {
        SignatureBase base = new SignatureBase(true);
        base.cover("\"@status\"", Integer.toString(head.status()));
        base.cover("\"unencoded-digest\"", digest);
        base.cover("\"content-type\"", head.contentType());
        base.cover("\"content-disposition\"", FieldText.settle(head, "Content-Disposition"));
        base.cover("\"location\"", FieldText.settle(head, "Location"));
        base.cover("\"sporf-subject\"", FieldText.settle(head, Protocol.SUBJECT));
        base.cover("\"sporf-unbound\"", head.firstLine(Binding.UNBOUND));
        base.cover("\"sporf-bind\"", head.firstLine(Binding.FIELD));
        base.cover("\"sporf-sources\"", head.firstLine(SourceList.FIELD));
        base.cover("\"@method\";req", request.method());
        base.cover("\"@authority\";req", request.authority());
        base.cover("\"@path\";req", request.path());
        base.cover("\"@query\";req", request.query());
        base.cover("\"sporf-nonce\";req", request.nonce());
        base.cover("\"sporf-bind\";req", valueOf(request.binding()));
        base.cover("\"content-digest\";req", request.contentDigest());
        base.cover("\"content-type\";req", request.contentType());
        if (stream != null) {
            base.cover("\"sporf-stream\"", stream);
            base.cover("\"last-event-id\";req", request.lastEventId());
        }
        return base;
    }

    /** The start of the second signature's base, which ties it to the first and to the verifier that asked. */
    static SignatureBase boundTo(SignedResponse first, RequestFacts request) {
        SignatureBase base = new SignatureBase(false);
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
        String list = INNER_LISTS.get(components);
        if (list == null) {
            list = "(" + String.join(" ", components) + ")";
            if (isFirst) {
                INNER_LISTS.put(List.copyOf(components), list);
            }
        }
        return list;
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
}
