package dev.sporf.verifier.internal.listing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.verifier.internal.policy.Exclude;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ListingPropertiesTest {
    private static final String HEX = "ab".repeat(32);
    private static final List<String> SAMPLES = List.of(
            HEX + " *a\n\\" + HEX + "  /b\\n\nSHA256 (c) = " + HEX + "\n",
            "{\"digests\": {\"/a\": [\"" + HEX + "\"]}, \"excludes\": [\"/t/.*\"], \"ima\": {\"dm_policy\": null}}",
            "{\"payloadType\": \"application/vnd.keylime+json\", \"payload\": \"eyJkaWdlc3RzIjp7fX0=\"}");

    @Property(seed = "1", tries = 300)
    void anEscapedNameComesBack(@ForAll("oddNames") String middle, @ForAll boolean tagged) {
        String name = "/a" + middle + "z";
        String escaped = name.replace("\\", "\\\\").replace("\n", "\\n").replace("\r", "\\r");
        String line = tagged ? "\\SHA256 (" + escaped + ") = " + HEX : "\\" + HEX + "  " + escaped;
        assertThat(ImporterTest.read(line).digests()).containsOnlyKeys(name.replace(' ', '_'));
    }

    @Property(seed = "2")
    void aDamagedListIsRefusedOrGivesSoundDigests(
            @ForAll @IntRange(max = 2) int sample, @ForAll @IntRange(max = 300) int at, @ForAll byte value) {
        byte[] saved = SAMPLES.get(sample).getBytes(UTF_8);
        saved[at % saved.length] = value;
        try {
            assertThat(ImporterTest.read(saved, false).digests().values())
                    .allMatch(digests -> digests.stream().allMatch(digest -> digest.matches("sha256:[0-9a-f]{64}")));
        } catch (MalformedException e) {
            assertThat(e.getMessage()).isNotBlank().doesNotContain("\u001b");
        }
    }

    @Property(seed = "3", tries = 300)
    void anEncodedNameIsPlainAndComesBack(@ForAll("oddNames") String name) {
        String encoded = NameEncoding.encode(name);
        assertThat(encoded).matches("(?!-)[\\w%./-]*");
        assertThat(NameEncoding.decode(encoded)).isEqualTo(name);
    }

    @Property(seed = "4")
    void aGlobMatchesWhatItsExpressionDid(@ForAll("expressions") String regex, @ForAll("paths") List<String> names) {
        RegexExclude.translate(regex).ifPresent(glob -> {
            Pattern pattern = Pattern.compile(regex);
            for (String name : names) {
                assertThat(glob.matches(name))
                        .as("%s as %s on %s", regex, glob, name)
                        .isEqualTo(pattern.matcher(name).lookingAt());
            }
        });
    }

    @ParameterizedTest
    @CsvSource({
        "/var/log/.*, /var/log/**",
        "^/tmp, /tmp**",
        "/a/[^/]*\\.log$, /a/*.log",
        "/a[^/]*[^/]*$, /a*",
        "/a.log,",
        "/tmp/*,",
        "/a\\*,",
        "/a\\d,",
        "/a|/b,"
    })
    void translatesOnlyWhatIsExact(String regex, String glob) {
        assertThat(RegexExclude.translate(regex).map(Exclude::pattern)).isEqualTo(Optional.ofNullable(glob));
    }

    @Provide
    Arbitrary<String> oddNames() {
        return Arbitraries.strings().withChars("n r\\\n\r\t*()=#%+-'é\u2028").ofMaxLength(12);
    }

    @Provide
    Arbitrary<String> expressions() {
        return Arbitraries.of("a", "/", "\\.", ".*", "[^/]*", ".*", "[^/]*", "$", "^", ".", "?", "*", "|")
                .list()
                .ofMaxSize(5)
                .map(tokens -> String.join("", tokens));
    }

    @Provide
    Arbitrary<List<String>> paths() {
        return Arbitraries.strings()
                .withChars("a/.")
                .ofMaxLength(5)
                .filter(name -> !name.contains(".."))
                .list()
                .ofSize(20);
    }
}
