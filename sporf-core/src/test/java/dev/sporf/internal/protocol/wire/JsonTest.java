package dev.sporf.internal.protocol.wire;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sporf.internal.protocol.http.PercentEncoding;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JsonTest {
    @Property(seed = "8259")
    void readsWhatItWrites(@ForAll byte[] bytes, @ForAll @IntRange int number) {
        String text = new String(bytes, UTF_8);
        JsonObject written =
                new JsonObject().put("text", text).put("list", List.of(number)).put("bytes", Bytes.of(bytes));

        for (byte[] document : List.of(Json.write(written), Json.writeIndented(written))) {
            JsonValue read = Json.parse(document);
            assertThat(read.get("text").text()).isEqualTo(text);
            assertThat(read.get("list").list(JsonValue::number)).containsExactly((long) number);
            assertThat(read.get("bytes").base64().toArray()).isEqualTo(bytes);
        }
    }

    @Property(seed = "8259")
    void aTruncatedDocumentIsMalformed(@ForAll @IntRange(max = 37) int length) {
        String whole = "{\"a\": [1, {\"b\": \"c\\n\"}, true], \"d\": 2}";

        assertThatThrownBy(() -> Json.parse(whole.substring(0, length))).isInstanceOf(MalformedException.class);
    }

    @ParameterizedTest
    @ValueSource(strings = {"-1", "1.0", "1e3", "9007199254740993", "99999999999999999999", "\"1\"", "null", "true"})
    void aNumberIsWholeAndExactInJavaScript(String number) {
        assertThatThrownBy(
                        () -> Json.parse("{\"a\": [\n" + number + "]}").get("a").list(JsonValue::number))
                .isInstanceOf(MalformedException.class)
                .hasMessageStartingWith("a[0] (line 2): expected a");
    }

    @ParameterizedTest
    @ValueSource(strings = {"{\"a\": 1, \"a\": 1}", "{} {}", "{'a': 1}", "[1,]"})
    void refusesWhatReadersCouldDisagreeOn(String document) {
        assertThatThrownBy(() -> Json.parse(document)).isInstanceOf(MalformedException.class);
    }

    @ParameterizedTest
    @ValueSource(strings = {"QQ", "QQ=", "-_8=", "QQ==\n", "Q Q="})
    void base64IsPaddedAndStandard(String text) {
        assertThatThrownBy(() -> Text.parseBase64(text)).isInstanceOf(MalformedException.class);
    }

    @Test
    void hexIsLowerCaseAndOfExactLength() {
        assertThat(Hash.parse("ab".repeat(32)).bytes()).hasSize(32).containsOnly(0xab);
        assertThatThrownBy(() -> Hash.parse("AB".repeat(32))).isInstanceOf(MalformedException.class);
        assertThatThrownBy(() -> Hash.parse("ab".repeat(33))).isInstanceOf(MalformedException.class);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"{\"a\": 1,} | comma after the last item?", "/* a */ {} | no comments", "NaN | token 'NaN'"})
    void aSlipIsExplainedInAUsersWords(String document, String ending) {
        assertThatThrownBy(() -> Json.parse(document)).hasMessageEndingWith(ending);
    }

    @Test
    void refusesDeepNesting() {
        assertThatThrownBy(() -> Json.parse("[".repeat(40) + "]".repeat(40))).hasMessageContaining("nested too deeply");
    }

    @Test
    void aStrangersTextCannotDriveATerminal() {
        assertThat(Text.printable("a\u001b[2J\n" + "x".repeat(1000)))
                .startsWith("a\\u001b[2J\\u000a")
                .hasSizeLessThan(400);
    }

    @Property(seed = "3986")
    void percentEncodingRoundTrips(@ForAll byte[] bytes) {
        String text = new String(bytes, UTF_8);

        assertThat(PercentEncoding.encode(text)).matches("[A-Za-z0-9%._~-]*");
        assertThat(PercentEncoding.decode(PercentEncoding.encode(text))).isEqualTo(text);
    }
}
