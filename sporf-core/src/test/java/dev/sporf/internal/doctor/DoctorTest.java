package dev.sporf.internal.doctor;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sporf.internal.protocol.boot.BootEvent;
import dev.sporf.internal.protocol.boot.BootLog;
import dev.sporf.internal.protocol.log.LogEntry;
import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.Encoder;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.Sha256;
import dev.sporf.testing.Programs;
import dev.sporf.testing.Swtpm;
import dev.sporf.testing.TestKernel;
import dev.sporf.testing.TpmRelay;
import dev.sporf.testing.WeakEntries;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFileAttributes;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each check on swtpm and a tree of files. {@code KernelIT} runs them on a real kernel, with its permissions. */
@Tag("slow")
class DoctorTest {
    private static final String JAVA = "/jdk/bin/java";
    private static final String JAR = "/opt/sporf/sporf-daemon.jar";
    private static final int CC_GET_CAPABILITY = 0x17A;
    private static final int CAP_ECC_CURVES = 8;
    private static final int NIST_P384 = 4;

    private final Path root;
    private final Swtpm tpm;
    private final Path list;
    private final Path bootLog;
    private String device;
    private String dataGroup;
    private String bootEvent = "an event";
    private Duration quoteTime = Duration.ofMillis(700);

    DoctorTest(@TempDir Path root) throws IOException {
        this.root = root;
        this.tpm = Swtpm.start(root.resolve("tpm"));
        this.device = tpm.device();
        this.list = write("/ima", "");
        this.bootLog = write("/boot.log", "");
        this.dataGroup = Files.readAttributes(write("/etc/sporf/secrets/a", ""), PosixFileAttributes.class)
                .group()
                .getName();
        write("/etc/os-release", "ID=debian\n");
    }

    @AfterEach
    void stop() {
        tpm.close();
    }

    @Test
    void aHostThatIsReadyPassesEveryCheck() throws IOException {
        boot();
        // The kernel lists an entry before it extends the PCR.
        Files.write(list, TestKernel.entry("/bin/later").bytes(), StandardOpenOption.APPEND);

        assertThat(failing()).contains("700 ms", "This host is ready").doesNotContain("not checked");
    }

    @Test
    void withoutATpmTheLogsAreStillChecked() throws IOException {
        boot();
        device = root.resolve("tpmrm0").toString();
        assertThat(failing("device")).contains("in the firmware", "not checked", "the list shows " + JAVA);

        write("/etc/os-release", "ID=\"amzn\"\nID_LIKE=\"fedora\"\n");
        assertThat(failing("device")).contains("--tpm-support v2.0");
        write("/dev/tpm0", "");
        assertThat(failing("device")).contains("TPM 1.2");
    }

    @Test
    void needsTheSha256Bank() throws Exception {
        boot();
        tool("tpm2_pcrallocate", "sha1:all+sha256:none");
        tpm.restart();

        assertThat(failing("SHA-256 bank")).contains("tpm2_pcrallocate");
    }

    @Test
    void needsTheCurve() throws IOException {
        boot();
        TpmRelay chip = tpm.relay();
        Encoder onlyP384 = new Encoder().u16(0x8001).u32(21).u32(0).u8(0);
        byte[] curves = onlyP384.u32(CAP_ECC_CURVES).u32(1).u16(NIST_P384).toArray();
        chip.behave((command, real) -> TpmRelay.codeOf(command) == CC_GET_CAPABILITY
                        && ByteBuffer.wrap(command).getInt(10) == CAP_ECC_CURVES
                ? curves
                : real.answer(command));
        device = chip.device();

        assertThat(failing("curve")).contains("P-256", "tpm2_createak");
    }

    @Test
    void needsAQuoteInTime() throws Exception {
        boot();
        quoteTime = Duration.ofMillis(2001);
        assertThat(failing("quote")).contains("2001 ms");

        tool("tpm2_changeauth", "-c", "endorsement", "secret");
        assertThat(failing("quote")).contains("password");
    }

