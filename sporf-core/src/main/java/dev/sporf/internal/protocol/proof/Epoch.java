package dev.sporf.internal.protocol.proof;

import dev.sporf.internal.protocol.quote.Quote;
import dev.sporf.internal.protocol.wire.Encoder;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.JsonObject;
import dev.sporf.internal.protocol.wire.JsonValue;
import dev.sporf.internal.protocol.wire.Sha256;
import java.util.function.Function;

/** One quote of a run's tree and an attested time. */
public record Epoch(long size, Hash root, AttestedTime time, Attestation attestation) {
    public static final String LABEL = "sporf-epoch-1";

    public static byte[] payload(long size, Hash root, AttestedTime time) {
        Quote timeQuote = time.attestation().quote();
        Hash timeHash =
                Sha256.of(timeQuote.attest().toArray(), timeQuote.signature().toArray());
        return new Encoder().u64(size).hash(root).hash(timeHash).toArray();
    }

    public static Epoch read(JsonValue json) {
        return read(json, Attestation::read, Attestation::read);
    }

    static Epoch read(JsonValue json, Function<JsonValue, Attestation> ofWeb, Function<JsonValue, Attestation> ofTime) {
        return new Epoch(
                json.get("size").number(),
                json.get("root").hash(),
                AttestedTime.read(json.get("time"), ofTime),
                ofWeb.apply(json.get("attestation")));
    }

    /** What the attestation's quote must carry. */
    public Hash qualifyingData() {
        byte[] payload = payload(size, root, time);
        return Attestation.qualifyingData(LABEL, attestation.run(), attestation.applicationHead(), payload);
    }

    public JsonObject toJson() {
        return toJson(Attestation::toJson, Attestation::toJson);
    }

    JsonObject toJson(Function<Attestation, JsonObject> ofWeb, Function<Attestation, JsonObject> ofTime) {
        return new JsonObject()
                .put("size", size)
                .put("root", root)
                .put("time", time.toJson(ofTime))
                .put("attestation", ofWeb.apply(attestation));
    }
}
