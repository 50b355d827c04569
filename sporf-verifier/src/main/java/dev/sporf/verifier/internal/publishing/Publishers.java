package dev.sporf.verifier.internal.publishing;

import static java.util.Comparator.comparing;

import dev.sporf.internal.protocol.envelope.Envelope;
import dev.sporf.internal.protocol.envelope.P256PublicKey;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.Json;
import dev.sporf.internal.protocol.wire.JsonObject;
import dev.sporf.internal.protocol.wire.JsonValue;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.internal.protocol.wire.Sha256;
import java.util.List;

/** What a client pins: keys, and how many of them must sign. Their order does not matter, nor does one given twice. */
public record Publishers(List<P256PublicKey> keys, int threshold) {
    public static final int MAX_KEYS = 16;

    /** @throws MalformedException if there are too few keys for the threshold, or too many */
    public Publishers {
        keys = keys.stream().distinct().sorted(comparing(key -> key.id().hex())).toList();
        if (keys.isEmpty() || keys.size() > MAX_KEYS) {
            throw new MalformedException("expected from 1 to " + MAX_KEYS + " publishers' keys, not " + keys.size());
        }
        if (threshold < 1 || threshold > keys.size()) {
            throw new MalformedException("the threshold must be from 1 to the number of different publishers' keys, "
                    + keys.size() + ", but is " + threshold);
        }
    }

    public static Publishers of(P256PublicKey key) {
        return new Publishers(List.of(key), 1);
    }

    static Publishers read(JsonValue json) {
        SignedPolicy.refuseOtherFields(json, "keys", "threshold");
        return new Publishers(json.get("keys").list(key -> P256PublicKey.of(key.base64())), (int)
                Math.min(json.get("threshold").number(), Integer.MAX_VALUE));
    }

    public JsonObject toJson() {
        return new JsonObject()
                .put("keys", keys.stream().map(P256PublicKey::encoded).toList())
                .put("threshold", threshold);
    }

    /** Names the pin, as for the file in which a client remembers its policy. */
    public Hash id() {
        return Sha256.of(Json.write(toJson()));
    }

    public boolean haveSigned(Envelope envelope) {
        return envelope.signers(keys).size() >= threshold;
    }

    @Override
    public String toString() {
        return keys.size() == 1 ? "the key " + keys.get(0) : threshold + " of the keys " + keys;
    }
}