    @Test
    void needsABootLoaderThatMeasures() throws IOException {
        boot(List.of(4), JAVA, JAR);
        assertThat(failing("boot loader")).contains("grub-efi-amd64-signed");
    }

    @Test
    void aUnifiedImageMeasures() throws IOException {
        boot(List.of(4, 9, 11), JAVA, JAR);
        failing();
    }

    @Test
    void needsABootLogThatReplays() throws IOException {
        boot();
        tpm.extend(9, Hash.ZERO);
        assertThat(failing("boot replay")).contains("PCR 9", "kexec");

        Files.writeString(bootLog, "not a log");
        assertThat(failing("boot log")).contains("TCG 2");
        Files.delete(bootLog);
        assertThat(failing("boot log")).contains("Secure Boot");
    }

    @Test
    void namesABootLogThatWouldGiveAPasswordAway() throws IOException {
        bootEvent = "kernel_cmdline: /vmlinuz password=hunter2";
        boot();
        assertThat(failing("boot log")).contains("will not serve").doesNotContain("hunter2");
    }

    @Test
    void needsAListThatReplays() throws IOException {
        boot();
        tpm.extend(LogEntry.IMA_PCR, Hash.ZERO);
        assertThat(failing("IMA replay")).contains("kexec");

        Files.write(list, ("\n\0\0\0" + "x".repeat(20) + "\3\0\0\0ima" + "x".repeat(30)).getBytes(ISO_8859_1));
        assertThat(failing("IMA template")).contains("legacy", "Add ima_template=ima-ng", "update-grub");
        Files.delete(list);
        assertThat(failing("IMA list")).contains("CONFIG_IMA");
    }

    @Test
    void namesADriverThatCameTooLateForIma() throws IOException {
        boot();
        tpm.restart();
        measureBoot(List.of(4, 8, 9));

        assertThat(failing("IMA replay")).contains("never been extended", "not as a module");
    }

    @Test
    void namesAPolicyThatCompetes() throws IOException {
        boot();
        write("/proc/cmdline", "ro ima_policy=appraise_tcb\n");
        failing();
        write("/proc/cmdline", "ro ima_policy=critical_data|tcb quiet\n");
        assertThat(failing("IMA policy")).contains("Remove ima_policy from");

        write("/proc/cmdline", "ro\n");
        write("/etc/ima/ima-policy", "");
        assertThat(failing("IMA policy")).contains("rm /etc/ima/ima-policy");
    }

