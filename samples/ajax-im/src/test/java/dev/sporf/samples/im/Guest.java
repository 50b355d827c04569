package dev.sporf.samples.im;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sporf.testing.Programs;
import dev.sporf.testing.TestData;
import dev.sporf.testing.TpmMaker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** A virtual machine that boots Debian's shim, GRUB and kernel under UEFI with a TPM, and runs the sample. Its scripts are in src/test/qemu. */
final class Guest extends VirtualMachine {
    private Guest(ProcessBuilder qemu, String name, int port) throws IOException {
        super(qemu, name, port);
    }

    /**
     * Makes the guest's disk and TPM in a directory. Both last from one boot to the next.
     *
     * @return the certificate of the authority that certified the TPM
     */
    static Path build(Path directory) throws Exception {
        requirePrograms(directory);
        TpmMaker maker = new TpmMaker(directory);
        maker.make("tpm").close();

        String packages = MODULE.resolve("target/qemu-packages").toString();
        String daemon =
                TestData.root().resolve("sporf-core/target/sporf-daemon.jar").toString();
        String jar = MODULE.resolve("target/ajax-im.jar").toString();
        succeed(directory, script("fetch-packages"), packages);
        succeed(directory, script("build-guest"), packages, System.getProperty("java.home"), jar, daemon);
        return maker.issuer();
    }

    /** Enlarges the disk and its root partition, between two boots. */
    static void growDisk(Path directory) throws Exception {
        succeed(directory, script("grow-disk"));
    }

    private static void requirePrograms(Path directory) throws Exception {
        Path version = Path.of("/etc/debian_version");
        boolean debian12 = Files.exists(version) && Files.readString(version).startsWith("12.");
        Programs.assume(
                debian12 && System.getProperty("os.arch").equals("amd64"),
                "the guest is made from this machine's packages: run the test on Debian 12 for x86-64");
        Programs.require("qemu-system-x86_64", "qemu-system-x86");
        Programs.require("mke2fs", "e2fsprogs");
        Programs.require("sgdisk", "gdisk");
        Programs.require("mkfs.vfat", "dosfstools");
        Programs.require("mcopy", "mtools");
        Programs.assume(
                Files.isDirectory(Path.of("/usr/share/OVMF")), "there is no firmware: install the package ovmf");
        Programs.require("openssl", "openssl");
        String busybox = Programs.require("busybox", "busybox-static").toString();
        boolean isStatic = Programs.run(directory, List.of("ldd", busybox)).exit() != 0;
        Programs.assume(isStatic, "busybox is linked dynamically: install the package busybox-static");
    }

    /** Switches the guest on. */
    static Guest boot(Path directory, String name) throws IOException {
        int port = Programs.freePort();
        ProcessBuilder builder = new ProcessBuilder(script("boot"), Integer.toString(port));
        return new Guest(builder.directory(directory.toFile()), name, port);
    }

    /** Runs a shell command as root, which must succeed, and returns what the console showed meanwhile. */
    String run(String command) throws IOException {
        int from = output().length();
        type("(" + command + "); echo \"exit $? [done]\"");
        String shown = awaitOutput(from, "[done]");
        assertThat(shown).as(command).contains("exit 0 [done]");
        return shown;
    }

    /** Copies a file in, in pieces that a line of the console holds. */
    void upload(Path file, String name) throws IOException {
        String encoded = Base64.getMimeEncoder(2000, new byte[] {' '}).encodeToString(Files.readAllBytes(file));
        for (String piece : encoded.split("\\s+", -1)) {
            run("echo " + piece + " | base64 -d >>" + name);
        }
    }

    private void type(String line) throws IOException {
        qemu.getOutputStream().write((line + "\n").getBytes(ISO_8859_1));
        qemu.getOutputStream().flush();
    }

    @Override
    public void close() throws IOException {
        try {
            if (qemu.isAlive()) {
                type("sync; poweroff -f");
                qemu.onExit().completeOnTimeout(qemu, 1, TimeUnit.MINUTES).join();
            }
        } finally {
            qemu.destroyForcibly();
        }
    }
}
