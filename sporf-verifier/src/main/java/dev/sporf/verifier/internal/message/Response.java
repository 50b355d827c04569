package dev.sporf.verifier.internal.message;

import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.JsonObject;
import dev.sporf.internal.protocol.wire.JsonValue;

/**
 * A response as it was received, not yet checked.
 *
 * @param body without content coding
 */
public record Response(int status, Fields fields, Bytes body) {
    private static final int MIN_STATUS = 100;
    private static final int MAX_STATUS = 999;

    public static Response read(JsonValue json) {
        JsonValue status = json.get("status");
        if (status.number() < MIN_STATUS || status.number() > MAX_STATUS) {
            throw status.malformed("expected a status of three digits");
        }
        return new Response(
                (int) status.number(),
                Fields.read(json.get("headers")),
                json.get("body").base64());
    }

    public JsonObject toJson() {
        return new JsonObject()
                .put("status", status)
                .put("headers", fields.byName())
                .put("body", body);
    }
}
