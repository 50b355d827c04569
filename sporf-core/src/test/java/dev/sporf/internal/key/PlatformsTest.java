package dev.sporf.internal.key;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.testing.Programs;
import java.net.URL;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The jar's libraries and their C, on the platforms that this JVM is not. */
@Tag("slow")
@EnabledOnOs(OS.LINUX)
class PlatformsTest {
    private static final Path JNI = Path.of(System.getProperty("java.home"), "include");

    @TempDir
    Path directory;

    @ParameterizedTest
    @ValueSource(strings = {"amd64", "aarch64"})
    void aLibraryNeedsOnlyALibcOfAnyVersion(String architecture) throws Exception {
        String readelf = Programs.require("readelf", "binutils").toString();

        List<String> lines = Target.linesOf(
                directory, List.of(readelf, "--wide", "--dynamic", "--segments", "--dyn-syms", library(architecture)));

        assertThat(lines)
                .filteredOn(line -> line.contains("(NEEDED)"))
                .singleElement()
                .asString()
                .endsWith("[libc.so.6]");
        assertThat(lines)
                .as("what an old glibc or musl cannot load")
                .noneMatch(line -> line.matches(".*(\\((VERNEED|RELR|TEXTREL)\\)| TLS | IFUNC ).*"));
        assertThat(lines).anyMatch(line -> line.matches(" *GNU_STACK .* RW .*"));
        assertThat(lines).as("no symbol is resolved on a vault's stack").anyMatch(line -> line.contains("BIND_NOW"));
    }

    @Test
    void theLibrarySignsUnderMusl() throws Exception {
        List<String> lines = Target.MUSL.run(host(Target.MUSL), library(Target.MUSL.architecture()));

        assertSigned(lines);
    }

    @Test
    void theLibrarySignsOnAarch64WithPagesOfEachSize() throws Exception {
        Path host = host(Target.AARCH64);

        for (String page : List.of("4096", "16384", "65536")) {
            List<String> lines = Target.AARCH64.run(List.of("-p", page), host, library("aarch64"));

            assertThat(lines).contains("page: " + page);
            assertSigned(lines);
        }
    }

    @Test
    void muslFindsTheKernelsGeneratorWhereGlibcDoes() throws Exception {
        List<String> glibc = Target.HOST.run(Target.HOST.compile(directory, "reseed_check", "reseed.c", "-ldl"));

        assertThat(Target.MUSL.run(Target.MUSL.compile(directory, "reseed_check", "reseed.c")))
                .isNotEmpty()
                .isEqualTo(glibc);
    }

    @Test
    void onAarch64AStepLeavesNothingInRegistersOrOnAStack() throws Exception {
        Path program = Target.AARCH64.compile(directory, "vault_check", "cpu.c", "pkey.c", "secret.c", "vault.c");

        List<String> guarded = Target.AARCH64.run(program, "protected");
        List<String> plain = Target.AARCH64.run(program, "plain");

        assertThat(guarded)
                .contains("step: found", "below: guard fault", "above: guard fault", "step's stack: nothing");
        for (String way : VaultTest.LEFTOVERS) {
            assertThat(guarded).contains(way + ": nothing");
            assertThat(plain).contains(way + ": found");
        }
    }

    /** Against {@code point.c}, which the JDK checks above, since the cross compiler has no libcrypto. */
    @Test
    void theKernelPassesItsTestsOnAarch64() throws Exception {
        Path program = Target.AARCH64.compile(
                directory,
                "kernel_check",
                "-DWITHOUT_LIBCRYPTO -DKERNEL_SOURCE=\"kernel_64.c\" ecdsa.c hmac.c inverse.c kernel_self_test.c modular.c point.c secret.c windows.c"
                        .split(" "));

        assertThat(Target.AARCH64.run(program, "random", "300")).containsExactly("300");
        assertThat(Target.AARCH64.run(program, "self-test")).containsExactly("2");
        assertThat(Integer.parseInt(Target.AARCH64.run(program, "bounds").get(0)))
                .isGreaterThanOrEqualTo(24_000);
    }

    @Test
    void ourDeclarationsOfLibcryptoAreThoseOfItsHeaders() throws Exception {
        assertThat(Target.HOST.compile(directory, "libcrypto_check", "-c")).exists();
    }

    private Path host(Target target) throws Exception {
        return target.compile(directory, "jni_host", "-I" + JNI, "-I" + JNI.resolve("linux"), "-ldl");
    }

    private static String library(String architecture) throws Exception {
        URL library = NativeLibrary.class.getResource("native/linux-" + architecture + "/libsporf.so");
        Programs.assume(library != null, "The build left out the library for " + architecture + ", and said why");
        return Path.of(library.toURI()).toString();
    }

    private static void assertSigned(List<String> lines) throws Exception {
        assertThat(lines).doesNotContain("kernel: no kernel");
        assertThat(VaultCheck.protectionIn(lines).toString()).contains("guard pages", "stack and registers erased");
        Bytes key = Bytes.of(values(lines, "key: ").get(0));
        byte[] one = new byte[32];
        one[31] = 1;
        List<byte[]> signatures = values(lines, "signature: ");
        assertThat(signatures).as("a pool's, and one made in line").hasSize(71);
        for (byte[] signature : signatures) {
            assertThat(Engines.jdkAccepts(key, Hash.of(one), signature)).isTrue();
        }
    }

    private static List<byte[]> values(List<String> lines, String label) {
        return lines.stream()
                .filter(line -> line.startsWith(label))
                .map(line -> HexFormat.of().parseHex(line.substring(label.length())))
                .toList();
    }
}
