package dev.sporf.verifier.internal.message;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.sporf.internal.protocol.http.BareItem;
import dev.sporf.internal.protocol.http.Member;
import dev.sporf.internal.protocol.http.Protocol;
import dev.sporf.internal.protocol.http.StructuredFields;
import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.internal.protocol.wire.Text;
import java.time.Instant;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A response's RFC 9421 signature with Sporf's label and tag, not yet checked. */
public final class MessageSignature {
    private static final Pattern KEY_ID = Pattern.compile("[0-9a-f]{32}\\.[0-9]+");

    private final Member input;
    private final Set<Component> components;
    private final Instant created;
    private final String keyId;
    private final Bytes value;

    private MessageSignature(Member input, Member signature) {
        this.input = input;
        this.components = readComponents(input);
        this.created = readCreated(input);
        this.keyId = readKeyId(input);
        this.value = readValue(signature);
    }

    /**
     * The signature, if the response has one with that tag.
     *
     * @throws MalformedException if a field, or this signature's part of it, does not parse
     */
    public static Optional<MessageSignature> find(Fields fields, String tag) {
        return find(fields, Protocol.LABEL, tag);
    }

    /** The same under another label. */
    public static Optional<MessageSignature> find(Fields fields, String label, String tag) {
        if (!fields.has(Protocol.SIGNATURE_INPUT) || !fields.has(Protocol.SIGNATURE)) {
            return Optional.empty();
        }
        Member input = labelled(fields, Protocol.SIGNATURE_INPUT, label);
        Member signature = labelled(fields, Protocol.SIGNATURE, label);
        if (input == null
                || signature == null
                || !new BareItem.StringValue(tag).equals(input.parameters().get("tag"))) {
            return Optional.empty();
        }
        return Optional.of(new MessageSignature(input, signature));
    }

    /** In the order in which they are signed. */
    public Set<Component> components() {
        return components;
    }

    public Instant created() {
        return created;
    }

    public String keyId() {
        return keyId;
    }

    public Bytes value() {
        return value;
    }

    /** Whether it states an {@code alg} other than this one. */
    public boolean contradicts(String alg) {
        BareItem stated = input.parameters().get("alg");
        return stated != null && !stated.equals(new BareItem.StringValue(alg));
    }

    /** The signature base, in the bytes that its values had on the wire. */
    public byte[] base(Request request, Response response) throws UncheckableException {
        return base(request, response, Map.of());
    }

    /** The same, with the values of some components given. */
    public byte[] base(Request request, Response response, Map<Component, String> given) throws UncheckableException {
        StringBuilder base = new StringBuilder();
        for (Component component : components) {
            base.append(component)
                    .append(": ")
                    .append(given.containsKey(component) ? given.get(component) : component.valueIn(request, response))
                    .append('\n');
        }
        return base.append("\"@signature-params\": ")
                .append(input.serialize())
                .toString()
                .getBytes(ISO_8859_1);
    }

    private static @Nullable Member labelled(Fields fields, String field, String label) {
        try {
            return StructuredFields.parseDictionary(fields.find(field).orElseThrow())
                    .get(label);
        } catch (MalformedException e) {
            throw new MalformedException(field + ": " + e.getMessage(), e);
        }
    }

    private static Set<Component> readComponents(Member input) {
        if (!(input instanceof Member.InnerList list)) {
            throw malformedInput("expected a list of components");
        }
        Set<Component> components = new LinkedHashSet<>();
        for (Member.Item item : list.items()) {
            if (!(item.value() instanceof BareItem.StringValue name)) {
                throw malformedInput("expected a component's name in quotes");
            }
            if (!components.add(new Component(name.value(), item.parameters()))) {
                throw malformedInput(Text.printable(item.serialize()) + " is repeated");
            }
        }
        return Collections.unmodifiableSet(components);
    }

    private static Instant readCreated(Member input) {
        if (input.parameters().get("created") instanceof BareItem.IntegerValue seconds) {
            return Instant.ofEpochSecond(seconds.value());
        }
        throw malformedInput("expected \"created\", in whole seconds");
    }

    private static String readKeyId(Member input) {
        if (input.parameters().get("keyid") instanceof BareItem.StringValue id
                && KEY_ID.matcher(id.value()).matches()) {
            return id.value();
        }
        throw malformedInput("expected a \"keyid\" of the form <run>.<digits>");
    }

    private static Bytes readValue(Member signature) {
        if (signature instanceof Member.Item item && item.value() instanceof BareItem.BytesValue bytes) {
            return bytes.value();
        }
        throw new MalformedException(Protocol.SIGNATURE + ": expected base64 between colons");
    }

    private static MalformedException malformedInput(String problem) {
        return new MalformedException(Protocol.SIGNATURE_INPUT + ": " + problem);
    }
}
