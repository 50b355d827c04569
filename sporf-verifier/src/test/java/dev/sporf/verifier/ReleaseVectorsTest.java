package dev.sporf.verifier;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.argumentSet;

import dev.sporf.internal.protocol.log.LogEntry;
import dev.sporf.internal.protocol.log.LogReader;
import dev.sporf.internal.protocol.wire.Json;
import dev.sporf.internal.protocol.wire.JsonObject;
import dev.sporf.internal.protocol.wire.JsonValue;
import dev.sporf.internal.protocol.wire.MalformedException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Each case becomes a receipt, on whose whole verdict both verifiers must agree. */
class ReleaseVectorsTest {
    private static final JsonValue VECTORS = Json.parse(Pattern.compile("\"#(\\w+)\"")
            .matcher(Vectors.text("releases.json"))
            .replaceAll(digest -> "\"sha256:" + Host.hash(digest.group(1)) + "\""));

    static Stream<Arguments> cases() {
        return VECTORS.get("cases").items().stream()
                .map(item -> argumentSet(item.get("name").text(), item));
    }

    /** Gives a site one of the vectors' baselines, and an application log. */
    static void stage(Site site, String baseline, String application) {
        site.policyVersion = baseline.equals("version-1") ? 1 : 2;
        site.webBaseline = copy(VECTORS.get("baselines").get(baseline));
        site.web.application.clear();
        site.web.application.addAll(entries(application));
    }

    static List<LogEntry> entries(String log) {
        return Stream.of(log.split(" "))
                .filter(word -> !word.isEmpty())
                .map(ReleaseVectorsTest::entry)
                .toList();
    }

    @ParameterizedTest
    @MethodSource("cases")
    void eachCaseGetsItsReleaseOrReason(JsonValue vector) throws VerificationException {
        ReceiptBuilder receipt = new ReceiptBuilder();
        stage(
                receipt.site,
                vector.get("baseline").text(),
                text(vector, "application").orElse(""));
        receipt.site.web.ima.clear();
        receipt.site.web.ima.addAll(entries(text(vector, "ima").orElse("")));
        String outcome = vector.get("outcome").text();

        if (outcome.equals("sealed")) {
            assertThat(receipt.verify().release().map(Release::name)).isEqualTo(text(vector, "release"));
        } else {
            Reason reason = outcome.endsWith("missing") ? Reason.MEASUREMENT_MISSING : Reason.MEASUREMENT_NOT_ALLOWED;
            receipt.assertRejected(reason, vector.get("detail").text());
        }
    }

    @Test
    void versionsAreOrderedWithinTheirSeriesAlone() {
        record Ranked(int series, int rank, String name) {}
        List<Ranked> all = new ArrayList<>();
        List<JsonValue> series = VECTORS.get("series").items();
        for (int i = 0; i < series.size(); i++) {
            List<JsonValue> ranks = series.get(i).items();
            for (int rank = 0; rank < ranks.size(); rank++) {
                for (String name : ranks.get(rank).list(JsonValue::text)) {
                    all.add(new Ranked(i, rank, name));
                }
            }
        }
        for (Ranked a : all) {
            for (Ranked b : all) {
                assertThat(Versions.compare(a.name(), b.name()).stream()
                                .map(Integer::signum)
                                .findAny())
                        .as("%s and %s", a, b)
                        .isEqualTo(
                                a.series() == b.series()
                                        ? OptionalInt.of(Integer.compare(a.rank(), b.rank()))
                                        : OptionalInt.empty());
            }
        }
        assertThat(VECTORS.get("notVersions").list(JsonValue::text))
                .isNotEmpty()
                .allSatisfy(name -> assertThat(Versions.compare(name, name)).isEmpty());
    }

    private static Optional<String> text(JsonValue vector, String field) {
        return vector.find(field).map(JsonValue::text);
    }

    private static LogEntry entry(String word) {
        String[] parts = word.replace("!", "").split("#", 2);
        byte[] bytes = LogEntry.of(parts[0], Host.hash(parts[1])).bytes();
        if (word.startsWith("!")) {
            Arrays.fill(bytes, 4, 24, (byte) 0);
        }
        return new LogReader(bytes).next();
    }

    private static JsonObject copy(JsonValue object) {
        JsonObject copy = new JsonObject();
        object.fields().forEach((name, value) -> copy.put(name, plain(value)));
        return copy;
    }

    private static Object plain(JsonValue value) {
        List<Function<JsonValue, Object>> kinds =
                List.of(JsonValue::text, JsonValue::bool, array -> array.list(ReleaseVectorsTest::plain));
        for (Function<JsonValue, Object> kind : kinds) {
            try {
                return kind.apply(value);
            } catch (MalformedException ofAnotherKind) {
                // JsonValue tells its kind in no other way.
            }
        }
        return copy(value);
    }
}
