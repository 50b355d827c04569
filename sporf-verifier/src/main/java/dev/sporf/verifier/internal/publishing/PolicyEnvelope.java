package dev.sporf.verifier.internal.publishing;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sporf.internal.protocol.envelope.Envelope;
import dev.sporf.internal.protocol.envelope.P256PrivateKey;
import dev.sporf.internal.protocol.envelope.PolicyTerm;
import dev.sporf.internal.protocol.wire.Json;
import dev.sporf.internal.protocol.wire.JsonObject;
import dev.sporf.internal.protocol.wire.JsonValue;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.internal.protocol.wire.SavedText;
import java.util.List;

/** A signed policy as it travels, with its handovers, oldest first. Nothing in it has been verified. */
public record PolicyEnvelope(Envelope envelope, List<Envelope> handovers) {
    public static final int MAX_BYTES = PolicyTerm.MAX_ENVELOPE_BYTES;
    public static final int MAX_HANDOVERS = 32;

    public PolicyEnvelope {
        handovers = List.copyOf(handovers);
        if (handovers.size() > MAX_HANDOVERS) {
            throw new MalformedException("a signed policy has at most " + MAX_HANDOVERS + " handovers");
        }
    }

    /** Wraps a policy's text, which the caller has found to be one. */
    public static PolicyEnvelope unsigned(PolicyTerm term, String policy, List<Envelope> handovers) {
        String payload = "{\"sequence\":" + term.sequence() + ",\"issued\":"
                + term.issued().getEpochSecond() + ",\"expires\":"
                + term.expires().getEpochSecond() + ",\"policy\":" + policy.strip() + "}";
        return new PolicyEnvelope(Envelope.of(PolicyTerm.PAYLOAD_TYPE, payload.getBytes(UTF_8)), handovers);
    }

    public static PolicyEnvelope read(byte[] saved) {
        if (saved.length > MAX_BYTES) {
            throw new MalformedException("the signed policy is larger than " + (MAX_BYTES >> 20) + " MB");
        }
        return read(Json.parse(SavedText.decode(saved)));
    }

    public static PolicyEnvelope read(JsonValue json) {
        if (json.find("payloadType").isEmpty() && json.find("baselines").isPresent()) {
            throw new MalformedException("this policy is not signed; policy sign makes its envelope");
        }
        return new PolicyEnvelope(
                Envelope.read(json, PolicyTerm.PAYLOAD_TYPE),
                json.find("handovers")
                        .map(array -> array.list(item -> Envelope.read(item, Handover.PAYLOAD_TYPE)))
                        .orElse(List.of()));
    }

    /** Whether a file is meant as an envelope, and not as a plain policy. */
    public static boolean isOne(byte[] saved) {
        try {
            return Json.parse(SavedText.decode(saved)).find("payloadType").isPresent();
        } catch (MalformedException e) {
            return false;
        }
    }

    /** For its own publishers. A client reads it through {@link SignedPolicy}. */
    public JsonValue payload() {
        return Json.parse(envelope.payload().toArray());
    }

    public PolicyEnvelope signedBy(P256PrivateKey key) {
        return new PolicyEnvelope(envelope.signedBy(key), handovers);
    }

    public JsonObject toJson() {
        return envelope.toJson()
                .putIfPresent(
                        "handovers",
                        handovers.isEmpty()
                                ? null
                                : handovers.stream().map(Envelope::toJson).toList());
    }

    public byte[] write() {
        return (toJson() + "\n").getBytes(UTF_8);
    }
}
