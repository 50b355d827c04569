package dev.sporf.verifier.internal.confidential;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.verifier.internal.confidential.Tcb.Part;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPairGenerator;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Whatever the bytes, a parser gives a value or a {@link MalformedException}. */
class HclReportPropertiesTest {
    private static final int ROUNDS = 5000;

    private static String claims;
    private static byte[] report;

    private final Random random = new Random(1184);

    @BeforeAll
    static void sign(@TempDir Path directory) throws GeneralSecurityException {
        KeyPairGenerator rsa = KeyPairGenerator.getInstance("RSA");
        rsa.initialize(1024);
        Bytes key = Bytes.of(rsa.generateKeyPair().getPublic().getEncoded());
        claims = ChipMaker.claims(key, key);
        report = new ChipMaker(directory).report(claims, snp -> {});
    }

    @Test
    void everyTruncationIsMalformed() {
        for (int length = 0; length < report.length; length++) {
            Bytes cut = Bytes.of(Arrays.copyOf(report, length));
            assertThatThrownBy(() -> HclReport.parse(cut)).isInstanceOf(MalformedException.class);
        }
    }

    @Test
    void aDamagedReportGivesTheSameClaimsOrNone() {
        VmClaims original = VmClaims.parse(claims.getBytes(UTF_8));
        assertSomeAreRefused(report, damaged -> {
            HclReport parsed = HclReport.parse(Bytes.of(damaged));
            assertThat(parsed.hardware().tcb().levels()).containsKey(Part.SNP);
            parsed.boundClaims().ifPresent(bound -> assertThat(bound).isEqualTo(original));
        });
    }

    @Test
    void damagedClaimsAreReadOrMalformed() {
        assertSomeAreRefused(claims.getBytes(UTF_8), VmClaims::parse);
    }

    @Test
    void damagedLevelsAreReadOrMalformed() {
        assertSomeAreRefused("tee=0,snp=24".getBytes(UTF_8), text -> Tcb.parse(new String(text, UTF_8)));
    }

    @Test
    void levelsAreReadAsTheyAreWritten() {
        List<Part> parts = List.of(Part.values());
        for (int round = 0; round < ROUNDS; round++) {
            Map<Part, Integer> levels = new EnumMap<>(Part.class);
            random.ints(3, 0, parts.size()).forEach(i -> levels.put(parts.get(i), random.nextInt(256)));
            assertThat(Tcb.parse(new Tcb(levels).toString()).levels()).isEqualTo(levels);
        }
    }

    private void assertSomeAreRefused(byte[] good, Consumer<byte[]> parser) {
        int refused = 0;
        for (int round = 0; round < ROUNDS; round++) {
            byte[] damaged = good.clone();
            random.ints(1 + random.nextInt(3), 0, good.length).forEach(at -> damaged[at] = (byte) random.nextInt());
            try {
                parser.accept(damaged);
            } catch (MalformedException e) {
                refused++;
            }
        }
        assertThat(refused).isBetween(1, ROUNDS - 1);
    }
}
