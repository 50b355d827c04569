package dev.sporf.verifier.internal.policy;

import dev.sporf.internal.protocol.envelope.P256PublicKey;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.JsonValue;
import dev.sporf.internal.protocol.wire.Text;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** Reads a policy's issuers and revocations. */
final class IssuerReader {
    private IssuerReader() {}

    static List<Issuer> readIssuers(JsonValue json, Set<String> baselines) {
        Map<P256PublicKey, Issuer> issuers = new LinkedHashMap<>();
        for (JsonValue item : json.items()) {
            Issuer issuer = readIssuer(item, baselines);
            Issuer earlier = issuers.putIfAbsent(issuer.key(), issuer);
            if (earlier != null) {
                throw item.get("publicKey")
                        .malformed("this key is already the issuer \"" + Text.printable(earlier.name())
                                + "\"; keep one of the two");
            }
        }
        return List.copyOf(issuers.values());
    }

    static Revocation readRevocation(JsonValue json) {
        Spelling.refuseUnknownFields(json, "key", "name");
        return new Revocation(
                json.get("key").text(hex -> Hash.parse(hex.strip().toLowerCase(Locale.ROOT))),
                json.find("name").map(JsonValue::text));
    }

    private static Issuer readIssuer(JsonValue json, Set<String> baselines) {
        Spelling.refuseUnknownFields(
                json, "name", "publicKey", "origins", "baseline", "timeBaseline", "root", "maxLifetimeSeconds");
        List<String> origins = json.get("origins").list(origin -> origin.text(Origins::parse));
        if (origins.isEmpty()) {
            throw json.get("origins").malformed("expected at least one origin");
        }
        return new Issuer(
                json.get("name").text(),
                json.get("publicKey").text(P256PublicKey::parse),
                origins,
                PolicyReader.readBaselineName(json.get("baseline"), baselines),
                json.find("timeBaseline").map(name -> PolicyReader.readBaselineName(name, baselines)),
                Spelling.oneOf(json.get("root"), "root", RootKind.values()),
                PolicyReader.readSeconds(json.get("maxLifetimeSeconds")));
    }
}
