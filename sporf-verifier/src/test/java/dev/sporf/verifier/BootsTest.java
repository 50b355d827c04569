package dev.sporf.verifier;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sporf.internal.machine.measurement.BootLogFile;
import dev.sporf.internal.protocol.boot.BootEvent;
import dev.sporf.internal.protocol.boot.BootLog;
import dev.sporf.internal.protocol.boot.Grub;
import dev.sporf.internal.protocol.wire.Json;
import dev.sporf.testing.TestBoot;
import dev.sporf.verifier.internal.boot.LoggedBoot;
import dev.sporf.verifier.internal.policy.BootBaseline;
import dev.sporf.verifier.internal.policy.PolicyDocument;
import dev.sporf.verifier.internal.policy.PolicyReader;
import dev.sporf.verifier.internal.policy.PolicyWriter;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Both verifiers, on the logs of real hosts. */
class BootsTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "gce-cos101-sev",
                "gce-coreos36",
                "gce-rhel8",
                "gce-ubuntu2104-no-dbx",
                "gce-ubuntu2404-snp",
                "gdc-host",
                "keylime-plain",
                "keylime-secureboot",
                "moklisttrusted"
            })
    void aHostMayChangeGrubsStateButNotWhatItBoots(String host) {
        BootLog log = BootLogFile.toServe(TestBoot.of("public/eventlog-" + host));
        List<BootEvent> events = new ArrayList<>(log.events());
        events.removeIf(event -> event.pcr() == 5 || (event.pcr() == Grub.FILE_PCR && Grub.isHarmless(event)));
        events.add(0, TestBoot.command("set boot_success=1"));
        assertThat(judge(log, log.withEvents(events))).contains("\"sealed\"");

        for (String kind : List.of("kernel_cmdline", "vmlinuz", "Kernel")) {
            List<BootEvent> other = new ArrayList<>(log.events());
            other.stream()
                    .filter(event -> event.description().contains(kind)
                            && (event.pcr() == Grub.FILE_PCR) != kind.equals("kernel_cmdline"))
                    .findFirst()
                    .ifPresent(event -> {
                        other.set(other.indexOf(event), TestBoot.event(event.pcr(), "other", event.description()));
                        assertThat(judge(log, log.withEvents(other))).contains("pcr-not-allowed", "PCR " + event.pcr());
                    });
        }
    }

    @ParameterizedTest
    @CsvSource({
        "plain, sealed",
        "override, kernel's command line",
        "smbios254, pcr-not-allowed",
        "secureboot, Secure Boot is on"
    })
    void aUnifiedImageMustGetWhatItGotAtEnrolment(String boot, String words) {
        BootLog enrolled = TestBoot.of("captured/uki-verity/plain");
        BootLog log = TestBoot.of("captured/uki-verity/" + boot);

        assertThat(judge(enrolled, log)).contains(words);
    }

    @Test
    void bothVerifiersNameTheSameEvents() {
        String policy = Vectors.text("boots/policy.json");
        Json.parse(Vectors.text("boots/expected.json")).fields().forEach((name, outcome) -> {
            if (outcome.text().equals("pcr-not-allowed")) {
                SporfJs.assertAgreesInDetail(Vectors.text("boots/receipts/" + name + ".json"), policy);
            }
        });
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "\"version\": 2 | \"version\": 1 | version",
                "\"pcr\": 4 | \"pcr\": 5 | expected one of",
                "\"secureBoot\" | \"secure\" | unknown field",
                "\"vmlinuz-6.2\" | \"vmlinuz-6.1\" | another boot"
            })
    void aFaultyBootIsRefusedWithItsPolicy(String good, String bad, String words) {
        String policy = Vectors.text("boots/policy.json").replace(good, bad);

        assertThatThrownBy(() -> Policy.parse(policy)).hasMessageContaining(words);
        SporfJs.assertAgrees(Vectors.text("boots/receipts/enrolled.json"), policy);
    }

    @Test
    void aReceiptKeepsTheBootLog() throws VerificationException {
        Verifier verifier = Verifier.of(Policy.parse(Vectors.text("boots/policy.json")));
        Receipt written = verifier.verify(Receipt.parse(Vectors.text("boots/receipts/enrolled.json")))
                .receipt();

        assertThat(verifier.verify(written).state()).isEqualTo(State.SEALED);
    }

    private static String judge(BootLog enrolled, BootLog now) {
        ReceiptBuilder receipt = new ReceiptBuilder();
        BootVectorWriter.boot(receipt.site.web, now);
        PolicyDocument policy = PolicyReader.read(receipt.site.policyJson());
        BootBaseline boots = new BootBaseline(List.of(LoggedBoot.of(enrolled)), true);
        policy = policy.withBaseline(
                "shop", policy.baselines().get("shop").withPcrs(Map.of()).withBoot(boots));
        return SporfJs.assertAgreesInDetail(
                receipt.build(), new String(PolicyWriter.write(policy), StandardCharsets.UTF_8));
    }
}
