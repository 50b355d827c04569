package dev.sporf.verifier.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.Sha256;
import dev.sporf.verifier.internal.confidential.ChipMaker;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPairGenerator;
import java.util.Arrays;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Reports that are well signed under a test authority, and each wrong in one way. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class ConfidentialVmCommandTest {
    private Path directory;
    private ChipMaker maker;
    private Bytes endorsementKey;
    private String claims;
    private Path key;
    private Path root;
    private Path vcek;

    @BeforeAll
    void certify(@TempDir Path shared) throws Exception {
        directory = shared;
        maker = new ChipMaker(shared);
        root = maker.root();
        vcek = maker.vcek();
        Bytes attestationKey = rsaKey();
        endorsementKey = rsaKey();
        claims = ChipMaker.claims(attestationKey, endorsementKey);
        key = Files.writeString(shared.resolve("ak.pem"), attestationKey.base64());
    }

    @Test
    void aGoodReportIsDescribed() throws Exception {
        assertThat(check(signed(snp -> {})).exits(0).out())
                .startsWith("verified")
                .contains("bootloader=4,tee=1,snp=24,microcode=219")
                .contains("endorsement key  " + Sha256.of(endorsementKey.toArray()));
    }

    @ParameterizedTest
    @CsvSource({
        "0x00,  1,    has version 1",
        "0x00,  6,    has version 6",
        "0x0A,  0x0B, allows debugging",
        "0x0A,  0x07, allows a migration agent",
        "0x30,  2,    is for VMPL 2",
        "0x33,  0x80, is for VMPL 2147483648",
        "0x34,  2,    not signed with ECDSA P-384",
        "0x48,  4,    signed by a VLEK",
        "0x8F,  1,    not those that the chip signed",
        "0x10F, 0,    paravisor is not a pinned one",
        "0x180, 5,    another TCB",
        "0x181, 2,    another TCB",
        "0x186, 25,   another TCB",
        "0x187, 220,  another TCB",
        "0x188, 0x1B, unknown CPU family",
        "0x1DF, 0,    another chip",
    })
    void aSignedFieldIsJudged(int offset, int value, String why) throws Exception {
        assertThat(check(signed(snp -> snp.put(offset, (byte) value))).exits(1).err())
                .contains(why);
    }

    @ParameterizedTest
    @CsvSource({
        "0,    0,    does not start with HCLA",
        "36,   1,    not from a VCEK",
        "752,  1,    not padded with zeros",
        "1215, 1,    not padded with zeros",
        "1220, 2,    not of version 1",
        "1224, 4,    Intel TDX",
        "1224, 1,    only AMD SEV-SNP",
        "1228, 2,    hashed with SHA-256",
        "1235, 0x80, cut short",
        "1236, 32,   not those that the chip signed",
    })
    void aByteThatIsChangedAfterwardsIsFound(int offset, int value, String why) throws Exception {
        byte[] report = signed(snp -> {});
        report[offset] = (byte) value;
        assertThat(check(report).exits(1).err()).contains(why);
    }

    @Test
    void theVcekMustBeTheAuthoritys() throws Exception {
        ChipMaker namesake = new ChipMaker(directory);
        assertThat(checkUnder(namesake.vcek(), namesake.report(claims, snp -> {}))
                        .exits(1)
                        .err())
                .contains("the VCEK does not hold under the --ca");
    }

    @Test
    void theVcekMustStateEveryLevel() throws Exception {
        Path partial = maker.vcek(ChipMaker.chipId(64), Map.of("3.1", 4, "3.2", 1, "3.8", 219));
        assertThat(checkUnder(partial, signed(snp -> {})).exits(1).err()).contains("another TCB");
    }

    @ParameterizedTest
    @CsvSource({"bootloader=5", "tee=2", "snp=25", "microcode=220", "fmc=0", "'bootloader=3,microcode=220'"})
    void eachPartMustMeetTheMinimum(String minimum) throws Exception {
        byte[] report = signed(snp -> snp.putLong(0x1F0, -1));
        assertThat(check(report, "--min-tcb", minimum).exits(1).err()).contains("the TCB is", "below --min-tcb");
        check(report, "--min-tcb", "Bootloader=3, tee=1, SNP = 24").exits(0);
    }

    @Test
    void aVmThatStartedBelowTheMinimumIsRejected() throws Exception {
        byte[] report = signed(snp -> snp.put(0x1F6, (byte) 23));
        check(report).exits(0);
        assertThat(check(report, "--min-tcb", "snp=24").exits(1).err()).contains("was launched under");
    }

    @Test
    void turinHasItsOwnLayout() throws Exception {
        Path turin = maker.vcek(ChipMaker.chipId(8), Map.of("3.9", 1, "3.1", 2, "3.2", 3, "3.3", 4, "3.8", 81));
        byte[] report = signed(snp -> snp.putInt(0, 5)
                .put(0x180, new byte[] {1, 2, 3, 4, 0, 0, 0, 81, 0x1A})
                .put(0x1A8, new byte[56]));
        assertThat(checkUnder(turin, report).exits(0).out()).contains("fmc=1,bootloader=2,tee=3,snp=4,microcode=81");
    }

    @Test
    void aPinReplacesAzures() throws Exception {
        byte[] other = signed(snp -> snp.put(0xE0, ChipMaker.chipId(48)));
        check(other, "--paravisor", "C1".repeat(48)).exits(0);
        check(signed(snp -> {}), "--paravisor", "c1".repeat(48)).exits(1);
    }

    @Test
    void theClaimsMustNameTheKeyAsTheOneAttestationKey() throws Exception {
        Map<String, String> wrong = Map.of(
                claims.replace("AkPub", "_").replace("EkPub", "AkPub").replace("HCL_", "HCLEkPub"),
                "another attestation key",
                claims.replace("EkPub", "AkPub"),
                "expected one key HCLAkPub, but there are 2",
                claims.replace("AQAB", "?"),
                "HCLAkPub is not an RSA key");
        for (Map.Entry<String, String> each : wrong.entrySet()) {
            assertThat(check(maker.report(each.getKey(), snp -> {})).exits(1).err())
                    .contains(each.getValue());
        }
    }

    @ParameterizedTest
    @CsvSource({
        "--min-tcb,   24,            as in snp=24",
        "--min-tcb,   snp=256,       up to 255",
        "--min-tcb,   ucode=1,       microcode",
        "--min-tcb,   'snp=2,snp=1', twice",
        "--paravisor, 942f,          96 hex digits",
        "--paravisor, 00,            pins nothing",
        "--chain,     absent.pem,    cannot read --chain",
    })
    void wrongUsageNamesTheFlag(String flag, String value, String why) throws Exception {
        assertThat(check(signed(snp -> {}), flag, value).exits(2).err()).contains(flag, why);
    }

    @Test
    void aFileThatIsFarTooLargeIsNotRead() throws Exception {
        assertThat(check(Arrays.copyOf(signed(snp -> {}), 1 << 17)).exits(2).err())
                .contains("cannot read the report");
    }

    private byte[] signed(Consumer<ByteBuffer> change) throws GeneralSecurityException {
        return maker.report(claims, change);
    }

    private Run check(byte[] report, Object... options) throws IOException {
        return checkUnder(vcek, report, options);
    }

    private Run checkUnder(Path certificate, byte[] report, Object... options) throws IOException {
        Path file = Files.write(directory.resolve("report"), report);
        return Run.of("confidential-vm", file, "--ak", key, "--cert", certificate, "--ca", root, options);
    }

    private static Bytes rsaKey() throws GeneralSecurityException {
        KeyPairGenerator rsa = KeyPairGenerator.getInstance("RSA");
        rsa.initialize(2048);
        return Bytes.of(rsa.generateKeyPair().getPublic().getEncoded());
    }
}
