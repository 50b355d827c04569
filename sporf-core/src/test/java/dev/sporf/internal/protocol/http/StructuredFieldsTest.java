package dev.sporf.internal.protocol.http;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.sporf.internal.protocol.wire.JsonValue;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.testing.TestData;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StructuredFieldsTest {
    @Test
    void readsTypedValuesInOrder() {
        Map<String, Member> members = StructuredFields.parseDictionary(
                "z=1, a=(\"@path\";req  tok);n=-07;d=1.50;at=@5;s=%\"%c3%bc\";b=:AQ:;no=?0,\tz");

        assertThat(members.keySet()).containsExactly("z", "a");
        assertThat(members.get("z")).isEqualTo(new Member.Item(BareItem.BooleanValue.TRUE, Map.of()));
        Member list = requireNonNull(members.get("a"));
        assertThat(list.parameters())
                .containsEntry("n", new BareItem.IntegerValue(-7))
                .containsEntry("at", new BareItem.DateValue(5))
                .containsEntry("s", new BareItem.DisplayStringValue("ü"));
        assertThat(list.serialize()).isEqualTo("(\"@path\";req tok);n=-7;d=1.5;at=@5;s=%\"%c3%bc\";b=:AQ==:;no=?0");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"a=1,", "A=1", "a=((1))", "a=(1", "a=(\"x\"\"y\")", "a=\"é\"", "a=:*:", "a=@1.5", "a=1 b", "\ta"
            })
    void refusesWhatDoesNotParse(String field) {
        assertThatThrownBy(() -> StructuredFields.parseDictionary(field))
                .isInstanceOf(MalformedException.class)
                .hasMessageContaining("at character");
    }

    @Test
    void refusesAnOversizedField() {
        assertThatThrownBy(() -> StructuredFields.parseDictionary("a".repeat(StructuredFields.MAX_LENGTH + 1)))
                .isInstanceOf(MalformedException.class);
    }

    @Property(seed = "5", tries = 3000)
    void anyTextIsMalformedOrHasAStableCanonicalForm(
            @ForAll
                    @StringLength(max = 7)
                    @Chars({'a', '1', '0', '.', '-', '"', '\\', ':', '(', ')', ';', '=', ' ', '?', '@', '%'})
                    String text) {
        Throwable thrown = catchThrowable(() -> canonical("k=" + text));

        if (thrown != null) {
            assertThat(thrown).isInstanceOf(MalformedException.class);
        } else {
            assertThat(canonical(canonical("k=" + text))).isEqualTo(canonical("k=" + text));
        }
    }

    @Test
    void agreesWithTheWorkingGroupsTests() throws IOException {
        List<JsonValue> cases;
        try (Stream<Path> files = Files.list(TestData.shared("evidence/public/structured-field-tests"))) {
            cases = files.filter(file -> file.toString().endsWith(".json") && !file.endsWith("MANIFEST.json"))
                    .flatMap(file -> TestData.json(file).items().stream())
                    .filter(StructuredFieldsTest::fitsADictionary)
                    .toList();
        }
        assertThat(cases).hasSizeGreaterThan(850).allSatisfy(StructuredFieldsTest::check);
    }

    /** An item or a list of one is tried as a member's value, unless that would give its separators a new meaning. */
    private static boolean fitsADictionary(JsonValue test) {
        String raw = joined(test.get("raw"));
        return switch (test.get("header_type").text()) {
            case "item" -> !raw.matches(".*\\t *|a,a");
            case "list" -> !raw.isEmpty() && !raw.contains(",");
            default -> true;
        };
    }

    private static void check(JsonValue test) {
        String name = test.get("name").text();
        boolean dictionary = test.get("header_type").text().equals("dictionary");
        String raw = joined(test.get("raw"));
        String field = dictionary ? raw : "k=" + raw.replaceFirst("^ +", "");
        if (test.find("must_fail").map(JsonValue::bool).orElse(false)) {
            assertThatThrownBy(() -> StructuredFields.parseDictionary(field), "%s", name)
                    .isInstanceOf(MalformedException.class);
            return;
        }
        String actual = dictionary
                ? canonical(field)
                : requireNonNull(StructuredFields.parseDictionary(field).get("k"))
                        .serialize();
        assertThat(actual).as(name).isEqualTo(joined(test.find("canonical").orElse(test.get("raw"))));
    }

    private static String canonical(String dictionary) {
        return StructuredFields.parseDictionary(dictionary).entrySet().stream()
                .map(member -> member.getKey() + ("=" + member.getValue().serialize()).replaceFirst("^=\\?1", ""))
                .collect(Collectors.joining(", "));
    }

    private static String joined(JsonValue lines) {
        return String.join(", ", lines.list(JsonValue::text));
    }
}
