package dev.sporf.verifier.internal.publishing;

import dev.sporf.internal.protocol.envelope.Envelope;
import dev.sporf.internal.protocol.wire.Json;
import dev.sporf.internal.protocol.wire.JsonObject;
import dev.sporf.internal.protocol.wire.JsonValue;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A change of publishers, from this sequence on. It names both sides, since both sign the same bytes: a key's consent
 * to join others must not pass for its order to hand over to them.
 */
public record Handover(long sequence, Publishers from, Publishers to) {
    public static final String PAYLOAD_TYPE = "application/vnd.sporf.handover+json";

    /** Reads the payload, and checks no signature. */
    public static Handover read(Envelope envelope) {
        JsonValue json = Json.parse(envelope.payload().toArray());
        SignedPolicy.refuseOtherFields(json, "sequence", "from", "to");
        return new Handover(
                json.get("sequence").number(), Publishers.read(json.get("from")), Publishers.read(json.get("to")));
    }

    /** Says which side has yet to sign its envelope, if one has. */
    public Optional<String> lacking(Envelope envelope) {
        return Stream.of(from, to)
                .filter(side -> !side.haveSigned(envelope))
                .map(Publishers::toString)
                .reduce((old, next) -> old + " and by " + next)
                .map(sides -> "it has yet to be signed by " + sides);
    }

    @Override
    public String toString() {
        return "handover at sequence " + sequence + " from " + from + " to " + to;
    }

    public Envelope unsigned() {
        return Envelope.of(
                PAYLOAD_TYPE,
                Json.write(new JsonObject()
                        .put("sequence", sequence)
                        .put("from", from.toJson())
                        .put("to", to.toJson())));
    }
}
