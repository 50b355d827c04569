package dev.sporf.internal.protocol.proof;

import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.JsonObject;
import dev.sporf.internal.protocol.wire.JsonValue;
import java.util.List;

/**
 * The time servers that a web server may change to, so that a verifier can enrol them before it does.
 *
 * @param silent how many more it has, which have not answered it yet
 */
public record Standbys(List<Standby> servers, long silent) {
    /** The standbys and the one in use. A run keeps the logs of twice as many runs of time servers. */
    public static final int MAX_SERVERS = 4;

    public static final Standbys NONE = new Standbys(List.of(), 0);

    /** A time server's key, and a time that it quoted. */
    public record Standby(Bytes attestationKey, boolean software, AttestedTime time) {
        static Standby read(JsonValue json) {
            return new Standby(
                    json.get("attestationKey").base64(),
                    json.get("software").bool(),
                    AttestedTime.read(json.get("time")));
        }

        JsonObject toJson() {
            return new JsonObject()
                    .put("attestationKey", attestationKey)
                    .put("software", software)
                    .put("time", time.toJson());
        }
    }

    public static Standbys read(JsonValue json) {
        if (json.get("servers").items().size() >= MAX_SERVERS) {
            throw json.malformed("expected fewer than " + MAX_SERVERS + " servers");
        }
        return new Standbys(
                json.get("servers").list(Standby::read), json.get("silent").number());
    }

    public JsonObject toJson() {
        return new JsonObject()
                .put("servers", servers.stream().map(Standby::toJson).toList())
                .put("silent", silent);
    }
}
