package dev.sporf.verifier.internal.confidential;

import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.Json;
import dev.sporf.internal.protocol.wire.JsonValue;
import dev.sporf.internal.protocol.wire.MalformedException;
import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.spec.RSAPublicKeySpec;
import java.util.Base64;
import java.util.List;
import java.util.Optional;

/**
 * What the paravisor says of its vTPM. Each key is a DER SubjectPublicKeyInfo.
 *
 * @param attestationKey the one that Azure provisions
 * @param vmId the host's word for which VM this is
 */
public record VmClaims(Bytes attestationKey, Bytes endorsementKey, Optional<String> vmId) {
    static VmClaims parse(byte[] utf8) {
        try {
            JsonValue json = Json.parse(utf8);
            return new VmClaims(
                    key(json.get("keys"), "HCLAkPub"),
                    key(json.get("keys"), "HCLEkPub"),
                    json.find("vm-configuration")
                            .flatMap(configuration -> configuration.find("vmUniqueId"))
                            .map(JsonValue::text));
        } catch (MalformedException e) {
            throw new MalformedException("in the report's claims, " + e.getMessage(), e);
        }
    }

    private static Bytes key(JsonValue keys, String id) {
        List<JsonValue> named = keys.items().stream()
                .filter(jwk -> jwk.get("kid").text().equals(id))
                .toList();
        if (named.size() != 1) {
            throw keys.malformed("expected one key " + id + ", but there are " + named.size());
        }
        JsonValue jwk = named.get(0);
        String modulus = jwk.get("n").text();
        String exponent = jwk.get("e").text();
        try {
            RSAPublicKeySpec key = new RSAPublicKeySpec(unsigned(modulus), unsigned(exponent));
            return Bytes.of(KeyFactory.getInstance("RSA").generatePublic(key).getEncoded());
        } catch (GeneralSecurityException | IllegalArgumentException e) {
            throw new MalformedException(id + " is not an RSA key", e);
        }
    }

    private static BigInteger unsigned(String base64Url) {
        return new BigInteger(1, Base64.getUrlDecoder().decode(base64Url));
    }
}
