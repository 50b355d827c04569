package dev.sporf.verifier;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.verifier.internal.message.AttestUrl;
import dev.sporf.verifier.internal.message.Target;
import java.net.URI;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Tag;

/** However a receipt is damaged, verification ends in a verdict, and what passes is what was signed. */
@Tag("slow")
@net.jqwik.api.Tag("slow")
class MutationTest {
    private static final Verifier VERIFIER = Verifier.of(Vectors.policy());
    private static final String RECEIPT = Vectors.text("receipts/post-with-location.json");
    private static final List<String> VALUES = List.of(
            "null", "true", "0", "-1", "1e3", "9007199254740992", "9007199254740993", "\"\"", "\"AAAA\"", "[]", "{}");
    private static final Pattern VALUE = Pattern.compile("(?<=: )(\"(?:[^\"\\\\]++|\\\\.)*+\"|[0-9]+)");

    @Property(seed = "9421", tries = 400)
    void aChangedCharacter(@ForAll long seed) {
        Random random = new Random(seed);
        SignedContent.assertSignedIfItPasses(mutate(RECEIPT, random));
    }

    @Property(seed = "9162", tries = 400)
    void aReplacedValue(@ForAll long seed) {
        Random random = new Random(seed);
        var values = VALUE.matcher(RECEIPT).results().toList();
        var value = values.get(random.nextInt(values.size()));
        String replacement = VALUES.get(random.nextInt(VALUES.size()));
        SignedContent.assertSignedIfItPasses(
                RECEIPT.substring(0, value.start()) + replacement + RECEIPT.substring(value.end()));
    }

    @Property(seed = "9651", tries = 600)
    void aChangedFieldOrUrl(@ForAll long seed) {
        Random random = new Random(seed);
        int end = RECEIPT.indexOf("\"keyProof\"");
        SignedContent.assertSignedIfItPasses(mutate(RECEIPT.substring(0, end), random) + RECEIPT.substring(end));
    }

    @Property(seed = "7")
    void aCutReceiptIsMalformed(@ForAll long seed) {
        String cut = RECEIPT.substring(0, new Random(seed).nextInt(RECEIPT.lastIndexOf('}')));
        assertThat(Vectors.judge(VERIFIER, cut)).isEqualTo("malformed");
    }

    @Property(seed = "3986", tries = 2000)
    void anAttestUrlParsesOrIsMalformed(@ForAll long seed) {
        Random random = new Random(seed);
        String prefix = List.of("", "app", "..", "//shop.example", "https://shop.example/app")
                .get(random.nextInt(5));
        String field = mutate(mutate(prefix + "/sporf/v1/seals/" + "a".repeat(32) + "?leaf=3", random), random);
        try {
            URI base = AttestUrl.parse(field, Target.parse("https://shop.example/a/b"))
                    .base()
                    .toUri();
            assertThat(base.toString()).startsWith("http").endsWith("/sporf/v1/");
        } catch (MalformedException e) {
            assertThat(e).hasMessageContaining("expected");
        }
    }

    private static String mutate(String text, Random random) {
        String alphabet = "09afAZ \"\\();:=,?@%/[]-\u00e9\u0100";
        int at = random.nextInt(text.length());
        String inserted =
                random.nextInt(4) == 0 ? "" : String.valueOf(alphabet.charAt(random.nextInt(alphabet.length())));
        return text.substring(0, at) + inserted + text.substring(at + random.nextInt(2));
    }
}
