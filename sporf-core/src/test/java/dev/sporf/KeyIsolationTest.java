package dev.sporf;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sporf.internal.key.MemoryProtection;
import dev.sporf.internal.machine.measurement.ApplicationLog;
import dev.sporf.testing.Programs;
import dev.sporf.testing.TestServer;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** From the setting down to the keys, and from the keys up to the status. */
class KeyIsolationTest {
    private static final String NATIVE_ENABLED = "sporf.native.enabled";

    @TempDir
    Path directory;

    @AfterEach
    void restoreTheNativeLibrary() {
        System.clearProperty(NATIVE_ENABLED);
    }

    @ParameterizedTest
    @ValueSource(strings = {"ecdsa-p256-sha256", "ghr-dl-1024"})
    void nativeKeysAreProtectedUnlessThatIsTurnedOff(String scheme) throws IOException {
        Programs.assume(MemoryProtection.nativeObstacle().isEmpty(), "The native library needs gcc");

        assertThat(protection(scheme, null)).startsWith("memory (off the heap, guard pages");
        assertThat(protection(scheme, KeyIsolation.MEMORY)).startsWith("memory (");
        assertThat(protection(scheme, KeyIsolation.NONE)).isEqualTo("none (in ordinary native memory)");
    }

    @ParameterizedTest
    @ValueSource(strings = {"ecdsa-p256-sha256", "ghr-dl-1024"})
    void javaKeysAreReportedByDefaultAndRefusedIfMemoryIsAskedFor(String scheme) throws IOException {
        System.setProperty(NATIVE_ENABLED, "false");

        assertThat(protection(scheme, null)).isEqualTo("none (on the Java heap)");
        assertThatThrownBy(() -> protection(scheme, KeyIsolation.MEMORY))
                .hasMessageContainingAll("sporf.keys.isolation=memory needs the native library", NATIVE_ENABLED);
    }

    private String protection(String scheme, @Nullable KeyIsolation isolation) throws IOException {
        SporfSettings settings = TestServer.settings(directory)
                .scheme(scheme)
                .poolSize(4)
                .isolation(isolation)
                .build();
        InProcess backend = new InProcess(settings, new ApplicationLog());
        backend.start();
        try {
            return backend.status().keys().pool().protection();
        } finally {
            backend.stop();
        }
    }
}
