package dev.sporf.internal.key;

import static dev.sporf.internal.key.HeldSecrets.POOLED;
import static dev.sporf.internal.key.HeldSecrets.PRIME;
import static dev.sporf.internal.key.HeldSecrets.SEED;
import static dev.sporf.internal.key.HeldSecrets.SIGNING_KEY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sporf.testing.Programs;
import dev.sporf.testing.Service;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Searches the heap dump and the kernel's core dump of a {@link KeyHolder} for its secrets. */
@Tag("slow")
class DumpTest {
    private static final List<String> SMALL_JVM = List.of(
            "-Xmx16m",
            "-XX:+UseSerialGC",
            "-XX:+UnlockDiagnosticVMOptions",
            "-XX:-DumpPrivateMappingsInCore", // Only files that it has not written to, such as the JDK's classes.
            "-XX:-DumpSharedMappingsInCore",
            "-XX:TieredStopAtLevel=1",
            "-XX:ReservedCodeCacheSize=16m",
            "-XX:CompressedClassSpaceSize=16m");

    @TempDir
    Path directory;

    private record Found(Set<String> inHeap, Set<String> inCore, String output) {}

    @BeforeAll
    static void requireCoreFiles() throws Exception {
        Engines.requireNative();
        Assumptions.assumeTrue(
                Files.readString(Path.of("/proc/sys/kernel/core_pattern")).startsWith("core"),
                "Core dumps go elsewhere: run sysctl kernel.core_pattern=core");
    }

    @Test
    void withProtectionNeitherHoldsASecret() throws Exception {
        Found found = dump(MemoryProtection.REQUIRED, "-Dsporf.native.kernel=auto");

        assertThat(found.inHeap).isEmpty();
        assertThat(found.inCore).isEmpty();
    }

    @Test
    void withoutAVectorKernelNeitherHoldsASecret() throws Exception {
        Found found = dump(MemoryProtection.REQUIRED, "-Dsporf.native.kernel=none");

        assertThat(found.inHeap).isEmpty();
        assertThat(found.inCore).isEmpty();
        assertThat(found.output).doesNotContain("copied by libcrypto");
    }

    @Test
    void withoutProtectionTheCoreHoldsThem() throws Exception {
        Found found = dump(MemoryProtection.OFF, "-Dsporf.native.kernel=auto");

        assertThat(found.inHeap).isEmpty();
        assertThat(found.inCore).contains(SIGNING_KEY, POOLED, PRIME, SEED);
    }

    @Test
    void withTheJavaEngineBothHoldThem() throws Exception {
        Found found = dump(MemoryProtection.OFF, "-Dsporf.native.enabled=false");

        assertThat(found.inHeap).contains(SIGNING_KEY);
        assertThat(found.inCore).contains(SIGNING_KEY);
    }

    private Found dump(MemoryProtection protection, String option) throws Exception {
        List<String> command = new ArrayList<>(
                List.of("sh", "-c", "ulimit -c unlimited && MALLOC_ARENA_MAX=1 exec \"$@\"", "sh", Programs.java()));
        command.addAll(SMALL_JVM);
        command.addAll(List.of(option, "-cp", Programs.classPath(), KeyHolder.class.getName(), protection.name()));
        try (Service holder = Service.start(directory, command)) {
            long pid = Long.parseLong(holder.awaitOutput("ready (\\d+)\\n"));
            SecretSearch search = HeldSecrets.of(pid, holder.output().lines().toList());
            return new Found(search.in(directory.resolve(KeyHolder.HEAP_DUMP)), search.in(abort(pid)), holder.output());
        }
    }

    private Path abort(long pid) throws Exception {
        ProcessHandle process = ProcessHandle.of(pid).orElseThrow();
        Programs.run(directory, List.of("sh", "-c", "kill -ABRT " + pid));
        await().atMost(Duration.ofMinutes(1)).until(() -> !process.isAlive());
        try (Stream<Path> files = Files.list(directory)) {
            return files.filter(file -> file.getFileName().toString().startsWith("core"))
                    .findFirst()
                    .orElseThrow();
        }
    }
}
