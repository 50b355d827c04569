package dev.sporf.verifier.internal.message;

import dev.sporf.internal.protocol.wire.Json;
import dev.sporf.internal.protocol.wire.JsonObject;
import dev.sporf.internal.protocol.wire.JsonValue;
import org.jspecify.annotations.Nullable;

/** Reads the JSON of a verdict or of a source's, for a report that holds it or adds to it. */
public final class VerdictJson {
    private VerdictJson() {}

    public static JsonObject read(String json) {
        return read(Json.parse(json));
    }

    private static JsonObject read(JsonValue json) {
        JsonObject copy = new JsonObject();
        json.fields().forEach((name, value) -> copy.put(name, plain(name, value)));
        return copy;
    }

    private static @Nullable Object plain(String name, JsonValue value) {
        if (value.isNull()) {
            return null;
        }
        return switch (name) {
            case "status", "policySequence" -> value.number();
            case "sources" -> value.list(source -> read(source));
            default -> value.text();
        };
    }
}
