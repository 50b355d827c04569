package dev.sporf.samples.im;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sporf.testing.Programs;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * What an appliance lets its application do, and the boots that it refuses. The application is a small one, since none
 * of this depends on it. Run it with -Pqemu.
 */
@Tag("qemu")
@Timeout(value = 15, unit = MINUTES)
class ApplianceBootIT {
    private static final String STARTED = "/proc/self/status";
    private static final String ARGUMENT = "init_on_free=1";

    private static Path jar;
    private static Path stub;
    private static Path image;

    @TempDir
    Path machine;

    @BeforeAll
    @Timeout(value = 15, unit = MINUTES)
    static void build(@TempDir Path directory) throws Exception {
        Appliance.requireBuildPrograms();
        Programs.require("qemu-system-x86_64", "qemu-system-x86");
        stub = VirtualMachine.MODULE.resolve("target/qemu-packages/stub-254.efi");
        VirtualMachine.succeed(directory, VirtualMachine.script("fetch-stub"), stub.toString());
        jar = Surroundings.writeJar(directory.resolve("surroundings.jar"));
        image = Appliance.build(directory.resolve("sample"), jar, "STUB=" + stub);
    }

    @Test
    void aLaterBuildElsewhereGivesTheSameDisk(@TempDir Path elsewhere) throws Exception {
        Path again = Appliance.build(elsewhere.resolve("another place"), jar, "STUB=" + stub, "TZ=Asia/Tokyo");

        assertThat(Files.mismatch(image.resolve("uki.efi"), again.resolve("uki.efi")))
                .isEqualTo(-1);
        assertThat(Files.mismatch(image.resolve("disk.img"), again.resolve("disk.img")))
                .isEqualTo(-1);
    }

    @Test
    void theApplicationHasItsInputsAndNoPrivilege() throws Exception {
        Files.writeString(machine.resolve("inputs.txt"), """
                IP=10.0.2.15/24
                GATEWAY=10.0.2.2
                DNS=10.0.2.3
                SECRET_DATABASE=c2VjcmV0+/==
                """);

        assertThat(boot(image, "confined"))
                .contains(
                        "environment: {DNS=10.0.2.3, GATEWAY=10.0.2.2, IP=10.0.2.15/24, SECRET_DATABASE=c2VjcmV0+/==}")
                .contains("nameserver 10.0.2.3", "eth0\t00000000\t0202000A")
                .contains("Uid:\t7400\t7400\t7400\t7400", "Gid:\t7400\t7400\t7400\t7400", "NoNewPrivs:\t1")
                .contains("CapPrm:\t0000000000000000", "CapBnd:\t0000000000000000")
                .contains("modules_disabled: 1", "kexec_load_disabled: 1", "unprivileged_bpf_disabled: 1")
                .contains("ptrace_scope: 3", "sysrq: 0", "max_user_namespaces: 0", "[confidentiality]")
                .containsPattern("/data ext4 rw,nosuid,nodev,noexec,\\S*nosymfollow")
                .contains("/data/new: failed to map segment")
                .contains("/tmp/new: failed to map segment")
                .contains("AccessDeniedException: /run/new", "AccessDeniedException: /dev/new")
                .contains("/opt/app/new: Read-only file system")
                .contains("reboot: Restarting system");
    }

    /** In a file that nothing opens, so that only the check at boot can find it. */
    @Test
    void aChangedByteInTheRootDoesNotBoot(@TempDir Path changed) throws Exception {
        VirtualMachine.succeed(image, "cp", "disk.img", "boot.img", "root.img", "init", changed.toString());
        VirtualMachine.succeed(image, "cp", "disk.img", machine.toString());
        String unused = Files.readString(image.resolve("root/opt/jre/lib/security/public_suffix_list.dat"), ISO_8859_1);
        String middle = unused.substring(unused.length() / 2, unused.length() / 2 + 64);
        int at = Files.readString(image.resolve("root.img"), ISO_8859_1).indexOf(middle);
        try (RandomAccessFile root =
                new RandomAccessFile(changed.resolve("root.img").toFile(), "rw")) {
            root.seek(at);
            root.write(middle.charAt(0) ^ 1);
        }

        assertThat(boot(changed, "changed-root"))
                .contains("dm-verity device corrupted")
                .doesNotContain(STARTED);
    }

    @Test
    void aCommandLineFromABootEntryDoesNotBoot() throws Exception {
        BootEntry.write(machine.resolve("vars.fd"), "console=ttyS0 quiet panic=-1 " + ARGUMENT);

        assertRefusesTheArgument(boot(image, "boot-entry"));
    }

    @Test
    void anArgumentFromSmbiosDoesNotBoot() throws Exception {
        String smbios = "type=11,value=io.systemd.stub.kernel-cmdline-extra=" + ARGUMENT;

        assertRefusesTheArgument(boot(image, "smbios", "-smbios", smbios));
    }

    private static void assertRefusesTheArgument(String console) {
        assertThat(console)
                .containsPattern("the command line is not the image's: .*" + ARGUMENT)
                .contains("Kernel panic")
                .doesNotContain(STARTED);
    }

    private String boot(Path from, String name, String... qemuOptions) throws Exception {
        try (Appliance appliance = Appliance.boot(from, machine, "appliance-" + name, qemuOptions)) {
            return appliance.awaitEnd();
        }
    }
}
