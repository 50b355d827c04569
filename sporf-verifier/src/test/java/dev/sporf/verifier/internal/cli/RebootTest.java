package dev.sporf.verifier.internal.cli;

import static dev.sporf.testing.TestBoot.PLAIN;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sporf.internal.protocol.boot.BootEvent;
import dev.sporf.internal.protocol.boot.BootLog;
import dev.sporf.internal.protocol.log.LogEntry;
import dev.sporf.testing.Swtpm;
import dev.sporf.testing.TestBoot;
import dev.sporf.testing.TestKernel;
import dev.sporf.testing.TestServer;
import dev.sporf.verifier.internal.policy.Baseline;
import dev.sporf.verifier.internal.policy.PolicyDocument;
import dev.sporf.verifier.internal.policy.PolicyReader;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A server on swtpm, which boots again and again. */
@Tag("slow")
class RebootTest {
    private static final TestBoot GROWN = PLAIN.withDisk("20 GB");

    @TempDir
    Path folder;

    private Path policy;
    private Swtpm tpm;
    private TestServer server;

    @BeforeEach
    void start() throws IOException {
        policy = folder.resolve("policy.json");
        tpm = Swtpm.start(folder.resolve("tpm"));
    }

    @AfterEach
    void stop() throws IOException {
        server.close();
        tpm.close();
    }

    @Test
    void aBootIsJudgedByItsEvents() throws IOException {
        boot(PLAIN, PLAIN);
        assertThat(enroll().out()).contains("allowed the boot \"vmlinuz-6.1\"");
        assertThat(baseline().pcrs()).containsOnlyKeys(0, 2, 3);

        TestBoot rebooted = GROWN.withEnvironment("recordfail=1\n");
        boot(rebooted, rebooted);
        Path receipt = folder.resolve("receipt.json");
        fetch("--receipt", receipt).exits(0);
        Run.of("verify", receipt, "--policy", policy).exits(0);

        TestBoot next = GROWN.withKernel("6.1", "kernel", "next initrd").withOptions("root=UUID=1234 quiet");
        boot(next, next);
        String[] named = {"command line \"/boot/vmlinuz-6.1 root=UUID=1234 quiet\"", "file \"/boot/initrd.img-6.1\""};
        assertThat(fetch().exits(1).err()).contains("pcr-not-allowed").contains(named);
        assertThat(edit("diff", server.url("")).exits(1).out()).contains(named);

        Path initrd = Files.writeString(folder.resolve("initrd.img-6.1"), next.initrd());
        assertThat(edit("add", "--initrd", initrd, "--cmdline", next.options())
                        .exits(0)
                        .out())
                .contains("added the boot \"vmlinuz-6.1-2\"");
        edit("drop", "--boot", "vmlinuz-6.1").exits(0);
        fetch().exits(0);
        assertThat(edit("drop", "--boot", "vmlinuz-6.1-2").exits(2).err()).contains("the last boot");
    }

    @Test
    void aGapInABootIsNamedAtEnrolmentAndByACheck() throws IOException {
        TestBoot open = PLAIN.withOptions("root=/dev/sda1");
        boot(open, open);

        assertThat(enroll().err()).contains("not that the kernel got it");
        Run check = edit("check");
        assertThat(check.out() + check.err()).contains("has the boot \"vmlinuz-6.1\", which shows that GRUB opened");
    }

    @Test
    void withALogThatDoesNotReplayFewerPcrsArePinned() throws IOException {
        TestBoot logged = PLAIN.withOptions("other");
        boot(PLAIN, logged);
        assertThat(enroll().err()).contains("judged by pinned PCRs", "do not replay to the quoted PCR 8");

        boot(GROWN, logged);
        fetch().exits(0);
    }

    @Test
    void aPolicyThatPinsAllKeepsDoingSoUntilAPcrIsUnpinned() throws IOException {
        boot(PLAIN, PLAIN.withOptions("other"));
        enroll("--pcrs", "0,1,2,3,4,5,6,7,8,9");
        assertThat(baseline().boot().quotedAggregate()).isFalse();

        boot(GROWN, GROWN);
        assertThat(fetch().exits(1).err()).contains("PCR 5");
        assertThat(edit("drop", "--pcr", "5").exits(0).out()).contains("pin of PCR 5", "boot_aggregate");
        fetch().exits(0);
        enroll();
        assertThat(baseline().pcrs()).doesNotContainKey(5);
        assertThat(baseline().boot().boots()).isEmpty();

        enroll("--pcrs", "0,2,3");
        assertThat(baseline().pcrs()).containsOnlyKeys(0, 2, 3);
        assertThat(baseline().boot().boots()).hasSize(1);
    }

    private void boot(TestBoot real, TestBoot logged) throws IOException {
        if (server != null) {
            server.close();
            tpm.restart();
        }
        BootLog log = real.log();
        for (BootEvent event : log.events()) {
            tpm.extend(event.pcr(), event.digest());
        }
        LogEntry aggregate = LogEntry.of("boot_aggregate", TestBoot.aggregate(log, 10));
        try (OutputStream list = Files.newOutputStream(folder.resolve("ima"))) {
            for (LogEntry entry : List.of(aggregate, TestKernel.entry("/jdk/bin/java"))) {
                list.write(entry.bytes());
                tpm.extend(LogEntry.IMA_PCR, entry.measurement());
            }
        }
        Path file = logged.writeTo(folder);
        server = TestServer.start(
                folder,
                TestServer.settings(folder)
                        .tpmDevice(tpm.device())
                        .imaLog(folder.resolve("ima").toString())
                        .bootLog(file.toString())
                        .build());
    }

    private Run enroll(Object... options) {
        return Run.of("enroll", server.url(""), "--policy", policy, "--first-use", "--any-origin", options)
                .exits(0);
    }

    private Run fetch(Object... options) {
        return Run.of("fetch", server.url("/api/x"), "--policy", policy, options);
    }

    private Run edit(String verb, Object... options) {
        return Run.of("policy", verb, "--policy", policy, options);
    }

    private Baseline baseline() throws IOException {
        PolicyDocument document = PolicyReader.read(Files.readAllBytes(policy));
        Map<String, Baseline> baselines = document.baselines();
        assertThat(baselines).hasSize(1);
        return baselines.values().iterator().next();
    }
}
