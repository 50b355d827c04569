package dev.sporf.internal.protocol.proof;

import dev.sporf.internal.protocol.wire.JsonObject;
import dev.sporf.internal.protocol.wire.JsonValue;
import dev.sporf.internal.protocol.wire.MalformedException;
import java.time.Duration;
import java.util.regex.Pattern;

/**
 * One-time keys that are kept for one client, with their proof.
 *
 * @param token what a request sends in {@code Sporf-Lease} to be answered with one of them
 * @param duration how long they are kept
 */
public record Lease(String token, Duration duration, KeyProof proof) {
    public static final String RESOURCE = "leases";

    /** The most keys that a lease can have. */
    public static final int MAX_KEYS = 256;

    private static final Pattern TOKEN = Pattern.compile("[A-Za-z0-9_-]{16,64}");

    public static Lease read(JsonValue json) {
        String token = json.get("lease").text();
        if (!TOKEN.matcher(token).matches()) {
            throw new MalformedException("expected a \"lease\" of 16 to 64 characters of base64url");
        }
        KeyProof proof = KeyProof.read(json);
        if (proof.keys().isEmpty() || proof.keys().size() > MAX_KEYS) {
            throw new MalformedException("expected a lease of 1 to " + MAX_KEYS + " keys");
        }
        return new Lease(token, Duration.ofMillis(json.get("leaseMillis").number()), proof);
    }

    public JsonObject toJson() {
        return proof.toJson().put("lease", token).put("leaseMillis", duration.toMillis());
    }
}
