package dev.sporf.verifier.internal.message;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.sporf.internal.protocol.http.BareItem;
import dev.sporf.internal.protocol.http.Member;
import dev.sporf.internal.protocol.http.Protocol;
import dev.sporf.internal.protocol.http.StructuredFields;
import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.MalformedException;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** A response's RFC 9421 signature with Sporf's label and tag, not yet checked. */
public final class MessageSignature {
    private record Asked(String field, String label, String tag) {}

    /** What a key signs for one route within a second has the same input, so it is read once. */
    private static final Cache<Asked, SignatureInput> RECENT = Cache.ofEntries(64);

    /** A longer field is read each time, so that a server cannot fill the heap. */
    private static final int MAX_KEPT_FIELD = 1024;

    /** Room for a usual base. */
    private static final int BASE_CAPACITY = 768;

    private final SignatureInput input;
    private final Bytes value;

    private MessageSignature(SignatureInput input, Member signature) {
        this.input = input;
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
        Optional<String> inputs = fields.find(Protocol.SIGNATURE_INPUT);
        Optional<String> signatures = fields.find(Protocol.SIGNATURE);
        if (inputs.isEmpty() || signatures.isEmpty()) {
            return Optional.empty();
        }
        Asked asked = new Asked(inputs.get(), label, tag);
        Optional<SignatureInput> known = RECENT.find(asked);
        if (known.isPresent()) {
            return labelled(Protocol.SIGNATURE, signatures.get(), label)
                    .map(signature -> new MessageSignature(known.get(), signature));
        }
        Optional<Member> input = labelled(Protocol.SIGNATURE_INPUT, inputs.get(), label)
                .filter(member ->
                        new BareItem.StringValue(tag).equals(member.parameters().get("tag")));
        return labelled(Protocol.SIGNATURE, signatures.get(), label)
                .flatMap(signature -> input.map(member -> new MessageSignature(readAndKeep(asked, member), signature)));
    }

    /** In the order in which they are signed. */
    public Set<Component> components() {
        return input.components().keySet();
    }

    public Instant created() {
        return input.created();
    }

    public String keyId() {
        return input.keyId();
    }

    public Bytes value() {
        return value;
    }

    /** Whether it states an {@code alg} other than this one. */
    public boolean contradicts(String alg) {
        return input.alg()
                .filter(stated -> !stated.equals(new BareItem.StringValue(alg)))
                .isPresent();
    }

    /** The signature base, in the bytes that its values had on the wire. */
    public byte[] base(Request request, Response response) throws UncheckableException {
        return base(request, response, Map.of());
    }

    /** The same, with the values of some components given. */
    public byte[] base(Request request, Response response, Map<Component, String> given) throws UncheckableException {
        StringBuilder base = new StringBuilder(BASE_CAPACITY);
        for (Map.Entry<Component, String> line : input.components().entrySet()) {
            Component component = line.getKey();
            base.append(line.getValue())
                    .append(": ")
                    .append(given.containsKey(component) ? given.get(component) : component.valueIn(request, response))
                    .append('\n');
        }
        return base.append("\"@signature-params\": ")
                .append(input.serialized())
                .toString()
                .getBytes(ISO_8859_1);
    }

    private static Optional<Member> labelled(String name, String field, String label) {
        try {
            return Optional.ofNullable(StructuredFields.parseDictionary(field).get(label));
        } catch (MalformedException e) {
            throw new MalformedException(name + ": " + e.getMessage(), e);
        }
    }

    private static SignatureInput readAndKeep(Asked asked, Member member) {
        SignatureInput input = SignatureInput.read(member);
        if (asked.field().length() <= MAX_KEPT_FIELD) {
            RECENT.put(asked, input);
        }
        return input;
    }

    private static Bytes readValue(Member signature) {
        if (signature instanceof Member.Item item && item.value() instanceof BareItem.BytesValue bytes) {
            return bytes.value();
        }
        throw new MalformedException(Protocol.SIGNATURE + ": expected base64 between colons");
    }
}