    @Test
    void anUbuntuCloudImageIsToldOfItsInitrdAndItsHash() throws IOException {
        write("/etc/os-release", "ID=ubuntu\nID_LIKE=debian\n");
        write("/etc/default/grub.d/40-force-partuuid.cfg", "");
        write("/proc/sys/kernel/osrelease", "5.15.0-1034-gcp\n");
        boot(List.of(4, 8, 9));
        measure(WeakEntries.sha1("/lib/modules/xfs.ko"));

        assertThat(failing("IMA hash", "programs", "reads"))
                .contains("Add ima_hash=sha256", "Linux 5.15", "rm /etc/default/grub.d/40-force-partuuid.cfg");
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            ID=debian                                      ; update-initramfs -u ; update-grub
            \uFEFFid=Ubuntu\\r\\n\\r\\n                    ; Checking Ubuntu     ; update-grub
            VERSION_ID=9|ID="rocky"|ID_LIKE="rhel centos"  ; A signed IMA policy ; grubby
            ID_LIKE="fedora"|ID="amzn"                     ; Checking Amazon     ; dracut --force
            ID=arch                                        ; dracut --force      ; to the kernel's command line
            """)
    void remediesAreThoseOfTheDistribution(String osRelease, String one, String other) throws IOException {
        write("/etc/os-release", osRelease.replace('|', '\n').translateEscapes());
        write("/proc/sys/kernel/osrelease", "5.16.0\n");
        boot(List.of(4, 8, 9), JAR);
        measure(WeakEntries.sha1("/a"));

        assertThat(failing("IMA hash", "programs")).contains(one, other).doesNotContain("This is Linux");
    }

    @Test
    void needsThisUsersReads() throws IOException {
        boot(List.of(4, 8, 9), JAVA);
        assertThat(failing("reads")).contains(JAR, "as the service's user");
    }

    @Test
    void namesAViolationAsText() throws IOException {
        boot();
        measure(WeakEntries.violation("/tmp/\u001b[2J"));
        assertThat(failing("violations")).contains("/tmp/\\u001b[2J", "No exclude");
    }

    @Test
    void secretsNeedTheirGroup() throws IOException {
        boot();
        dataGroup = "sporf-data";
        assertThat(failing("secrets")).contains("chgrp -R sporf-data");

        Files.move(root.resolve("etc/sporf"), root.resolve("elsewhere"));
        assertThat(failing("secrets")).contains("step 1");
    }

    @ParameterizedTest
    @CsvSource({"--device=x, no option --device", "--sporf.ima.log, Expected", "--sporf.tpm.device=x, twice"})
    void refusesWrongUsage(String argument, String message) {
        assertThat(doctor(2, argument, "--sporf.tpm.device=" + device)).contains(message, "--help");
    }

    /** Runs the checks, of which just these must fail. */
    private String failing(String... checks) {
        String shown = doctor(
                checks.length == 0 ? 0 : 1,
                "--sporf.tpm.device=" + device,
                "--sporf.ima.log=" + list,
                "--sporf.boot.log=" + bootLog);
        Stream<String> failed = shown.lines().filter(line -> line.startsWith("FAIL"));
        assertThat(failed.map(line -> line.substring(6, 19).strip())).as(shown).containsExactly(checks);
        return shown;
    }

    private String doctor(int exit, String... arguments) {
        ByteArrayOutputStream shown = new ByteArrayOutputStream();
        PrintStream out = new PrintStream(shown, true, UTF_8);
        ExaminedHost host = new ExaminedHost(root, "sporf", dataGroup, List.of(JAVA), List.of(JAR));
        AtomicLong clock = new AtomicLong();
        int status = Doctor.run(List.of(arguments), host, () -> clock.addAndGet(quoteTime.toNanos()), out, out);
        assertThat(status).as(shown.toString(UTF_8)).isEqualTo(exit);
        return shown.toString(UTF_8);
    }

    private void boot() throws IOException {
        boot(List.of(4, 8, 9), JAVA, JAR);
    }

    private void boot(List<Integer> pcrs, String... measured) throws IOException {
        measureBoot(pcrs);
        measure(TestKernel.BOOT_AGGREGATE);
        for (String name : measured) {
            measure(TestKernel.entry(name));
        }
    }

    private void measureBoot(List<Integer> pcrs) throws IOException {
        List<BootEvent> events = new ArrayList<>();
        for (int pcr : pcrs) {
            byte[] data = bootEvent.getBytes(UTF_8);
            events.add(new BootEvent(pcr, BootEvent.IPL, Sha256.of(data), Bytes.of(data)));
            tpm.extend(pcr, Sha256.of(data));
        }
        Files.write(bootLog, new BootLog(0, events).bytes());
    }

    private void measure(LogEntry entry) throws IOException {
        Files.write(list, entry.bytes(), StandardOpenOption.APPEND);
        tpm.extend(LogEntry.IMA_PCR, entry.measurement());
    }

    private Path write(String name, String text) throws IOException {
        Path file = root.resolve(name.substring(1));
        Files.createDirectories(file.getParent());
        return Files.writeString(file, text);
    }

    private void tool(String name, String... arguments) throws Exception {
        List<String> command =
                new ArrayList<>(List.of(Programs.require(name, "tpm2-tools").toString(), "--tcti", tpm.tcti()));
        command.addAll(List.of(arguments));
        Programs.Result result = Programs.run(root, command);
        assertThat(result.exit()).as(result.err()).isZero();
    }
}
