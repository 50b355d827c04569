package dev.sporf.verifier;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sporf.internal.protocol.log.LogEntry;
import dev.sporf.internal.protocol.log.LogReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.PropertyDefaults;
import net.jqwik.api.ShrinkingMode;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** sporf.js and the Java verifier give one verdict on every input. {@link ReceiptBuilder} adds each step's receipts. */
@PropertyDefaults(tries = 300, shrinking = ShrinkingMode.OFF)
@Tag("slow")
@net.jqwik.api.Tag("slow")
class AgreementTest {
    private static final String POLICY = read(Vectors.DIRECTORY.resolve("policy.json"));
    private static final String RECEIPT = read(Vectors.receipt("post-with-location"));

    private static final Pattern VALUE = Pattern.compile("(?<=\\s)(?:\"(?:[^\"\\\\]++|\\\\.)*+\"|[0-9]+|false)");
    private static final List<String> VALUES = words("""
            null true 0 -0 1 1.0 01 1e3 1000000001 9007199254740992 9007199254740993 "" "AAAA" "AB==" "AAA" [] {} [1,]
            "__proto__" "\\ud800" "\\x" "version" "web" "time" "tpm" "HTTPS://Shop.Example:443/" "https://a:0" "md5:00"
            """);
    private static final List<String> CHARACTERS =
            List.of("09afAZ \t\n\"\\();:=,.?@%/[]{}-*\u00a0\u00e9\u0100\u2003".split("", -1));
    private static final List<String> BARE_ITEMS = words("""
            1 -0 007 1. 1.0 1.00 -0.0 1.500 1.2345 999999999999999 1000000000000000 1234567890123.1 - ?0 ?1 ?2 @-0 @1.5
            "a\\"b" "a\\b" "a t*k:/ :AB==: :AB: :AB=: :A: :: %"a%c3%a9%41%22" %"%ff" %"%C3%A9" %"%ef%bb%bf" %a (
            """);

    static Set<String> vectors() {
        return Vectors.expected().keySet();
    }

    static Stream<String> extraFields() {
        return Stream.of(
                "\"version\": 1",
                "\"\\u0076ersion\": 1",
                "\"__proto__\": {\"seal\": 1}",
                "\"a\": " + "[".repeat(32) + "]".repeat(32),
                "\"a\": " + "[".repeat(33) + "]".repeat(33),
                "\"a\": -" + "1".repeat(1000),
                "\"a\": " + "1".repeat(1001),
                "\"a\": 1." + "1".repeat(1001),
                "\"" + "a".repeat(50_000) + "\": 1",
                "\"" + "a".repeat(50_001) + "\": 1");
    }

    static List<String> bareItems() {
        return BARE_ITEMS;
    }

    @ParameterizedTest
    @MethodSource("vectors")
    void onAVector(String name) {
        assertThat(SporfJs.assertAgrees(read(Vectors.receipt(name)), POLICY))
                .contains("\"" + Vectors.expected().get(name) + "\"");
    }

    @ParameterizedTest(name = "{index}")
    @MethodSource("extraFields")
    void onTheLimitsOfJson(String field) {
        SporfJs.assertAgrees("{" + field + "," + RECEIPT.substring(1), POLICY);
    }

    // It passes only where the signed spelling is the canonical one, so both must find the same.
    @ParameterizedTest
    @MethodSource("bareItems")
    void onTheCanonicalFormOfAParameter(String item) {
        ReceiptBuilder receipt = new ReceiptBuilder();
        receipt.draft.parameters += ";x=" + item;
        SporfJs.assertAgrees(receipt.build(), receipt.site.policyJson());
    }

    @Property(seed = "9421")
    void onAChangedCharacter(@ForAll long seed) {
        SporfJs.assertAgrees(changeCharacter(RECEIPT, new Random(seed)), POLICY);
    }

    @Property(seed = "9651", tries = 600)
    void onAChangedFieldOrUrl(@ForAll long seed) {
        int end = RECEIPT.indexOf("\"keyProof\"");
        SporfJs.assertAgrees(
                changeCharacter(RECEIPT.substring(0, end), new Random(seed)) + RECEIPT.substring(end), POLICY);
    }

    @Property(seed = "9162")
    void onAReplacedValue(@ForAll long seed) {
        SporfJs.assertAgrees(replaceValue(RECEIPT, new Random(seed)), POLICY);
    }

    @Property(seed = "5280", tries = 600)
    void onAChangedPolicy(@ForAll long seed) {
        Random random = new Random(seed);
        SporfJs.assertAgrees(
                RECEIPT, random.nextBoolean() ? changeCharacter(POLICY, random) : replaceValue(POLICY, random));
    }

    @Property(seed = "10", tries = 100)
    void onAChangedLog(@ForAll long seed) {
        Random random = new Random(seed);
        ReceiptBuilder receipt = new ReceiptBuilder();
        byte[] log = Host.encode(receipt.site.web.ima);
        log[random.nextInt(log.length)] = (byte) (random.nextBoolean() ? 0 : random.nextInt());
        receipt.supplyIma(log);
        SporfJs.assertAgrees(receipt.build(), receipt.site.policyJson());
    }

    @Property(seed = "42", tries = 150)
    void onAnExclude(@ForAll long seed) {
        Random random = new Random(seed);
        ReceiptBuilder receipt = new ReceiptBuilder();
        receipt.site.imaBaseline.put("excludes", List.of(join(List.of("a", "/", "*", "**", "."), 3, random)));
        receipt.site.web.ima.add(Host.entry(join(List.of("a", "/", ".."), 3, random)));
        SporfJs.assertAgrees(receipt.build(), receipt.site.policyJson());
    }

    @Property(seed = "3629", tries = 150)
    void onANameThatIsNotUtf8(@ForAll long seed) {
        Random random = new Random(seed);
        List<Integer> awkward = List.of(0x41, 0x80, 0x9f, 0xa0, 0xbf, 0xc0, 0xc3, 0xe0, 0xed, 0xed, 0xf0, 0xf4, 0xff);
        String placeholder = "name";
        byte[] bytes = Host.entry(placeholder).bytes();
        for (int i = 0; i < placeholder.getBytes(UTF_8).length; i++) {
            bytes[bytes.length - 2 - i] = pick(awkward, random).byteValue();
        }
        LogEntry entry = new LogReader(bytes).next();
        ReceiptBuilder receipt = new ReceiptBuilder();
        receipt.site.web.ima.set(0, entry);
        receipt.site.imaBaseline.put("digests", Map.of(entry.name(), List.of(entry.digest())));

        assertThat(SporfJs.assertAgrees(receipt.build(), receipt.site.policyJson()))
                .contains("sealed");
    }

    private static String changeCharacter(String text, Random random) {
        int at = random.nextInt(text.length());
        return text.substring(0, at) + pick(CHARACTERS, random) + text.substring(at + random.nextInt(2));
    }

    private static String replaceValue(String text, Random random) {
        MatchResult value = pick(VALUE.matcher(text).results().toList(), random);
        return text.substring(0, value.start()) + pick(VALUES, random) + text.substring(value.end());
    }

    private static String join(List<String> pieces, int most, Random random) {
        return Stream.generate(() -> pick(pieces, random))
                .limit(1L + random.nextInt(most))
                .collect(Collectors.joining());
    }

    private static <T> T pick(List<T> choices, Random random) {
        return choices.get(random.nextInt(choices.size()));
    }

    private static List<String> words(String text) {
        return List.of(text.strip().split("\\s+", -1));
    }

    private static String read(Path file) {
        try {
            return Files.readString(file);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
