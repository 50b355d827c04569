package dev.sporf.internal.protocol.envelope;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.JsonObject;
import dev.sporf.internal.protocol.wire.JsonValue;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.internal.protocol.wire.Sha256;
import dev.sporf.internal.protocol.wire.Text;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.Collection;
import java.util.List;

/** A DSSE envelope, signed with ECDSA P-256 and SHA-256. Reading one verifies nothing. */
public record Envelope(String payloadType, Bytes payload, List<Signature> signatures) {
    public static final int MAX_SIGNATURES = 32;

    /** A DER signature, and a hint at its key that nobody signed. */
    public record Signature(String keyid, Bytes sig) {}

    public Envelope {
        signatures = List.copyOf(signatures);
        if (signatures.size() > MAX_SIGNATURES) {
            throw new MalformedException("an envelope has at most " + MAX_SIGNATURES + " signatures");
        }
    }

    /** One that nobody has signed yet. */
    public static Envelope of(String payloadType, byte[] payload) {
        return new Envelope(payloadType, Bytes.of(payload), List.of());
    }

    /** Ignores members that it does not know. */
    public static Envelope read(JsonValue json) {
        return new Envelope(
                json.get("payloadType").text(),
                json.get("payload").text(Envelope::parseBase64),
                json.get("signatures")
                        .list(item -> new Signature(
                                item.find("keyid").map(JsonValue::text).orElse(""),
                                item.get("sig").text(Envelope::parseBase64))));
    }

    /** The same, for an envelope that must be of one type. */
    public static Envelope read(JsonValue json, String payloadType) {
        Envelope envelope = read(json);
        if (!envelope.payloadType.equals(payloadType)) {
            throw json.get("payloadType")
                    .malformed("expected " + payloadType + ", not " + Text.printable(envelope.payloadType));
        }
        return envelope;
    }

    // DSSE has verifiers take either alphabet, and those who use the URL's often leave the padding off.
    private static Bytes parseBase64(String text) {
        try {
            return Bytes.of(Base64.getDecoder().decode(text.replace('-', '+').replace('_', '/')));
        } catch (IllegalArgumentException e) {
            throw new MalformedException("expected base64", e);
        }
    }

    public JsonObject toJson() {
        return new JsonObject()
                .put("payloadType", payloadType)
                .put("payload", payload)
                .put(
                        "signatures",
                        signatures.stream()
                                .map(each -> new JsonObject()
                                        .put("keyid", each.keyid)
                                        .put("sig", each.sig))
                                .toList());
    }

    /** DSSE's pre-authentication encoding: the message that each key signs. */
    public byte[] toBeSigned() {
        int typeLength = payloadType.getBytes(UTF_8).length;
        byte[] head = ("DSSEv1 " + typeLength + " " + payloadType + " " + payload.length() + " ").getBytes(UTF_8);
        byte[] message = Arrays.copyOf(head, head.length + payload.length());
        System.arraycopy(payload.toArray(), 0, message, head.length, payload.length());
        return message;
    }

    /** Adds this key's signature, in place of any earlier one of it. */
    public Envelope signedBy(P256PrivateKey key) {
        return with(key.publicKey(), key.sign(digest()));
    }

    /** The same, for a signature that was made elsewhere. It is not checked. */
    public Envelope with(P256PublicKey key, Bytes signature) {
        List<Signature> all = new ArrayList<>(signatures);
        all.removeIf(each -> each.keyid.equals(key.id().hex()));
        all.add(new Signature(key.id().hex(), signature));
        return new Envelope(payloadType, payload, all);
    }

    /** Those of the keys that signed, each once, whatever the hints say. */
    public List<P256PublicKey> signers(Collection<P256PublicKey> keys) {
        Hash digest = digest();
        return keys.stream()
                .distinct()
                .filter(key -> signatures.stream().anyMatch(each -> key.verifies(digest, each.sig)))
                .toList();
    }

    public boolean isSignedBy(P256PublicKey key) {
        return !signers(List.of(key)).isEmpty();
    }

    private Hash digest() {
        return Sha256.of(toBeSigned());
    }
}
