package dev.sporf.internal.key;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sporf.testing.Programs;
import dev.sporf.testing.TestData;
import java.io.IOException;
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

/** Holds the kernels against libcrypto, through {@code src/test/c/kernel_check.c}. */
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
        AVX2("kernel_avx2.c"),
        PORTABLE("kernel_64.c");

        private final String source;
        private final String options;

        Kernel(String source, String... options) {
            this.source = source;
            this.options = String.join("\n", options);
        }

        boolean runsHere() throws IOException {
            String flags = Files.readString(Path.of("/proc/cpuinfo"));
            return switch (this) {
                case IFMA -> flags.contains(" avx512ifma");
                case AVX2 -> flags.contains(" avx2");
                case IFMA_EMULATED, PORTABLE -> true;
            };
        }
    }

    @ParameterizedTest
    @EnumSource
    void agreesOnRandomScalars(Kernel kernel) throws Exception {
        // Raise the properties for a longer run. Emulation is slow.
        int count = kernel == Kernel.IFMA_EMULATED
                ? Integer.getInteger("sporf.test.emulated", 10_000)
                : Integer.getInteger("sporf.test.scalars", 100_000);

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
    @EnumSource(names = {"IFMA_EMULATED", "AVX2", "PORTABLE"})
    void noBranchOrAddressDependsOnAScalar(Kernel kernel) throws Exception {
        String valgrind = Programs.require("valgrind", "valgrind").toString();

        assertThat(agreeing(valgrind, "--quiet", "--error-exitcode=1", build(kernel, false), "random", "19"))
                .isEqualTo(19);
    }

    @Test
    void theFastestKernelThatTheCpuRunsIsInUse() throws Exception {
        Engines.requireNative();
        String expected = Kernel.IFMA.runsHere() ? "IFMA" : Kernel.AVX2.runsHere() ? "AVX2" : "64-bit";

        assertThat(NativeCalls.name()).contains(expected);
    }

    private static int agreeing(String... command) throws Exception {
        Programs.Result result = Programs.run(directory, List.of(command));
        assertThat(result.exit()).as(result.out() + result.err()).isZero();
        return Integer.parseInt(result.out().strip());
    }

    private static String build(Kernel kernel, boolean sanitized) throws Exception {
        Engines.requireNative();
        Assumptions.assumeTrue(kernel.runsHere(), "This CPU lacks the instructions of the " + kernel + " kernel");
        String name = kernel + (sanitized ? "-sanitized" : "");
        if (!BUILT.containsKey(name)) {
            List<String> arguments = new ArrayList<>(kernel.options.lines().toList());
            arguments.addAll(List.of("-o", name, "-DKERNEL_SOURCE=\"" + kernel.source + "\""));
            arguments.add(TEST.resolve("kernel_check.c").toString());
            arguments.addAll(List.of(shared(sanitized), "-lcrypto"));
            compile(sanitized, arguments);
            BUILT.put(name, directory.resolve(name));
        }
        return BUILT.get(name).toString();
    }

    /** What every kernel needs, compiled once. */
    private static String shared(boolean sanitized) throws Exception {
        Path object = directory.resolve(sanitized ? "shared-sanitized.o" : "shared.o");
        if (!Files.exists(object)) {
            List<String> arguments = new ArrayList<>(List.of("-r", "-nostdlib", "-o", object.toString()));
            for (String file :
                    List.of("ecdsa", "hmac", "inverse", "kernel_self_test", "modular", "point", "secret", "windows")) {
                arguments.add(MAIN.resolve(file + ".c").toString());
            }
            compile(sanitized, arguments);
        }
        return object.toString();
    }

    private static void compile(boolean sanitized, List<String> arguments) throws Exception {
        List<String> command =
                new ArrayList<>(List.of(Programs.require("cc", "gcc").toString()));
        command.addAll(
                List.of("-std=c11", "-fPIC", "-fstack-protector-strong", "-Wall", "-Wextra", "-Werror", "-I" + MAIN));
        command.addAll(
                sanitized
                        ? List.of("-O1", "-fsanitize=address,undefined", "-fno-sanitize-recover=all")
                        : List.of("-O2"));
        command.addAll(arguments);
        Programs.Result result = Programs.run(directory, command);
        assertThat(result.exit()).as(result.err()).isZero();
    }
}
