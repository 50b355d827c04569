package dev.sporf.internal.protocol.proof;

import dev.sporf.internal.protocol.merkle.Inclusion;
import dev.sporf.internal.protocol.wire.JsonObject;
import dev.sporf.internal.protocol.wire.JsonValue;
import java.util.List;

/** Shows that keys belong to a machine that was lately in a known state. */
public record KeyProof(Epoch epoch, List<Key> keys) {
    /** A key, and its path to the epoch's root. */
    public record Key(KeyLeaf leaf, Inclusion inclusion) {
        static Key read(JsonValue json) {
            KeyLeaf leaf = new KeyLeaf(
                    json.get("id").text(),
                    json.get("alg").text(),
                    json.get("publicKey").base64(),
                    json.get("notAfter").number());
            return new Key(leaf, Inclusion.read(json));
        }

        JsonObject toJson() {
            return inclusion.addTo(new JsonObject()
                    .put("id", leaf.id())
                    .put("alg", leaf.alg())
                    .put("publicKey", leaf.publicKey())
                    .put("notAfter", leaf.notAfter()));
        }
    }

    public KeyProof {
        keys = List.copyOf(keys);
    }

    public static KeyProof read(JsonValue json) {
        return new KeyProof(Epoch.read(json.get("epoch")), json.get("keys").list(Key::read));
    }

    public JsonObject toJson() {
        return new JsonObject()
                .put("epoch", epoch.toJson())
                .put("keys", keys.stream().map(Key::toJson).toList());
    }
}
