package dev.sporf.internal.time;

import dev.sporf.internal.wire.Bytes;
import dev.sporf.internal.wire.JsonObject;
import dev.sporf.internal.wire.JsonValue;
import java.util.List;

/**
 * The time servers that a web server may change to, so that a verifier can enrol them before it does.
 *
 * @param silent how many more it has, which have not answered it yet
 */
public record Standbys(List<Standby> servers, long silent) {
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

    /** All but the server that gave this reading. */
    public static Standbys beside(TimeReading used, List<TimeServerState> all) {
        List<Standby> others = all.stream()
                .flatMap(server -> server.reading().stream())
                .filter(reading -> !reading.attestationKey().equals(used.attestationKey()))
                .map(reading -> new Standby(reading.attestationKey(), reading.software(), reading.time()))
                .toList();
        return new Standbys(
                others,
                all.stream().filter(server -> server.reading().isEmpty()).count());
    }

    public static Standbys read(JsonValue json) {
        if (json.get("servers").items().size() >= TimeServers.MAX_SERVERS) {
            throw json.malformed("expected fewer than " + TimeServers.MAX_SERVERS + " servers");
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
