package dev.sporf.verifier.internal.policy;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sporf.internal.protocol.quote.AttestationKey;
import dev.sporf.internal.protocol.quote.Role;
import dev.sporf.internal.protocol.wire.Json;
import dev.sporf.internal.protocol.wire.JsonValue;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.internal.protocol.wire.SavedText;
import dev.sporf.internal.protocol.wire.Text;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Reads a policy as people save one. Every complaint is a {@link MalformedException} that gives the line. */
public final class PolicyReader {
    public static final int MAX_BYTES = 128 << 20;

    /** About thirty years, which still fits a long as nanoseconds. */
    private static final long MAX_SECONDS = 1_000_000_000;

    private PolicyReader() {}

    public static PolicyDocument read(String text) {
        return read(text.getBytes(UTF_8));
    }

    public static PolicyDocument read(byte[] saved) {
        if (saved.length > MAX_BYTES) {
            throw new MalformedException("the policy is larger than " + (MAX_BYTES >> 20) + " MB");
        }
        return read(Json.parse(SavedText.decode(saved)));
    }

    public static PolicyDocument read(JsonValue json) {
        if (json.find("payloadType").isPresent()) {
            throw new MalformedException(
                    "this is a signed policy, not a plain one. To verify under it, name its"
                            + " publisher; to change it, edit the plain policy and sign that again; to add a signature, use policy cosign");
        }
        // The version comes first, since a newer one explains its unknown fields.
        json.find("version").ifPresent(PolicyReader::readVersion);
        Spelling.refuseUnknownFields(
                json,
                "version",
                "maxAgeSeconds",
                "schemes",
                "machines",
                "issuers",
                "revoked",
                "requiredSources",
                "baselines");
        int version = readVersion(json.get("version"));
        refuseBefore(2, version, json, "issuers");
        refuseBefore(2, version, json, "revoked");
        refuseBefore(2, version, json, "requiredSources");
        Map<String, Baseline> baselines = new LinkedHashMap<>();
        json.get("baselines")
                .fields()
                .forEach((name, value) -> baselines.put(name, BaselineReader.read(value, version)));
        return new PolicyDocument(
                json.find("maxAgeSeconds").map(PolicyReader::readSeconds).orElse(PolicyDocument.EMPTY.maxAgeSeconds()),
                json.find("schemes").map(array -> array.list(JsonValue::text)).orElse(PolicyDocument.EMPTY.schemes()),
                readMachines(json.get("machines"), baselines.keySet(), version),
                json.find("issuers")
                        .map(array -> IssuerReader.readIssuers(array, baselines.keySet()))
                        .orElse(List.of()),
                json.find("revoked")
                        .map(array -> array.list(IssuerReader::readRevocation))
                        .orElse(List.of()),
                json.find("requiredSources")
                        .map(array -> array.list(RequiredSource::read))
                        .orElse(List.of()),
                baselines);
    }

    /** A file that claims an older version must mean the same to the verifiers of that version. */
    static void refuseBefore(int since, int version, JsonValue object, String field) {
        if (version < since && object.find(field).isPresent()) {
            throw object.get(field).malformed("this field needs \"version\": " + since);
        }
    }

    static String readBaselineName(JsonValue json, Set<String> baselines) {
        if (!baselines.contains(json.text())) {
            throw json.malformed(Spelling.unknown("baseline", json.text(), baselines));
        }
        return json.text();
    }

    private static int readVersion(JsonValue json) {
        long version = json.number();
        if (version > PolicyDocument.VERSION) {
            throw json.malformed("version " + version + " is newer than this verifier, which reads up to version "
                    + PolicyDocument.VERSION + "; upgrade the verifier");
        }
        if (version < 1) {
            throw json.malformed("expected 1 or 2");
        }
        return (int) version;
    }

    static long readSeconds(JsonValue json) {
        long seconds = json.number();
        if (seconds < 1 || seconds > MAX_SECONDS) {
            throw json.malformed("expected from 1 to " + MAX_SECONDS + " seconds");
        }
        return seconds;
    }

    private static List<Machine> readMachines(JsonValue json, Set<String> baselines, int version) {
        record KeyInRole(AttestationKey key, Role role) {}
        Map<KeyInRole, Machine> machines = new LinkedHashMap<>();
        for (JsonValue item : json.items()) {
            Machine machine = readMachine(item, baselines);
            if (version < 2 && machine.root() == RootKind.CONFIDENTIAL_VM) {
                throw item.get("root").malformed("this root needs \"version\": 2");
            }
            Machine earlier = machines.putIfAbsent(new KeyInRole(machine.key(), machine.role()), machine);
            if (earlier != null) {
                throw item.get("attestationKey")
                        .malformed("this key is already listed in the role " + machine.role() + ", as \""
                                + Text.printable(earlier.name()) + "\"; keep one of the two");
            }
        }
        return List.copyOf(machines.values());
    }

    private static Machine readMachine(JsonValue json, Set<String> baselines) {
        Spelling.refuseUnknownFields(json, "name", "role", "attestationKey", "root", "baseline", "origins");
        String baseline = readBaselineName(json.get("baseline"), baselines);
        return new Machine(
                json.get("name").text(),
                Spelling.oneOf(json.get("role"), "role", Role.values()),
                json.get("attestationKey").text(KeyText::parse),
                Spelling.oneOf(json.get("root"), "root", RootKind.values()),
                baseline,
                json.find("origins").map(array -> array.list(origin -> origin.text(Origins::parse))));
    }
}
