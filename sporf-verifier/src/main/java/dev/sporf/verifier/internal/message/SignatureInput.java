package dev.sporf.verifier.internal.message;

import dev.sporf.internal.protocol.http.BareItem;
import dev.sporf.internal.protocol.http.Member;
import dev.sporf.internal.protocol.http.Protocol;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.internal.protocol.wire.Text;
import java.time.Instant;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * What one member of {@code Signature-Input} says.
 *
 * @param components in the order in which they are signed, each with its spelling in the signature base
 * @param serialized the whole member, as the signature base ends with it
 */
record SignatureInput(
        Map<Component, String> components, Instant created, String keyId, Optional<BareItem> alg, String serialized) {
    private static final Pattern KEY_ID = Pattern.compile("[0-9a-f]{32}\\.[0-9]+");

    static SignatureInput read(Member input) {
        return new SignatureInput(
                readComponents(input),
                readCreated(input),
                readKeyId(input),
                Optional.ofNullable(input.parameters().get("alg")),
                input.serialize());
    }

    private static Map<Component, String> readComponents(Member input) {
        if (!(input instanceof Member.InnerList list)) {
            throw malformed("expected a list of components");
        }
        Map<Component, String> components = new LinkedHashMap<>();
        for (Member.Item item : list.items()) {
            if (!(item.value() instanceof BareItem.StringValue name)) {
                throw malformed("expected a component's name in quotes");
            }
            if (components.put(new Component(name.value(), item.parameters()), item.serialize()) != null) {
                throw malformed(Text.printable(item.serialize()) + " is repeated");
            }
        }
        return Collections.unmodifiableMap(components);
    }

    private static Instant readCreated(Member input) {
        if (input.parameters().get("created") instanceof BareItem.IntegerValue seconds) {
            return Instant.ofEpochSecond(seconds.value());
        }
        throw malformed("expected \"created\", in whole seconds");
    }

    private static String readKeyId(Member input) {
        if (input.parameters().get("keyid") instanceof BareItem.StringValue id
                && KEY_ID.matcher(id.value()).matches()) {
            return id.value();
        }
        throw malformed("expected a \"keyid\" of the form <run>.<digits>");
    }

    private static MalformedException malformed(String problem) {
        return new MalformedException(Protocol.SIGNATURE_INPUT + ": " + problem);
    }
}
