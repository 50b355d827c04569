package dev.sporf.verifier.internal.policy;

import dev.sporf.internal.protocol.log.LogName;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.JsonValue;
import dev.sporf.internal.protocol.wire.MalformedException;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads one of a policy's baselines. */
final class BaselineReader {
    private static final Pattern PCR_INDEX = Pattern.compile("0|[1-9][0-9]{0,3}");

    // tpm2_pcrread prints the prefix.
    private static final Pattern PCR_VALUE = Pattern.compile("(?:0x)?([0-9a-f]{64})");

    // The kernel may put a type first, as in verity:sha256.
    private static final Pattern DIGEST = Pattern.compile("([a-z][a-z0-9:_-]{0,63}):([0-9a-f]{0,256})");
    private static final Map<String, Integer> DIGITS =
            Map.of("md5", 32, "sha1", 40, "sha224", 56, "sha256", 64, "sha384", 96, "sha512", 128);

    private BaselineReader() {}

    static Baseline read(JsonValue json, int version) {
        PolicyReader.refuseBefore(2, version, json, "releases");
        PolicyReader.refuseBefore(2, version, json, "boots");
        PolicyReader.refuseBefore(2, version, json, "quotedAggregate");
        PolicyReader.refuseBefore(2, version, json, "imagePrefixes");
        Spelling.refuseUnknownFields(
                json, "pcrs", "boots", "quotedAggregate", "imagePrefixes", "ima", "application", "releases");
        Map<LogName, LogBaseline> logs = new EnumMap<>(LogName.class);
        for (LogName name : LogName.OF_CODE) {
            json.find(name.toString()).ifPresent(log -> logs.put(name, readLog(name, log, version)));
        }
        return new Baseline(
                json.find("pcrs").map(BaselineReader::readPcrs).orElse(Map.of()),
                logs,
                json.find("releases")
                        .map(array -> readReleases(
                                array, logs.keySet(), json.find("imagePrefixes").isPresent()))
                        .orElse(List.of()),
                BootBaseline.read(json));
    }

    private static List<ListedRelease> readReleases(JsonValue json, Set<LogName> appraised, boolean demandsImage) {
        Map<String, ListedRelease> releases = new LinkedHashMap<>();
        for (JsonValue item : json.items()) {
            ListedRelease release = readRelease(item);
            if (releases.putIfAbsent(release.name(), release) != null) {
                throw item.get("name").malformed("another release has this name; keep one of the two");
            }
            if (release.image().isPresent() && !demandsImage) {
                throw item.get("image")
                        .malformed("its baseline has no \"imagePrefixes\", so no image would be checked");
            }
        }
        if (appraised.isEmpty() && !releases.isEmpty() && !demandsImage) {
            throw json.malformed("no log is appraised, so any code would pass; add \"application\": {} or"
                    + " \"ima\" to the baseline");
        }
        return List.copyOf(releases.values());
    }

    private static ListedRelease readRelease(JsonValue json) {
        Spelling.refuseUnknownFields(json, "name", "sourceUrl", "commit", "image", "application", "ima");
        if (json.get("name").text().isEmpty()) {
            throw json.get("name").malformed("expected a name, such as \"1.5\"");
        }
        return new ListedRelease(
                json.get("name").text(),
                json.find("sourceUrl").map(JsonValue::text),
                json.find("commit").map(JsonValue::text),
                json.find("application").map(BaselineReader::readDigests).orElse(Map.of()),
                json.find("ima").map(BaselineReader::readDigests).orElse(Map.of()),
                json.find("image").map(ListedImage::read));
    }

    static Map<Integer, Set<Hash>> readPcrs(JsonValue json) {
        Map<Integer, Set<Hash>> pcrs = new HashMap<>();
        json.fields().forEach((index, values) -> {
            if (!PCR_INDEX.matcher(index).matches()) {
                throw values.malformed("expected a PCR's number as the name, such as \"7\"");
            }
            pcrs.put(Integer.parseInt(index), readSet(values, BaselineReader::parsePcrValue));
        });
        return pcrs;
    }

    private static LogBaseline readLog(LogName log, JsonValue json, int version) {
        PolicyReader.refuseBefore(2, version, json, "formerReleases");
        PolicyReader.refuseBefore(2, version, json, "groups");
        if (version > 1 && json.find("releases").isPresent()) {
            throw json.get("releases")
                    .malformed("version 2 calls these \"groups\", and lists whole releases beside the logs");
        }
        String field = version == 1 ? "releases" : "groups";
        Spelling.refuseUnknownFields(
                json, "digests", "required", "excludes", "allowViolations", "signers", field, "formerReleases");
        Map<String, Map<String, Set<String>>> groups =
                json.find(field).map(BaselineReader::readGroups).orElse(Map.of());
        for (JsonValue name : json.find("formerReleases").map(JsonValue::items).orElse(List.of())) {
            if (log != LogName.IMA || !groups.containsKey(name.text())) {
                throw name.malformed("expected the name of one of the ima log's groups");
            }
        }
        return new LogBaseline(
                json.find("digests").map(BaselineReader::readDigests).orElse(Map.of()),
                readTexts(json, "required"),
                readTexts(json, "excludes").stream().map(Exclude::new).toList(),
                json.find("allowViolations").map(JsonValue::bool).orElse(false),
                json.find("signers")
                        .map(array -> array.list(BaselineReader::readSigner))
                        .orElse(List.of()),
                groups,
                readTexts(json, "formerReleases"));
    }

    private static Map<String, Set<String>> readDigests(JsonValue json) {
        Map<String, Set<String>> digests = new LinkedHashMap<>();
        json.fields().forEach((name, values) -> digests.put(name, readSet(values, BaselineReader::parseDigest)));
        return digests;
    }

    private static Map<String, Map<String, Set<String>>> readGroups(JsonValue json) {
        Map<String, Map<String, Set<String>>> groups = new LinkedHashMap<>();
        json.fields().forEach((name, digests) -> groups.put(name, readDigests(digests)));
        return groups;
    }

    private static FileSigner readSigner(JsonValue json) {
        Spelling.refuseUnknownFields(json, "name", "publicKey");
        String name = json.get("name").text();
        return json.get("publicKey").text(key -> new FileSigner(name, KeyText.decode(key)));
    }

    private static List<String> readTexts(JsonValue object, String field) {
        return object.find(field).map(array -> array.list(JsonValue::text)).orElse(List.of());
    }

    private static <T> Set<T> readSet(JsonValue array, Function<String, T> parser) {
        return new LinkedHashSet<>(array.list(item -> item.text(parser)));
    }

    static Hash parsePcrValue(String text) {
        Matcher value = PCR_VALUE.matcher(text.strip().toLowerCase(Locale.ROOT));
        if (!value.matches()) {
            throw new MalformedException("expected a PCR's value in the SHA-256 bank, which is 64 hex digits");
        }
        return Hash.parse(value.group(1));
    }

    private static String parseDigest(String text) {
        Matcher digest = DIGEST.matcher(text.strip().toLowerCase(Locale.ROOT));
        if (!digest.matches()) {
            throw new MalformedException("expected a digest with its algorithm, such as \"sha256:<64 hex digits>\"");
        }
        int digits = digest.group(2).length();
        int expected = DIGITS.getOrDefault(digest.group(1), digits);
        if (digits != expected) {
            throw new MalformedException(
                    "a " + digest.group(1) + " digest has " + expected + " hex digits, not " + digits);
        }
        return digest.group();
    }
}
