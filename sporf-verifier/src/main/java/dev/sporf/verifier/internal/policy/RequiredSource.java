package dev.sporf.verifier.internal.policy;

import dev.sporf.internal.protocol.wire.JsonObject;
import dev.sporf.internal.protocol.wire.JsonValue;
import dev.sporf.verifier.internal.message.Target;
import java.util.List;

/**
 * A rule that every response of a route must list these sources, at any depth.
 *
 * @param sources their origins
 */
public record RequiredSource(String origin, RoutePattern path, List<String> sources) {
    public RequiredSource {
        sources = sources.stream().distinct().toList();
    }

    static RequiredSource read(JsonValue json) {
        Spelling.refuseUnknownFields(json, "origin", "path", "sources");
        List<String> sources = json.get("sources").list(source -> source.text(Origins::parse));
        if (sources.isEmpty()) {
            throw json.get("sources").malformed("expected at least one origin");
        }
        return new RequiredSource(
                json.get("origin").text(Origins::parse), json.get("path").text(RoutePattern::new), sources);
    }

    public boolean appliesTo(Target request) {
        return origin.equals(request.origin()) && path.matches(request.path());
    }

    public String route() {
        return origin + path.text();
    }

    JsonObject toJson() {
        return new JsonObject().put("origin", origin).put("path", path.text()).put("sources", sources);
    }
}
