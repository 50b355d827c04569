package dev.sporf.internal.key;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sporf.testing.Programs;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.Security;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NativeLibraryTest {
    private static final String JAVA_ENGINE = "Java (Bouncy Castle)";
    private static final String LIBRARY = "native/linux-" + System.getProperty("os.arch") + "/libsporf.so";

    @TempDir
    Path directory;

    @AfterEach
    void clearProperties() {
        System.clearProperty(MemoryProtection.NATIVE_ENABLED);
        System.clearProperty(NativeLibrary.DIRECTORY);
        System.clearProperty(NativeLibrary.COPY);
    }

    @ParameterizedTest
    @CsvSource({"0, 1, workers", "257, 1, workers", "1, 0, pool-size", "1, 16777217, pool-size"})
    void aBadSettingIsNamed(int workers, int size, String setting) {
        assertThatThrownBy(() -> new PoolSettings(workers, size, true))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageStartingWith("sporf.keys." + setting);
    }

    @Test
    void theNativeEngineIsTheDefault() throws Exception {
        Engines.requireNative();

        String log = Logs.during(
                () -> assertThat(engineIn(getClass().getClassLoader())).startsWith("native ("));

        assertThat(log).doesNotContain("Bouncy Castle");
    }

    @Test
    void aPropertyForcesTheJavaEngineWhichRegistersNoProvider() throws Exception {
        System.setProperty(MemoryProtection.NATIVE_ENABLED, "false");
        int providers = Security.getProviders().length;

        assertFallsBack(getClass().getClassLoader(), "-Dsporf.native.enabled=false");

        assertThat(Security.getProviders()).hasSize(providers);
    }

    @Test
    void severalClassLoadersEachLoadTheLibraryAndLeaveNoFile() throws Exception {
        Engines.requireNative();
        System.setProperty(NativeLibrary.DIRECTORY, directory.toString());

        try (URLClassLoader first = isolated(null);
                URLClassLoader second = isolated(null)) {
            assertThat(engineIn(first)).startsWith("native (");
            assertThat(engineIn(second)).startsWith("native (");
        }

        assertThat(directory).isEmptyDirectory();
    }

    @Test
    void aNamedDirectoryGivesTheLibraryAStablePath() throws Exception {
        Engines.requireNative();
        System.setProperty(NativeLibrary.DIRECTORY, directory.toString());

        try (URLClassLoader loader = isolated(null)) {
            assertThat(engineIn(loader)).startsWith("native (");
            assertThat(Files.readString(Path.of("/proc/self/maps"), ISO_8859_1))
                    .contains(directory.resolve("sporf-native/libsporf.so").toString());
        }
    }

    @Test
    void aNamedCopyIsLoadedInPlaceOnlyIfItIsTheJarsOwn() throws Exception {
        Engines.requireNative();
        Path copy = directory.resolve("copy.so");
        System.setProperty(NativeLibrary.COPY, copy.toString());

        try (InputStream real = P256Scheme.class.getResourceAsStream(LIBRARY);
                URLClassLoader absent = isolated(null);
                URLClassLoader other = isolated(null);
                URLClassLoader same = isolated(null)) {
            byte[] library = real.readAllBytes();
            assertFallsBack(absent, copy + " is not a copy");
            // One byte longer, which would load.
            Files.write(copy, Arrays.copyOf(library, library.length + 1));
            assertFallsBack(other, copy + " is not a copy");

            Files.write(copy, library);
            assertThat(engineIn(same)).startsWith("native (");
            assertThat(Files.readString(Path.of("/proc/self/maps"), ISO_8859_1)).contains(copy.toString());
        }
    }

    @Test
    void aStablePathThatIsTakenIsLeftAloneAndNamed() throws Exception {
        Engines.requireNative();
        System.setProperty(NativeLibrary.DIRECTORY, directory.toString());
        Path taken = Files.createDirectory(directory.resolve("sporf-native"));
        Path theirs = Files.writeString(taken.resolve("libsporf.so"), "theirs");

        try (URLClassLoader loader = isolated(null)) {
            String log = Logs.during(() -> assertThat(engineIn(loader)).startsWith("native ("));
            assertThat(log).contains(taken + " is taken");
        }

        assertThat(theirs).hasContent("theirs");
    }

    @Test
    void anUnusableDirectoryIsNamed() throws Exception {
        Engines.requireNative();
        System.setProperty(NativeLibrary.DIRECTORY, directory.resolve("absent").toString());

        try (URLClassLoader loader = isolated(null)) {
            assertFallsBack(loader, "set -Dsporf.native.dir");
        }
    }

    @Test
    void aJarForAnotherPlatformSaysSo() throws Exception {
        try (URLClassLoader loader = isolated(directory)) {
            assertFallsBack(loader, "this jar has none for");
        }
    }

    @Test
    void aLibraryThatCannotLoadSaysSo() throws Exception {
        try (URLClassLoader loader = withAnAlteredLibrary("libc.so.6", "libq.so.6")) {
            assertFallsBack(loader, "libq.so.6");
        }
    }

    @ParameterizedTest
    @CsvSource({"libcrypto.so, libabsent.so, none could be loaded", "BN_lshift1, BN_absent1, has no BN_absent1"})
    void withoutAUsableLibcryptoOnlyThePapersSchemesFallBack(String name, String altered, String reason)
            throws Exception {
        try (URLClassLoader loader = withAnAlteredLibrary(name, altered)) {
            Class<?> protection = loader.loadClass(MemoryProtection.class.getName());
            Method best = loader.loadClass("dev.sporf.internal.paper.scheme.Arithmetic")
                    .getMethod("best", protection);
            best.setAccessible(true);

            assertThat(engineIn(loader)).startsWith("native (");
            String log = Logs.during(() -> assertThat(
                            best.invoke(null, protection.getField("IF_NATIVE").get(null))
                                    .getClass()
                                    .getSimpleName())
                    .isEqualTo("JavaArithmetic"));
            assertThat(log).contains("WARN", "need libcrypto", reason);
            assertThatThrownBy(() ->
                            best.invoke(null, protection.getField("REQUIRED").get(null)))
                    .cause()
                    .hasMessageContainingAll("sporf.keys.isolation=memory", reason);
        }
    }

    @Test
    void aBuildWithoutCompilersSucceedsAndItsReasonsReachTheLogs() throws Exception {
        assertThat(buildWithoutCompilers(true).exit()).as("a strict build").isOne();
        Programs.Result built = buildWithoutCompilers(false);

        assertThat(built.exit()).isZero();
        assertThat(built.err().lines())
                .satisfiesExactly(
                        host -> assertThat(host).contains("linux-amd64", "no-such-cc"),
                        other -> assertThat(other).contains("linux-aarch64", "install gcc-aarch64-linux-gnu"));
        try (URLClassLoader loader = isolated(directory.resolve("linux-amd64"))) {
            assertFallsBack(loader, "there is no C compiler named no-such-cc");
        }
    }

    @Test
    void theSelfTestRefusesAnEngineThatSignsWrongly() {
        Engine sound = new JavaEngine();
        assertThat(SelfTest.passes(sound)).isTrue();
        assertThat(SelfTest.passes(corrupting(Engine.class, sound, "sign"))).isFalse();
        assertThat(SelfTest.passes(corrupting(Engine.class, sound, "signInLine")))
                .isFalse();
    }

    /** Flips a bit in each signature that the named method of a secret or a pool makes. */
    private static <T> T corrupting(Class<T> type, T real, String name) {
        InvocationHandler handler = (proxy, method, arguments) -> {
            Object result = method.invoke(real, arguments);
            if (method.getName().equals(name)) {
                ((byte[]) arguments[1])[Engine.SIGNATURE_LENGTH - 1] ^= 1;
            }
            if (result instanceof Engine.Pool pool) {
                return corrupting(Engine.Pool.class, pool, name);
            }
            return result instanceof Engine.Secret secret ? corrupting(Engine.Secret.class, secret, name) : result;
        };
        return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler));
    }

    private Programs.Result buildWithoutCompilers(boolean strict) throws Exception {
        String shell = Programs.require("sh", "dash").toString();
        String script = Target.MAIN.resolve("build.sh").toString();
        String here = directory.toString();
        List<String> command = new ArrayList<>(List.of("env", "CC=no-such-cc", "CC_aarch64=no-such-cross", shell));
        command.addAll(List.of(script, here, here, here, "" + strict, "amd64", "amd64", "aarch64"));
        return Programs.run(directory, command);
    }

    /** Replaces a name in the library by another of its length. */
    private URLClassLoader withAnAlteredLibrary(String name, String altered) throws IOException {
        Engines.requireNative();
        try (InputStream real = P256Scheme.class.getResourceAsStream(LIBRARY)) {
            String library = new String(real.readAllBytes(), ISO_8859_1).replace(name, altered);
            Files.writeString(directory.resolve("libsporf.so"), library, ISO_8859_1);
        }
        return isolated(directory);
    }

    private static void assertFallsBack(ClassLoader loader, String reason) throws Exception {
        String log = Logs.during(() -> assertThat(engineIn(loader)).isEqualTo(JAVA_ENGINE));

        assertThat(log.lines().filter(line -> line.contains("Bouncy Castle")))
                .singleElement()
                .asString()
                .contains("WARN", reason);
    }

    private static String engineIn(ClassLoader loader) throws Exception {
        Class<?> settings = loader.loadClass(PoolSettings.class.getName());
        Class<?> protection = loader.loadClass(MemoryProtection.class.getName());
        Constructor<?> constructor = settings.getConstructor(int.class, int.class, boolean.class);
        try (AutoCloseable scheme = (AutoCloseable) loader.loadClass(P256Scheme.class.getName())
                .getMethod("open", settings, protection)
                .invoke(
                        null,
                        constructor.newInstance(1, 4, true),
                        protection.getField("IF_NATIVE").get(null))) {
            return (String) loader.loadClass(P256Scheme.class.getName())
                    .getMethod("engine")
                    .invoke(scheme);
        }
    }

    /** Loads Sporf afresh, as a second web application would. A folder, if given, stands in for the native one. */
    private static URLClassLoader isolated(@Nullable Path nativeFolder) {
        URL[] classes = {P256Scheme.class.getProtectionDomain().getCodeSource().getLocation()};
        ClassLoader libraries = new ClassLoader(P256Scheme.class.getClassLoader()) {
            @Override
            protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
                if (name.startsWith("dev.sporf.")) {
                    throw new ClassNotFoundException(name);
                }
                return super.loadClass(name, resolve);
            }
        };
        return new URLClassLoader(classes, libraries) {
            @Override
            public @Nullable InputStream getResourceAsStream(String name) {
                if (nativeFolder == null) {
                    return super.getResourceAsStream(name);
                }
                try {
                    return Files.newInputStream(
                            nativeFolder.resolve(Path.of(name).getFileName()));
                } catch (IOException absent) {
                    return null;
                }
            }
        };
    }
}
