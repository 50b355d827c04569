package dev.sporf.internal.machine.measurement;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sporf.internal.protocol.log.LogEntry;
import dev.sporf.internal.protocol.log.MeasurementList;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ApplicationLogTest {
    private final ApplicationLog log = new ApplicationLog();

    @Test
    void theSameNameAndDigestTwiceAddsNothing(@TempDir Path folder) throws IOException {
        log.measure("plugin", new byte[] {1});
        log.measure("plugin", Files.write(folder.resolve("p"), new byte[] {1}));
        log.measure("other", new byte[] {1});
        log.measure("plugin", new byte[] {2});

        assertThat(Logs.entries(log.served())).extracting(LogEntry::name).containsExactly("plugin", "other", "plugin");
    }

    @Test
    void everySnapshotReplaysWhileThreadsMeasure() throws IOException {
        List<ApplicationLog.Snapshot> snapshots = IntStream.range(0, 300)
                .parallel()
                .mapToObj(i -> {
                    log.measure("class" + i, new byte[0]);
                    return log.snapshot();
                })
                .toList();

        List<LogEntry> entries = Logs.entries(log.served());
        assertThat(entries).hasSize(300);
        for (ApplicationLog.Snapshot snapshot : snapshots) {
            assertThat(new MeasurementList(entries.subList(0, snapshot.count())).head())
                    .isEqualTo(snapshot.head());
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "a\0b"})
    void refusesANameThatTheFormatCannotHold(String name) {
        assertThatThrownBy(() -> log.measure(name, new byte[0])).isInstanceOf(IllegalArgumentException.class);
    }

    @Test
    void coversAClassLoaderAndItsParents(@TempDir Path folder) throws IOException {
        URL[] urls = {Jars.library(folder.resolve("p.jar"), "plugin").toUri().toURL()};
        try (URLClassLoader parent = new URLClassLoader(urls)) {
            ClassLoader opaque = new ClassLoader(parent) {};

            assertThat(Logs.entries(ApplicationLog.ofThisProcess(opaque).served()))
                    .extracting(LogEntry::name)
                    .contains(
                            "plugin.jar",
                            "unmeasured/loader/" + opaque.getClass().getName());
        }
    }
}
