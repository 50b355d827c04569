package dev.sporf.internal.key;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The native library's SHA-256 and HMAC, through {@code src/test/c/hash_check.c}. */
class HashTest {
    /** The two-block example of FIPS 180, which begins with its one-block example. */
    private static final String EXAMPLE = "abcdbcdecdefdefgefghfghighijhijkijkljklmklmnlmnomnopnopq";

    @ParameterizedTest
    @EnumSource(names = {"HOST", "AARCH64"})
    void givesTheKnownAnswersAndAgreesWithTheJdkAtEveryLength(Target target, @TempDir Path directory) throws Exception {
        StringBuilder text = new StringBuilder(EXAMPLE);
        new Random(1).ints(250, '!', '~').forEach(text::appendCodePoint);

        List<String> lines = target.run(target.compile(directory, "hash_check"), text.toString());

        assertThat(lines.get(3)).startsWith("ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
        assertThat(lines.get(56)).startsWith("248d6a61d20638b8e5c026930c3e6039a33ce45964ff2167f6ecedd419db06c1");
        List<String> expected = byTheJdk(text.toString().getBytes(US_ASCII));
        assertThat(lines.subList(0, expected.size())).isEqualTo(expected);
        assertThat(lines.subList(expected.size(), lines.size())).isEqualTo(expected);
    }

    private static List<String> byTheJdk(byte[] text) throws Exception {
        MessageDigest sha256 = MessageDigest.getInstance("SHA-256");
        Mac hmac = Mac.getInstance("HmacSHA256");
        hmac.init(new SecretKeySpec(text, 0, 32, "HmacSHA256"));
        List<String> lines = new ArrayList<>();
        for (int length = 0; length <= text.length; length++) {
            byte[] prefix = Arrays.copyOf(text, length);
            lines.add(HexFormat.of().formatHex(sha256.digest(prefix)) + " "
                    + HexFormat.of().formatHex(hmac.doFinal(prefix)));
        }
        return lines;
    }
}
