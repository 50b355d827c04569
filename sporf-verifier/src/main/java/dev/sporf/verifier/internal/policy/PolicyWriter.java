package dev.sporf.verifier.internal.policy;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sporf.internal.protocol.log.LogName;
import dev.sporf.internal.protocol.wire.Json;
import dev.sporf.internal.protocol.wire.JsonObject;
import java.util.TreeMap;

/** Writes a policy for people to read and diff: fields in a fixed order, and one measured name a line, sorted. */
public final class PolicyWriter {
    private PolicyWriter() {}

    public static byte[] write(PolicyDocument policy) {
        JsonObject baselines = new JsonObject();
        policy.baselines().forEach((name, baseline) -> baselines.put(name, toJson(baseline)));
        JsonObject json = new JsonObject()
                .put("version", PolicyDocument.VERSION)
                .put("maxAgeSeconds", policy.maxAgeSeconds())
                .put("schemes", policy.schemes())
                .put(
                        "machines",
                        policy.machines().stream().map(PolicyWriter::toJson).toList())
                .put("baselines", baselines);
        return (new String(Json.writeIndented(json), UTF_8) + "\n").getBytes(UTF_8);
    }

    private static JsonObject toJson(Machine machine) {
        return new JsonObject()
                .put("name", machine.name())
                .put("role", machine.role().toString())
                .put("attestationKey", machine.key().encoded())
                .put("root", machine.root().toString())
                .put("baseline", machine.baseline())
                .putIfPresent("origins", machine.origins().orElse(null));
    }

    private static JsonObject toJson(Baseline baseline) {
        JsonObject json = new JsonObject();
        if (!baseline.pcrs().isEmpty()) {
            json.put("pcrs", baseline.pcrs());
        }
        for (LogName name : LogName.values()) {
            baseline.log(name).ifPresent(log -> json.put(name.toString(), toJson(log)));
        }
        return json;
    }

    // The short fields come first, so that a reviewer sees them above thousands of digests. Signers and releases are
    // left out when there are none, since a verifier refuses a field that it does not know.
    private static JsonObject toJson(LogBaseline log) {
        JsonObject json = new JsonObject()
                .put("required", log.required())
                .put("excludes", log.excludes().stream().map(Exclude::pattern).toList())
                .put("allowViolations", log.allowViolations());
        if (!log.signers().isEmpty()) {
            json.put("signers", log.signers().stream().map(PolicyWriter::toJson).toList());
        }
        if (!log.releases().isEmpty()) {
            JsonObject releases = new JsonObject();
            log.releases().forEach((name, digests) -> releases.put(name, new TreeMap<>(digests)));
            json.put("releases", releases);
        }
        return json.put("digests", new TreeMap<>(log.digests()));
    }

    private static JsonObject toJson(FileSigner signer) {
        return new JsonObject().put("name", signer.name()).put("publicKey", signer.publicKey());
    }
}
