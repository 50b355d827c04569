package dev.sporf.verifier.internal.message;

import dev.sporf.internal.protocol.http.BareItem;
import dev.sporf.internal.protocol.http.Member;
import dev.sporf.internal.protocol.http.Protocol;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One thing that a signature covers (RFC 9421, section 2). The order of its parameters does not count in equality. */
public record Component(String name, Map<String, BareItem> parameters) {
    private static final Map<String, BareItem> OF_REQUEST = Map.of("req", BareItem.BooleanValue.TRUE);
    private static final Component STATUS = ofResponse("@status");
    private static final List<Component> ALWAYS =
            List.of(STATUS, ofRequest("@method"), ofRequest("@authority"), ofRequest("@path"), ofRequest("@query"));

    public Component {
        // One instance of each usual kind makes comparing quick.
        parameters = parameters.isEmpty() ? Map.of() : OF_REQUEST.equals(parameters) ? OF_REQUEST : parameters;
    }

    public static Component ofRequest(String name) {
        return new Component(name, OF_REQUEST);
    }

    public static Component ofResponse(String name) {
        return new Component(name, Map.of());
    }

    /** What a signature must cover in this exchange. */
    public static List<Component> required(Request request, Response response) {
        List<Component> required = new ArrayList<>(ALWAYS);
        if (!Protocol.isBodiless(request.method(), response.status())) {
            required.add(ofResponse("unencoded-digest"));
        }
        for (String field : Protocol.COVERED_WHEN_PRESENT) {
            if (response.fields().has(field)) {
                required.add(ofResponse(field));
            }
        }
        if (request.fields().has("sporf-nonce")) {
            required.add(ofRequest("sporf-nonce"));
        }
        if (request.fields().has("sporf-bind")) {
            required.add(ofRequest("sporf-bind"));
            required.add(ofResponse("sporf-unbound"));
        }
        if (request.fields().has("content-digest")) {
            required.add(ofRequest("content-digest"));
            if (request.fields().has("content-type")) {
                required.add(ofRequest("content-type"));
            }
        }
        return required;
    }

    /** What the signature of a stream's head must cover. */
    public static List<Component> requiredOfStream(Request request, Response response) {
        List<Component> required = new ArrayList<>(required(request, response));
        required.remove(ofResponse("unencoded-digest"));
        required.add(ofResponse("sporf-stream"));
        if (request.fields().has("last-event-id")) {
            required.add(ofRequest("last-event-id"));
        }
        return required;
    }

    /** Its value in the signature base. */
    String valueIn(Request request, Response response) throws UncheckableException {
        String value = rawValueIn(request, response);
        // A line break would forge a line of the base, and a wider character has no byte on the wire.
        for (int i = 0; i < value.length(); i++) {
            char c = value.charAt(i);
            if (c == '\r' || c == '\n' || c > 0xFF) {
                throw new UncheckableException(this, "holds a character that HTTP cannot carry");
            }
        }
        return value;
    }

    private String rawValueIn(Request request, Response response) throws UncheckableException {
        if (equals(STATUS)) {
            return Integer.toString(response.status());
        } else if (parameters.isEmpty()) {
            return fieldIn(response.fields());
        } else if (!parameters.equals(OF_REQUEST)) {
            throw new UncheckableException(this, "has parameters that this verifier does not know");
        }
        Target target = request.target();
        return switch (name) {
            case "@method" -> request.method();
            case "@authority" -> target.authority();
            case "@path" -> target.path();
            case "@query" -> target.query().isEmpty() ? "?" : target.query();
            default -> fieldIn(request.fields());
        };
    }

    private String fieldIn(Fields fields) throws UncheckableException {
        if (name.startsWith("@")) {
            throw new UncheckableException(this, "this verifier does not know");
        }
        String value = fields.byName().get(name);
        if (value == null) {
            throw new UncheckableException(this, "is absent. Look for a proxy that adds or drops that field");
        }
        return value;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Component that && name.equals(that.name) && parameters.equals(that.parameters);
    }

    @Override
    public int hashCode() {
        return name.hashCode() + (parameters.isEmpty() || parameters.equals(OF_REQUEST) ? 0 : parameters.hashCode());
    }

    /** As it stands in {@code Signature-Input}. */
    @Override
    public String toString() {
        return new Member.Item(new BareItem.StringValue(name), parameters).serialize();
    }
}
