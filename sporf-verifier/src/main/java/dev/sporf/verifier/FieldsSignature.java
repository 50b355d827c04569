package dev.sporf.verifier;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.sporf.internal.protocol.http.BareItem;
import dev.sporf.internal.protocol.http.Protocol;
import dev.sporf.internal.protocol.http.SignedFields;
import dev.sporf.internal.protocol.http.StructuredFields;
import dev.sporf.internal.protocol.merkle.Leaves;
import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.internal.protocol.wire.Sha256;
import dev.sporf.internal.protocol.wire.Text;
import dev.sporf.verifier.internal.message.Component;
import dev.sporf.verifier.internal.message.Fields;
import dev.sporf.verifier.internal.message.MessageSignature;
import dev.sporf.verifier.internal.message.UncheckableException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** A response's second signature, which has passed steps F1 and F2. It takes F3 and F4 once its key is proved. */
final class FieldsSignature {
    private static final Map<String, BareItem> OF_FIRST = Map.of("key", new BareItem.StringValue(Protocol.LABEL));
    private static final Component FIRST_INPUT = new Component("signature-input", OF_FIRST);
    private static final Component FIRST_SIGNATURE = new Component("signature", OF_FIRST);
    private static final Component NONCE = Component.ofRequest("sporf-fields-nonce");
    private static final Component BINDING = Component.ofRequest("sporf-fields-bind");
    private static final Component COOKIES =
            new Component(SignedFields.SET_COOKIE, Map.of("bs", BareItem.BooleanValue.TRUE));

    private final Exchange exchange;
    private final Fields fields;
    private final List<String> cookies;
    private final MessageSignature signature;

    private FieldsSignature(Exchange exchange, List<String> cookies, MessageSignature signature) {
        this.exchange = exchange;
        this.fields = exchange.received().fields();
        this.cookies = cookies.stream().filter(line -> !line.isEmpty()).toList();
        this.signature = signature;
    }

    /** The exchange must have a first signature. The lines of {@code Set-Cookie} are given apart. */
    static FieldsSignature check(Exchange exchange, List<String> cookies) throws RejectedException {
        MessageSignature signature = MessageSignature.find(
                        exchange.received().fields(), SignedFields.LABEL, SignedFields.TAG)
                .orElseThrow(() -> new RejectedException( // Step F1.
                        Reason.UNSIGNED,
                        "the response's cookies and security fields have no signature. Check that no proxy drops"
                                + " Sporf-Fields-Nonce from the request, or that signature from the response"));
        FieldsSignature found = new FieldsSignature(exchange, cookies, signature);
        for (Component component : found.required()) { // Step F2.
            if (!signature.components().contains(component)) {
                throw new RejectedException(
                        Reason.NOT_COVERED,
                        "the signature of the fields does not cover " + component + ". That field was added on the"
                                + " way. If a proxy of yours adds it, set it in the application instead");
            }
        }
        return found;
    }

    String keyId() {
        return signature.keyId();
    }

    /** Where its leaf is said to be. */
    long index() {
        return Text.parseNumber(fields.find(SignedFields.LEAF)
                .orElseThrow(() -> new MalformedException("the response has no " + SignedFields.LEAF)));
    }

    /**
     * Steps F3 and F4.
     *
     * @return the hash of its leaf
     */
    Hash checkSignature(ProvedKey key, ProvedKey ofFirst, Instant now, Duration maxAge) throws RejectedException {
        if (!key.epoch().web().isSameRunAs(ofFirst.epoch().web())) {
            throw new RejectedException(
                    Reason.WRONG_RUN, "the fields were signed by another machine, run or boot than the response");
        }
        Hash base = baseHash();
        byte[] value = signature.value().toArray();
        if (signature.contradicts(key.leaf().alg()) || !key.verifies(base, value)) {
            throw new RejectedException(
                    Reason.BAD_SIGNATURE,
                    "the signature of the fields does not match. A cookie or a security field was changed on the way,"
                            + " or the response was made for an earlier request");
        }
        SignedExchange.checkAge(key, signature.created(), now, maxAge);
        return Leaves.response(base, value);
    }

    /** Steps F4a and F4b. */
    void checkBinding(Binder binder) throws RejectedException {
        binder.checkRelayed(
                exchange.sent().fields(),
                coveredFields(),
                signature.components().contains(BINDING));
    }

    /** The lines of each field that it covers. */
    Map<String, List<String>> covered() {
        Map<String, List<String>> covered = new LinkedHashMap<>();
        coveredFields().byName().forEach((name, value) -> covered.put(name, List.of(value)));
        if (!cookies.isEmpty()) {
            covered.put(SignedFields.SET_COOKIE, cookies);
        }
        return covered;
    }

    private Fields coveredFields() {
        return fields.only(name -> signature.components().contains(Component.ofResponse(name)));
    }

    private List<Component> required() {
        List<Component> required = new ArrayList<>(List.of(FIRST_INPUT, FIRST_SIGNATURE, NONCE));
        fields.byName().forEach((name, value) -> {
            if (SignedFields.GUARDED.contains(name) && !value.isEmpty()) {
                required.add(name.equals(SignedFields.SET_COOKIE) ? COOKIES : Component.ofResponse(name));
            }
        });
        return required;
    }

    private Hash baseHash() throws RejectedException {
        Map<Component, String> derived = new HashMap<>();
        derived.put(FIRST_INPUT, memberOfFirst(Protocol.SIGNATURE_INPUT));
        derived.put(FIRST_SIGNATURE, memberOfFirst(Protocol.SIGNATURE));
        derived.put(COOKIES, cookies.stream().map(FieldsSignature::byteSequence).collect(Collectors.joining(", ")));
        try {
            return Sha256.of(signature.base(exchange.sent(), exchange.received(), derived));
        } catch (UncheckableException e) {
            throw new RejectedException(
                    Reason.BAD_SIGNATURE, "the signature of the fields cannot be checked: " + e.getMessage(), e);
        }
    }

    private String memberOfFirst(String field) {
        return fields.find(field)
                .map(value -> StructuredFields.parseDictionary(value).get(Protocol.LABEL))
                .orElseThrow()
                .serialize();
    }

    private static String byteSequence(String line) {
        return ":" + Bytes.of(line.getBytes(ISO_8859_1)).base64() + ":";
    }
}
