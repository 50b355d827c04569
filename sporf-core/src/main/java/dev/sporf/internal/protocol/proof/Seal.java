package dev.sporf.internal.protocol.proof;

import dev.sporf.internal.protocol.merkle.Inclusion;
import dev.sporf.internal.protocol.wire.JsonObject;
import dev.sporf.internal.protocol.wire.JsonValue;
import java.util.List;

/** Shows that a machine was in a known state after it made some responses. */
public record Seal(Epoch epoch, List<Inclusion> leaves) {
    /** The most leaves that one request may ask for. */
    public static final int MAX_LEAVES = 256;

    public Seal {
        leaves = List.copyOf(leaves);
    }

    public static Seal read(JsonValue json) {
        return new Seal(Epoch.read(json.get("epoch")), json.get("leaves").list(Inclusion::read));
    }

    public JsonObject toJson() {
        return new JsonObject()
                .put("epoch", epoch.toJson())
                .put(
                        "leaves",
                        leaves.stream()
                                .map(leaf -> leaf.addTo(new JsonObject()))
                                .toList());
    }
}
