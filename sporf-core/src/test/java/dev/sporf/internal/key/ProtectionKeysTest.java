package dev.sporf.internal.key;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sporf.testing.Programs;
import dev.sporf.testing.TestData;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.bouncycastle.math.ec.ECPoint;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.slf4j.Logger;

/** One script, on this CPU if it has protection keys, and with -Pqemu on an emulated one that has. */
class ProtectionKeysTest {
    private static final List<String> READERS = List.of(
            "older thread",
            "newer thread",
            "other thread during a step",
            "same thread after a step",
            "handler",
            "handler, brief");
    private static final List<String> CLASS_PATH = Stream.of(
                    P256Scheme.class, StrayReader.class, ECPoint.class, Logger.class)
            .map(type ->
                    type.getProtectionDomain().getCodeSource().getLocation().getPath())
            .toList();

    @TempDir
    Path directory;

    @Test
    void onThisCpu() throws Exception {
        Engines.requireNative();
        Assumptions.assumeTrue(
                Files.readString(Path.of("/proc/cpuinfo")).contains(" ospke"),
                "This CPU has no protection keys: -Pqemu emulates one that has");

        judge(succeed(List.of("sh", script(VaultCheck.build(directory)))));
    }

    @Test
    @Tag("qemu")
    void inAGuest() throws Exception {
        Programs.assume(
                Files.exists(Path.of("/etc/debian_version"))
                        && System.getProperty("os.arch").equals("amd64"),
                "the guest is made from this machine's packages: run the test on Debian 12 for x86-64");
        Programs.require("qemu-system-x86_64", "qemu-system-x86");
        Programs.require("busybox", "busybox-static");
        Programs.require("openssl", "openssl");
        String kernel = inRepository("sporf-core/target/qemu-kernel");
        succeed(List.of(inRepository("samples/ajax-im/src/test/qemu/fetch-kernel"), kernel));

        Path check = VaultCheck.build(directory);
        List<String> command = new ArrayList<>(List.of(inRepository("sporf-core/src/test/qemu/run-in-guest")));
        command.addAll(List.of(kernel + "/vmlinuz", System.getProperty("java.home"), script(check), check.toString()));
        command.addAll(CLASS_PATH);
        judge(succeed(command));
    }

    private static void judge(String output) {
        List<String> guarded = part(output, "protected");
        List<String> plain = part(output, "plain");
        List<String> keyless = part(output, "no-key-left");
        for (String reader : READERS) {
            assertThat(guarded).contains(reader + ": key fault");
            assertThat(plain).contains(reader + ": found");
            assertThat(keyless).contains(reader + ": found");
        }
        assertThat(guarded)
                .contains("step: found", "system call: refused", "child: nothing", "pages: locked, not dumped");
        assertThat(plain).contains("system call: sent");
        assertThat(VaultCheck.protectionIn(guarded).toString()).doesNotContain("but");
        assertThat(VaultCheck.protectionIn(keyless).toString()).endsWith("; but no protection keys)");

        assertThat(part(output, "java"))
                .contains("signs: true", "signs by the paper's schemes: true", "unprotected: read")
                .anyMatch(line -> line.matches("protection: memory .*, protection keys.*"))
                .noneMatch(line -> line.startsWith("protected:"))
                .anyMatch(line -> line.matches("siginfo: .*SIGSEGV.* si_code: 4 .*")); // SEGV_PKUERR
    }

    private String script(Path check) throws Exception {
        String text = """
                for mode in protected plain no-key-left; do
                  echo "== $mode"
                  %s $mode
                done
                echo "== java"
                %s -Xmx64m -XX:+UseSerialGC -XX:TieredStopAtLevel=1 -XX:-CreateCoredumpOnCrash -XX:ErrorFile=crash.log \\
                  -cp %s %s
                grep siginfo: crash.log || true
                """.formatted(check, Programs.java(), String.join(":", CLASS_PATH), StrayReader.class.getName());
        return Files.writeString(directory.resolve("script"), text).toString();
    }

    private static List<String> part(String output, String name) {
        assertThat(output).contains("== " + name);
        return output.lines()
                .dropWhile(line -> !line.endsWith("== " + name))
                .skip(1)
                .takeWhile(line -> !line.startsWith("== "))
                .toList();
    }

    private String succeed(List<String> command) throws Exception {
        Programs.Result result = Programs.run(directory, command);
        assertThat(result.exit()).as(result.out() + result.err()).isZero();
        return result.out();
    }

    private static String inRepository(String path) {
        return TestData.root().resolve(path).toString();
    }
}
