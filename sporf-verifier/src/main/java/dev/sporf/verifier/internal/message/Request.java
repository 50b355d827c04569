package dev.sporf.verifier.internal.message;

import dev.sporf.internal.protocol.wire.JsonObject;
import dev.sporf.internal.protocol.wire.JsonValue;

/** A request as it was sent. */
public record Request(String method, Target target, Fields fields) {
    public static Request read(JsonValue json) {
        return new Request(
                json.get("method").text(), json.get("url").text(Target::parse), Fields.read(json.get("headers")));
    }

    public JsonObject toJson() {
        return new JsonObject().put("method", method).put("url", target.url()).put("headers", fields.byName());
    }
}
