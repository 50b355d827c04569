package dev.sporf.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.sun.management.UnixOperatingSystemMXBean;
import dev.sporf.internal.protocol.log.LogEntry;
import dev.sporf.internal.protocol.wire.Sha256;
import dev.sporf.spring.autoconfigure.SporfAutoConfiguration;
import dev.sporf.testing.Swtpm;
import dev.sporf.timeserver.TimeServer;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.WebApplicationContextRunner;
import org.springframework.context.ConfigurableApplicationContext;

/** With every part that holds a thread or a descriptor: a TPM, a time server and an IMA list. */
@Tag("slow")
class RestartTest {
    private static final int CYCLES = 20;

    @Test
    void aStoppedContextHoldsNoThreadOrDescriptor(@TempDir Path directory) throws Exception {
        LogEntry entry = LogEntry.of("/usr/bin/java", Sha256.of());
        Path list = Files.write(directory.resolve("ima"), entry.bytes());
        try (Swtpm tpm = Swtpm.start(directory.resolve("tpm"));
                TimeServer time = TimeServer.start(0, null, directory.resolve("time"))) {
            // The entry's template data follows its PCR, template hash, template name and length.
            tpm.extend(10, Sha256.of(Arrays.copyOfRange(entry.bytes(), 38, entry.bytes().length)));
            Set<Thread> others = sporfThreads();
            new WebApplicationContextRunner()
                    .withConfiguration(AutoConfigurations.of(SporfAutoConfiguration.class))
                    .withPropertyValues(
                            "sporf.enabled=true",
                            "sporf.tpm.device=" + tpm.device(),
                            "sporf.time.url=" + time.url(),
                            "sporf.ima.log=" + list,
                            "sporf.keys.pool-size=64")
                    .run(context -> cycle(context, others));
        }
    }

    private static void cycle(ConfigurableApplicationContext context, Set<Thread> others) {
        context.stop();
        long descriptors = openDescriptors();
        for (int i = 0; i < CYCLES; i++) {
            context.start();
            assertThat(sporfThreads())
                    .extracting(Thread::getName)
                    .contains("sporf-epoch", "sporf-keys-1", "sporf-tpm", "sporf-time-client");
            context.stop();
        }
        await().untilAsserted(() -> {
            assertThat(sporfThreads()).isSubsetOf(others);
            // The rest of this JVM opens a few; one for each cycle would be a leak.
            assertThat(openDescriptors()).isLessThan(descriptors + CYCLES / 2);
        });
    }

    private static Set<Thread> sporfThreads() {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().matches("sporf-(epoch|keys-\\d+|tpm|time-client)"))
                .collect(Collectors.toSet());
    }

    private static long openDescriptors() {
        return ((UnixOperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean()).getOpenFileDescriptorCount();
    }
}
