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
        int version = policy.version();
        JsonObject baselines = new JsonObject();
        policy.baselines().forEach((name, baseline) -> baselines.put(name, toJson(baseline, version)));
        JsonObject json = new JsonObject()
                .put("version", version)
                .put("maxAgeSeconds", policy.maxAgeSeconds())
                .put("schemes", policy.schemes())
                .put(
                        "machines",
                        policy.machines().stream().map(PolicyWriter::toJson).toList());
        if (!policy.issuers().isEmpty()) {
            json.put(
                    "issuers",
                    policy.issuers().stream().map(PolicyWriter::toJson).toList());
        }
        if (!policy.revoked().isEmpty()) {
            json.put(
                    "revoked",
                    policy.revoked().stream().map(PolicyWriter::toJson).toList());
        }
        if (!policy.requiredSources().isEmpty()) {
            json.put(
                    "requiredSources",
                    policy.requiredSources().stream()
                            .map(RequiredSource::toJson)
                            .toList());
        }
        json.put("baselines", baselines);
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

    private static JsonObject toJson(Issuer issuer) {
        return new JsonObject()
                .put("name", issuer.name())
                .put("publicKey", issuer.key().encoded())
                .put("origins", issuer.origins())
                .put("baseline", issuer.baseline())
                .putIfPresent("timeBaseline", issuer.timeBaseline().orElse(null))
                .put("root", issuer.root().toString())
                .put("maxLifetimeSeconds", issuer.maxLifetimeSeconds());
    }

    private static JsonObject toJson(Revocation revocation) {
        return new JsonObject()
                .put("key", revocation.key())
                .putIfPresent("name", revocation.name().orElse(null));
    }

    private static JsonObject toJson(Baseline baseline, int version) {
        JsonObject json = new JsonObject();
        if (!baseline.pcrs().isEmpty()) {
            json.put("pcrs", baseline.pcrs());
        }
        baseline.boot().writeTo(json);
        for (LogName name : LogName.OF_CODE) {
            baseline.log(name).ifPresent(log -> json.put(name.toString(), toJson(log, version)));
        }
        if (!baseline.releases().isEmpty()) {
            json.put(
                    "releases",
                    baseline.releases().stream().map(PolicyWriter::toJson).toList());
        }
        return json;
    }

    private static JsonObject toJson(ListedRelease release) {
        JsonObject json = new JsonObject()
                .put("name", release.name())
                .putIfPresent("sourceUrl", release.sourceUrl().orElse(null))
                .putIfPresent("commit", release.commit().orElse(null))
                .putIfPresent("image", release.image().map(ListedImage::toJson).orElse(null));
        for (LogName log : LogName.OF_CODE) {
            if (!release.digests(log).isEmpty()) {
                json.put(log.toString(), new TreeMap<>(release.digests(log)));
            }
        }
        return json;
    }

    // The short fields come first, so that a reviewer sees them above thousands of digests. Signers and groups are
    // left out when there are none, since a verifier refuses a field that it does not know.
    private static JsonObject toJson(LogBaseline log, int version) {
        JsonObject json = new JsonObject()
                .put("required", log.required())
                .put("excludes", log.excludes().stream().map(Exclude::pattern).toList())
                .put("allowViolations", log.allowViolations());
        if (!log.signers().isEmpty()) {
            json.put("signers", log.signers().stream().map(PolicyWriter::toJson).toList());
        }
        if (!log.formerReleases().isEmpty()) {
            json.put("formerReleases", log.formerReleases());
        }
        if (!log.groups().isEmpty()) {
            JsonObject groups = new JsonObject();
            log.groups().forEach((name, digests) -> groups.put(name, new TreeMap<>(digests)));
            json.put(version == 1 ? "releases" : "groups", groups);
        }
        return json.put("digests", new TreeMap<>(log.digests()));
    }

    private static JsonObject toJson(FileSigner signer) {
        return new JsonObject().put("name", signer.name()).put("publicKey", signer.publicKey());
    }
}
