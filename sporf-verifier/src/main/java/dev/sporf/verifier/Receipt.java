package dev.sporf.verifier;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sporf.internal.AtomicFile;
import dev.sporf.internal.UserFiles;
import dev.sporf.internal.protocol.log.LogName;
import dev.sporf.internal.protocol.proof.KeyProof;
import dev.sporf.internal.protocol.proof.Seal;
import dev.sporf.internal.protocol.proof.StaticProof;
import dev.sporf.internal.protocol.wire.Json;
import dev.sporf.internal.protocol.wire.JsonObject;
import dev.sporf.internal.protocol.wire.JsonValue;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.internal.protocol.wire.RunId;
import dev.sporf.internal.protocol.wire.SavedText;
import dev.sporf.internal.protocol.wire.Text;
import dev.sporf.verifier.internal.appraisal.AppraisedLog;
import dev.sporf.verifier.internal.message.Request;
import dev.sporf.verifier.internal.message.Response;
import dev.sporf.verifier.internal.publishing.PolicyEnvelope;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Everything needed to verify one exchange off-line. To have read one is not to have verified it: see {@link
 * Verifier#verify(Receipt)}. Immutable.
 */
public final class Receipt {
    static final int MAX_BYTES = 128 << 20;

    private static final int VERSION = 1;
    private static final String STATIC_PROOF = "staticProof";
    private static final String POLICY = "policy";
    private static final String SOURCES = "sources";

    private final String text;
    private final JsonValue json;
    private final Exchange exchange;

    private Receipt(String text) {
        this.text = text;
        this.json = Json.parse(text);
        JsonValue version = json.get("version");
        if (version.number() != VERSION) {
            throw version.malformed("this verifier reads receipts of version " + VERSION + " only");
        }
        JsonValue request = json.get("request");
        Optional<String> subject = request.find("subject").map(JsonValue::text);
        this.exchange =
                new Exchange(Request.read(request), Response.read(json.get("response")), subject, Optional.empty());
    }

    /**
     * Reads a receipt's file, in UTF-8 or UTF-16, of up to 128 MiB.
     *
     * @throws IOException if the file cannot be read
     * @throws RejectedException as {@link Reason#MALFORMED}, if it is not a receipt
     */
    public static Receipt read(Path file) throws IOException, RejectedException {
        try {
            return parse(UserFiles.read(file, MAX_BYTES));
        } catch (UserFiles.TooLargeException e) {
            throw RejectedException.malformed(
                    new MalformedException("a receipt may have at most " + (MAX_BYTES >> 20) + " MiB", e));
        }
    }

    /**
     * Reads a receipt's JSON.
     *
     * @throws RejectedException as {@link Reason#MALFORMED}, if it is not a receipt
     */
    public static Receipt parse(String json) throws RejectedException {
        return parse(json.getBytes(UTF_8));
    }

    private static Receipt parse(byte[] saved) throws RejectedException {
        try {
            return new Receipt(SavedText.decode(saved));
        } catch (MalformedException e) {
            throw RejectedException.malformed(e);
        }
    }

    static Receipt of(SignedExchange signed, ProvedKey key, Optional<ProvedSeal> seal, SourceTree sources) {
        JsonObject json = new JsonObject()
                .put("version", VERSION)
                .put(
                        "request",
                        signed.requestToKeep()
                                .toJson()
                                .putIfPresent(
                                        "subject", signed.expectedSubject().orElse(null)))
                .put("response", signed.responseToKeep().toJson())
                .put("keyProof", key.proof().toJson())
                .putIfPresent(
                        "seal", seal.map(proved -> proved.proof().toJson()).orElse(null))
                .putIfPresent(SOURCES, sources.all().isEmpty() ? null : sources.proofs());
        List<CheckedEpoch> own =
                seal.map(proved -> List.of(proved.first(), proved.epoch())).orElse(List.of(key.epoch()));
        return withPolicyAndLogs(
                json, Stream.concat(own.stream(), sources.epochs()).toList());
    }

    static Receipt ofStatic(Request request, Response response, StaticProof proof, CheckedEpoch epoch) {

        JsonObject json = new JsonObject()
                .put("version", VERSION)
                .put("request", request.toJson())
                .put("response", response.toJson())
                .put(STATIC_PROOF, proof.toJson());
        return withPolicyAndLogs(json, List.of(epoch));
    }

    /** Writes the file whole or not at all. It holds the response's body, so only its owner can read it. */
    public void write(Path file) throws IOException {
        byte[] bytes = text.getBytes(UTF_8);
        if (bytes.length > MAX_BYTES) {
            throw new IOException(
                    "The receipt would be larger than the " + (MAX_BYTES >> 20) + " MiB that can be read");
        }
        AtomicFile.writePrivate(file, bytes);
    }

    /** The receipt's JSON. */
    public String toJson() {
        return text;
    }

    Exchange exchange() {
        return exchange;
    }

    // The rest is parsed only at the step that reads it, since the first failure gives the reason.

    Optional<PolicyEnvelope> policy() {
        return json.find(POLICY).map(PolicyEnvelope::read);
    }

    KeyProof keyProof() {
        return KeyProof.read(json.get("keyProof"));
    }

    Optional<Seal> seal() {
        return json.find("seal").map(Seal::read);
    }

    /** The proofs of the source at this place in the response's list. */
    JsonValue source(int index) {
        List<JsonValue> sources = json.get(SOURCES).items();
        if (index >= sources.size()) {
            throw json.get(SOURCES).malformed("expected the proofs of each source that the response lists");
        }
        return sources.get(index);
    }

    boolean isOfStaticFile() {
        return json.find(STATIC_PROOF).isPresent();
    }

    StaticProof staticProof() {
        return StaticProof.read(json.get(STATIC_PROOF));
    }

    /** Empty if the receipt has no such log. */
    byte[] log(RunId run, LogName name) {
        return json.find("measurements")
                .flatMap(runs -> runs.find(run.hex()))
                .flatMap(logs -> logs.find(name.toString()))
                .map(log -> log.text(Text::parseBase64))
                .orElseGet(() -> new byte[0]);
    }

    private static Receipt withPolicyAndLogs(JsonObject json, List<CheckedEpoch> epochs) {
        Map<RunId, Map<LogName, AppraisedLog>> runs = new LinkedHashMap<>();
        epochs.forEach(epoch -> epoch.addLogsTo(runs));
        JsonObject measurements = new JsonObject();
        runs.forEach((run, logs) -> {
            JsonObject ofRun = new JsonObject();
            logs.forEach((name, log) -> ofRun.put(name.toString(), log.replay().encoded()));
            measurements.put(run.hex(), ofRun);
        });
        Policy policy = epochs.get(0).policy();
        policy.signed().ifPresent(signed -> json.put(POLICY, signed.envelope().toJson()));
        policy.digest().ifPresent(digest -> json.put("policyDigest", digest));
        return new Receipt(new String(Json.writeIndented(json.put("measurements", measurements)), UTF_8) + "\n");
    }
}
