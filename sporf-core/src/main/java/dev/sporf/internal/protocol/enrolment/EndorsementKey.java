package dev.sporf.internal.protocol.enrolment;

import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.JsonObject;
import dev.sporf.internal.protocol.wire.JsonValue;
import dev.sporf.internal.protocol.wire.Sha256;
import java.util.Optional;

/**
 * One of the keys that a TPM is known by.
 *
 * @param publicKey the DER SubjectPublicKeyInfo
 * @param certificate its maker's certificate as the TPM stores it, with any padding
 */
public record EndorsementKey(Bytes publicKey, Optional<Bytes> certificate) {
    static EndorsementKey read(JsonValue json) {
        return new EndorsementKey(
                json.get("publicKey").base64(), json.find("certificate").map(JsonValue::base64));
    }

    public Hash fingerprint() {
        return Sha256.of(publicKey.toArray());
    }

    JsonObject toJson() {
        return new JsonObject().put("publicKey", publicKey).putIfPresent("certificate", certificate.orElse(null));
    }
}
