package dev.sporf.timeserver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sporf.internal.machine.time.TimeClient;
import dev.sporf.internal.machine.time.TimeReading;
import dev.sporf.internal.protocol.log.LogName;
import dev.sporf.internal.protocol.wire.RunId;
import dev.sporf.testing.Swtpm;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class TimeServerTest {
    @Test
    void aClientFollowsItThroughATpmResetAndARestart(@TempDir Path directory) throws Exception {
        try (Swtpm swtpm = Swtpm.start(directory);
                TimeServer first = TimeServer.start(0, swtpm.device(), directory);
                TimeClient client = TimeClient.connect(first.url(), System::nanoTime)) {
            assertThat(client.read().software()).isFalse();

            RunId run = runOf(client);
            swtpm.restart();
            RunId afterReset = awaitRunOtherThan(run, client);

            first.close();
            await().until(() -> client.trouble().isPresent());
            try (TimeServer second = TimeServer.start(first.url().getPort(), swtpm.device(), directory)) {
                assertThat(second.url()).isEqualTo(first.url());
                awaitRunOtherThan(afterReset, client);
            }
            TimeReading reading = client.read();
            assertThat(reading.logs().get(LogName.APPLICATION).count())
                    .isPositive()
                    .isEqualTo(reading.time()
                            .attestation()
                            .log(LogName.APPLICATION)
                            .count());
        }
    }

    private static RunId awaitRunOtherThan(RunId run, TimeClient client) {
        return await().atMost(Duration.ofSeconds(30)).until(() -> runOf(client), next -> !next.equals(run));
    }

    private static RunId runOf(TimeClient client) {
        return client.read().time().attestation().run();
    }
}
