package dev.sporf.internal.protocol.proof;

import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.JsonObject;
import dev.sporf.internal.protocol.wire.JsonValue;

/**
 * What a web server tells a verifier that enrols it. Keys are DER SubjectPublicKeyInfo. Nothing here is trusted: the
 * server's word on its roots can only make an enrolment claim less.
 *
 * @param software whether the web server's key is the software root's
 * @param timeSoftware the same for the time authority's key
 * @param scheme the signature scheme in use
 */
public record Identity(
        Bytes attestationKey,
        Epoch epoch,
        Bytes timeAttestationKey,
        boolean software,
        boolean timeSoftware,
        String scheme,
        Standbys timeStandbys) {

    public static Identity read(JsonValue json) {
        return new Identity(
                json.get("attestationKey").base64(),
                Epoch.read(json.get("epoch")),
                json.get("timeAttestationKey").base64(),
                json.find("software").map(JsonValue::bool).orElse(false),
                json.find("timeSoftware").map(JsonValue::bool).orElse(false),
                json.find("scheme").map(JsonValue::text).orElse(KeyLeaf.ECDSA_P256),
                json.find("timeStandbys").map(Standbys::read).orElse(Standbys.NONE));
    }

    public JsonObject toJson() {
        return new JsonObject()
                .put("attestationKey", attestationKey)
                .put("epoch", epoch.toJson())
                .put("timeAttestationKey", timeAttestationKey)
                .put("software", software)
                .put("timeSoftware", timeSoftware)
                .put("scheme", scheme)
                .put("timeStandbys", timeStandbys.toJson());
    }
}
