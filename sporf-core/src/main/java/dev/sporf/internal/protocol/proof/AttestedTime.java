package dev.sporf.internal.protocol.proof;

import dev.sporf.internal.protocol.wire.Encoder;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.JsonObject;
import dev.sporf.internal.protocol.wire.JsonValue;
import java.util.function.Function;

/** A time, quoted together with the tree of the nonces in its batch. */
public record AttestedTime(long unixMillis, long size, Hash root, Attestation attestation) {
    public static final String LABEL = "sporf-time-1";

    public static byte[] payload(long unixMillis, long size, Hash root) {
        return new Encoder().u64(unixMillis).u64(size).hash(root).toArray();
    }

    public static AttestedTime read(JsonValue json) {
        return read(json, Attestation::read);
    }

    static AttestedTime read(JsonValue json, Function<JsonValue, Attestation> reader) {
        return new AttestedTime(
                json.get("unixMillis").number(),
                json.get("size").number(),
                json.get("root").hash(),
                reader.apply(json.get("attestation")));
    }

    /** What the attestation's quote must carry. */
    public Hash qualifyingData() {
        byte[] payload = payload(unixMillis, size, root);
        return Attestation.qualifyingData(LABEL, attestation.run(), attestation.applicationHead(), payload);
    }

    public JsonObject toJson() {
        return toJson(Attestation::toJson);
    }

    JsonObject toJson(Function<Attestation, JsonObject> writer) {
        return new JsonObject()
                .put("unixMillis", unixMillis)
                .put("size", size)
                .put("root", root)
                .put("attestation", writer.apply(attestation));
    }
}
