package dev.sporf.verifier.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.JsonValue;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.testing.TestData;
import dev.sporf.verifier.internal.confidential.HclReport;
import dev.sporf.verifier.internal.enrolment.Authorities;
import dev.sporf.verifier.internal.enrolment.ConfidentialVmCheck;
import dev.sporf.verifier.internal.enrolment.TpmCheckException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.FieldSource;

/** Reports that real confidential VMs made, judged at a time when their certificates hold. */
class AzureReportsTest {
    static final List<String> CASES = List.of("genoa", "milan-a", "milan-b");

    private static final Instant VALID = Instant.parse("2026-01-01T00:00:00Z");

    @ParameterizedTest
    @FieldSource("CASES")
    void eachIsAcceptedAndReadAsItsManifestSays(String name) {
        JsonValue expected = TestData.json(file(name, "MANIFEST.json")).get("expected");
        JsonValue snp = expected.get("snp");

        JsonValue result = check(name, Map.of()).exits(0).json();

        assertThat(result.get("verdict").text()).isEqualTo("verified");
        Map.of("chipId", "chip_id", "measurement", "measurement", "paravisor", "id_key_digest")
                .forEach((ours, theirs) -> assertThat(result.get(ours).text())
                        .isEqualTo(snp.get(theirs).text()));
        snp.get("reported_tcb")
                .fields()
                .forEach((part, level) ->
                        assertThat(result.get("tcb").get(part).number()).isEqualTo(level.number()));
        assertThat(result.get("vmId").text())
                .isEqualTo(expected.get("hcl")
                        .get("vm_configuration")
                        .get("vmUniqueId")
                        .text());
    }

    @Tag("slow")
    @ParameterizedTest
    @FieldSource("CASES")
    void noSignedByteCanChange(String name) throws Exception {
        ConfidentialVmCheck check = new ConfidentialVmOptions()
                .check(
                        new Authorities(Inputs.certificates("--ca", List.of(file(name, "ask.pem"))), List.of(), VALID),
                        Inputs.certificates("--cert", List.of(file(name, "vcek.pem"))));
        byte[] report = Files.readAllBytes(file(name, "hcl-report.bin"));
        check.check(HclReport.parse(Bytes.of(report)));

        for (int at = 32; at < 1216; at++) {
            Bytes changed = Bytes.of(flipped(report, at));
            assertThatThrownBy(() -> check.check(HclReport.parse(changed)), "byte %d", at)
                    .isInstanceOfAny(TpmCheckException.class, MalformedException.class);
        }
    }

    @ParameterizedTest
    @FieldSource("CASES")
    void noBoundByteCanChange(String name, @TempDir Path directory) throws IOException {
        byte[] report = Files.readAllBytes(file(name, "hcl-report.bin"));
        JsonValue hcl =
                TestData.json(file(name, "MANIFEST.json")).get("expected").get("hcl");
        int end = 1236 + (int) hcl.get("claims_length").number();

        for (int at = 1236; at < end; at++) {
            assertThat(HclReport.parse(Bytes.of(flipped(report, at))).boundClaims())
                    .isEmpty();
        }
        Path changed = Files.write(directory.resolve("report"), flipped(report, end - 10));
        assertRejected(check(name, Map.of("report", changed)), "not those that the chip signed");
    }

    @ParameterizedTest
    @CsvSource({
        "genoa,   --ak,    milan-a, ak.pem,   another attestation key",
        "milan-a, --ak,    milan-b, ak.pem,   another attestation key",
        "milan-b, --ak,    genoa,   ak.pem,   another attestation key",
        "milan-a, --cert,  milan-b, vcek.pem, needs the VCEK of the chip 66a5a7b4",
        "milan-a, --cert,  milan-a, ask.pem,  not from a VCEK",
        "milan-a, --chain, genoa,   ask.pem,  no --ca is that issuer",
        "milan-a, --ca,    genoa,   ark.pem,  no --ca is that issuer",
    })
    void anotherKeyIsRejected(String name, String flag, String other, String file, String why) {
        assertRejected(check(name, Map.of(flag, file(other, file))), why);
    }

    @Test
    void aVcekCountsOnlyWhileItIsValid() {
        assertRejected(check("genoa", Map.of("--at", "2025-01-01T00:00:00Z")), "NotBefore");
        assertRejected(check("genoa", Map.of("--at", "2033-01-01T00:00:00+01:00")), "NotAfter");
        assertThat(check("genoa", Map.of("--at", "today")).exits(2).err()).contains("--at takes");
    }

    @Test
    void aMinimumTcbIsHeldToTheRealLevels() {
        check("milan-a", Map.of("--min-tcb", "bootloader=4,tee=0,snp=24,microcode=219"))
                .exits(0);
        assertRejected(check("genoa", Map.of("--min-tcb", "snp=24")), "below --min-tcb snp=24");
    }

    private static void assertRejected(Run run, String why) {
        JsonValue result = run.exits(1).json();
        assertThat(result.get("reason").text()).isEqualTo("bad-report");
        assertThat(result.get("detail").text()).contains(why);
    }

    private static Run check(String name, Map<String, Object> changes) {
        Map<String, Object> options = new LinkedHashMap<>(Map.of(
                "--ak", file(name, "ak.pem"),
                "--cert", file(name, "vcek.pem"),
                "--chain", file(name, "ask.pem"),
                "--ca", file(name, "ark.pem"),
                "--at", VALID));
        options.putAll(changes);
        options.remove("report");
        Object report = changes.getOrDefault("report", file(name, "hcl-report.bin"));
        return Run.of("confidential-vm", report, "--json", options.entrySet().toArray());
    }

    private static byte[] flipped(byte[] bytes, int at) {
        byte[] changed = bytes.clone();
        changed[at] ^= (byte) (1 << (at % 8));
        return changed;
    }

    private static Path file(String name, String file) {
        return TestData.shared("hosts/public/azure-snp-" + name).resolve(file);
    }
}
