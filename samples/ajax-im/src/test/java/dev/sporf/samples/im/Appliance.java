package dev.sporf.samples.im;

import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sporf.testing.Programs;
import dev.sporf.testing.TestData;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** A machine that runs an image of samples/appliance, built and booted by the commands of its guide. */
final class Appliance extends VirtualMachine {
    static final Path SCRIPTS = TestData.root().resolve("samples/appliance");
    static final Path MESSENGER = MODULE.resolve("target/ajax-im.jar");

    private static final String FOR_EMULATION = """
            -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Xms256m -XX:+UnlockDiagnosticVMOptions -XX:-BytecodeVerificationRemote
            -Dspring.main.lazy-initialization=true -Dsporf.keys.pool-size=64
            -Dsporf.epoch.max-staleness=120s -Dsporf.epoch.retention=240s
            """;

    private Appliance(ProcessBuilder run, String name, int port) throws IOException {
        super(run, name, port);
    }

    /** What making a root and a disk takes. */
    static void requireBuildPrograms() {
        Programs.assume(
                Files.exists(Path.of("/etc/debian_version"))
                        && System.getProperty("os.arch").equals("amd64"),
                "the image is made from this machine's packages: run the test on Debian for x86-64");
        Programs.require("gcc", "gcc");
        Programs.require("unzip", "unzip");
        Programs.require("mkfs.erofs", "erofs-utils");
        Programs.require("veritysetup", "cryptsetup-bin");
        Programs.require("sgdisk", "gdisk");
        Programs.require("mkfs.vfat", "dosfstools");
        Programs.require("mcopy", "mtools");
        Programs.require("mke2fs", "e2fsprogs");
    }

    /** Copies the sample, as a user does who wants other settings. */
    static Path copyScripts(Path copy) throws Exception {
        Files.createDirectories(copy);
        succeed(
                SCRIPTS,
                "find",
                ".",
                "-mindepth",
                "1",
                "-maxdepth",
                "1",
                "!",
                "-name",
                "target",
                "-exec",
                "cp",
                "-r",
                "{}",
                copy.toString(),
                ";");
        return copy;
    }

    /** Builds in a new copy of the sample, and returns the image's directory. Variables are like {@code STUB=file}. */
    static Path build(Path copy, Path jar, String... variables) throws Exception {
        Files.writeString(copyScripts(copy).resolve("root/opt/app/java.options"), FOR_EMULATION, APPEND);
        // Shared with the sample itself, so that the kernel is downloaded once.
        Path kernel = Files.createDirectories(SCRIPTS.resolve("target")).resolve("kernel.deb");
        List<String> command = new ArrayList<>(List.of("env"));
        command.addAll(List.of(variables));
        if (Files.exists(kernel)) {
            command.add("KERNEL=" + kernel);
        }
        command.addAll(List.of("./build", jar.toString()));
        succeed(copy, command.toArray(String[]::new));
        if (!Files.exists(kernel)) {
            Files.copy(copy.resolve("target/kernel.deb"), kernel);
        }
        return copy.resolve("target/image");
    }

    static Appliance boot(Path image, Path machine, String name, String... qemuOptions) throws IOException {
        int port = Programs.freePort();
        ProcessBuilder run =
                new ProcessBuilder(SCRIPTS.resolve("run").toString(), image.toString(), machine.toString());
        run.command().addAll(List.of(qemuOptions));
        run.environment().put("PORT", Integer.toString(port));
        return new Appliance(run, name, port);
    }

    /** Waits until the machine has stopped by itself, and returns all that it printed. */
    String awaitEnd() throws IOException, InterruptedException {
        assertThat(qemu.waitFor(10, TimeUnit.MINUTES)).as(output()).isTrue();
        return output();
    }

    /** Presses the power button, and sees that the machine stops in good order. */
    void shutDown() throws IOException, InterruptedException {
        qemu.destroy();
        assertThat(awaitEnd()).contains("Shutdown completed", "reboot: Power down");
        assertThat(qemu.exitValue()).isZero();
    }

    @Override
    public void close() {
        qemu.descendants().forEach(ProcessHandle::destroy);
        qemu.onExit().completeOnTimeout(qemu, 1, TimeUnit.MINUTES).join().destroyForcibly();
    }
}
