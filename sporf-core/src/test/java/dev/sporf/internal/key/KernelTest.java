package dev.sporf.internal.key;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sporf.testing.Programs;
import dev.sporf.testing.TestData;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Holds the vector kernels against libcrypto, through {@code src/test/c/kernel_check.c}. */
@Tag("slow")
class KernelTest {
    private static final Path MAIN = TestData.root().resolve("sporf-core/src/main/c");
    private static final Path TEST = TestData.root().resolve("sporf-core/src/test/c");
    private static final Map<String, Path> BUILT = new HashMap<>();

    @TempDir
    static Path directory;

    enum Kernel {
        IFMA("kernel_ifma.c"),
        /** The same source on any CPU, with its three instructions written out in C. */
        IFMA_EMULATED("kernel_ifma.c", "-I" + TEST.resolve("emulated"), "-Wno-psabi"),
        AVX2("kernel_avx2.c");

        private final String source;
        private final String options;

        Kernel(String source, String... options) {
            this.source = source;
            this.options = String.join("\n", options);
        }
    }

    @ParameterizedTest
    @EnumSource
    void agreesOnRandomScalars(Kernel kernel) throws Exception {
        // Emulation is slow. Raise the property for a longer run.
        int count = kernel == Kernel.IFMA_EMULATED ? Integer.getInteger("sporf.test.emulated", 20_000) : 1_000_000;

        assertThat(agreeing(build(kernel, false), "random", String.valueOf(count)))
                .isEqualTo(count);
    }

    @ParameterizedTest
    @EnumSource
    void agreesOnEdgeScalars(Kernel kernel) throws Exception {
        assertThat(agreeing(build(kernel, false), "edges")).isGreaterThan(33_000);
    }

    @ParameterizedTest
    @EnumSource
    void theFieldHoldsAtItsLimbBounds(Kernel kernel) throws Exception {
        assertThat(agreeing(build(kernel, false), "bounds")).isGreaterThanOrEqualTo(24_000);
    }

    @ParameterizedTest
    @EnumSource
    void theSelfTestNoticesAWrongTable(Kernel kernel) throws Exception {
        assertThat(agreeing(build(kernel, false), "self-test")).isEqualTo(2);
    }

    @ParameterizedTest
    @EnumSource
    void runsCleanUnderAsanAndUbsan(Kernel kernel) throws Exception {
        assertThat(agreeing(build(kernel, true), "random", "2051")).isEqualTo(2051);
    }

    @ParameterizedTest
    @EnumSource(names = {"IFMA_EMULATED", "AVX2"})
    void noBranchOrAddressDependsOnAScalar(Kernel kernel) throws Exception {
        String valgrind = Programs.require("valgrind", "valgrind").toString();

        assertThat(agreeing(valgrind, "--quiet", "--error-exitcode=1", build(kernel, false), "random", "19"))
                .isEqualTo(19);
    }

    @Test
    void theFastestKernelThatTheCpuRunsIsInUse() throws Exception {
        Engines.requireNative();
        String flags = Files.readString(Path.of("/proc/cpuinfo"));
        String expected = flags.contains(" avx512ifma") ? "IFMA" : flags.contains(" avx2") ? "AVX2" : "OpenSSL";

        assertThat(NativeCalls.name()).contains(expected);
    }

    private static int agreeing(String... command) throws Exception {
        Programs.Result result = Programs.run(directory, List.of(command));
        assertThat(result.exit()).as(result.out() + result.err()).isZero();
        return Integer.parseInt(result.out().strip());
    }

    private static String build(Kernel kernel, boolean sanitized) throws Exception {
        Engines.requireNative();
        Assumptions.assumeTrue(System.getProperty("os.arch").equals("amd64"), "The kernels are for x86-64");
        String name = kernel + (sanitized ? "-sanitized" : "");
        if (!BUILT.containsKey(name)) {
            Programs.Result result = Programs.run(directory, compiler(kernel, sanitized, name));
            assertThat(result.exit()).as(result.err()).isZero();
            BUILT.put(name, directory.resolve(name));
        }
        String program = BUILT.get(name).toString();
        boolean runs = kernel == Kernel.IFMA_EMULATED
                || Programs.run(directory, List.of(program, "supported")).exit() == 0;
        Assumptions.assumeTrue(runs, "This CPU lacks the instructions of the " + kernel + " kernel");
        return program;
    }

    private static List<String> compiler(Kernel kernel, boolean sanitized, String output) {
        List<String> command =
                new ArrayList<>(List.of(Programs.require("cc", "gcc").toString(), "-o", output));
        command.addAll(
                List.of("-std=c11", "-fPIC", "-fstack-protector-strong", "-Wall", "-Wextra", "-Werror", "-I" + MAIN));
        command.addAll(
                sanitized
                        ? List.of("-O1", "-fsanitize=address,undefined", "-fno-sanitize-recover=all")
                        : List.of("-O2"));
        command.addAll(kernel.options.lines().toList());
        command.addAll(List.of(
                "-DKERNEL_SOURCE=\"" + kernel.source + "\"",
                TEST.resolve("kernel_check.c").toString()));
        for (String file : List.of(
                "curve.c",
                "ecdsa.c",
                "hmac.c",
                "kernel_self_test.c",
                "modular.c",
                "point.c",
                "secret.c",
                "windows.c")) {
            command.add(MAIN.resolve(file).toString());
        }
        command.add("-lcrypto");
        return command;
    }
}
