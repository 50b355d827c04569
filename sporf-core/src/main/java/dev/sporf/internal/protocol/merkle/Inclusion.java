package dev.sporf.internal.protocol.merkle;

import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.JsonObject;
import dev.sporf.internal.protocol.wire.JsonValue;
import java.util.List;

/** A leaf's index, and the path that takes it to a root. */
public record Inclusion(long index, List<Hash> path) {
    public Inclusion {
        path = List.copyOf(path);
    }

    public static Inclusion read(JsonValue json) {
        return new Inclusion(json.get("index").number(), json.get("path").list(JsonValue::hash));
    }

    /** Adds {@code index} and {@code path} to an object, and returns it. */
    public JsonObject addTo(JsonObject json) {
        return json.put("index", index).put("path", path);
    }

    public boolean proves(Hash leafHash, long size, Hash root) {
        return Merkle.includes(size, root, leafHash, index, path);
    }
}
