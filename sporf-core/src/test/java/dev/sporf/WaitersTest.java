package dev.sporf;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sporf.testing.TestServer;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The application bounds its waiters, since their connections are on its heap and not on the daemon's. */
class WaitersTest {
    private static final Duration PATIENCE = Duration.ofSeconds(15);

    @TempDir
    Path directory;

    @Test
    void theDefaultFollowsTheHeap() {
        assertThat(EpochSettings.defaultMaxWaiting(256 << 20)).isEqualTo(512);
        assertThat(EpochSettings.defaultMaxWaiting(Long.MAX_VALUE)).isEqualTo(4096);
    }

    @Test
    void aDaemonWithMorePlacesDoesNotRaiseTheBound() throws Exception {
        try (TestDaemon daemon = TestDaemon.prepare(directory, "sporf.epoch.min-interval=19s")
                        .start();
                TestServer server = serve(daemon.client())) {
            Wire wire = new Wire(server);
            String seal = Wire.header(wire.get("/api/x"), "X-Attest-URL");
            var unused = wire.getAsync(seal);
            await().atMost(PATIENCE).until(() -> server.sporf().status().waitingForSeal() == 1);

            assertCrowded(wire.get(seal));
            assertThat(wire.get("/sporf/v1/identity").statusCode()).isEqualTo(200);
        }
    }

    @Test
    void aSilentDaemonHoldsFewRequestsWhateverTheyAskFor() throws Exception {
        Path front = directory.resolve("front.sock");
        try (TestDaemon daemon = TestDaemon.prepare(directory).start();
                SocketRelay relay = new SocketRelay(front, daemon.socket());
                TestServer server = serve(daemon.client().daemonSocket(front))) {
            Wire wire = new Wire(server);
            relay.stall();
            List<CompletableFuture<HttpResponse<byte[]>>> asked = Stream.generate(
                            () -> wire.getAsync("/sporf/v1/identity"))
                    .limit(1 + 128 + 5)
                    .toList();
            try {
                await().atMost(PATIENCE)
                        .until(() ->
                                asked.stream().filter(CompletableFuture::isDone).count() == 5);
                asked.stream().filter(CompletableFuture::isDone).forEach(answer -> assertCrowded(answer.join()));
            } finally {
                relay.resume();
            }

            assertThat(asked)
                    .filteredOn(answer -> answer.join().statusCode() == 200)
                    .hasSize(1 + 128);
            assertThat(wire.get("/sporf/v1/identity").statusCode()).isEqualTo(200);
        }
    }

    private TestServer serve(SporfSettings.Builder settings) throws Exception {
        PuzzleSettings unguarded = PuzzleSettings.builder().mode(PuzzleMode.OFF).build();
        TestServer server = TestServer.start(
                directory, settings.puzzles(unguarded).maxWaiting(1).build());
        await().atMost(PATIENCE).until(() -> server.sporf().status().isSigning());
        return server;
    }

    private static void assertCrowded(HttpResponse<byte[]> answer) {
        assertThat(answer.statusCode()).isEqualTo(503);
        assertThat(Wire.header(answer, "Retry-After")).isEqualTo("1");
        assertThat(Wire.text(answer)).contains("sporf.proofs.max-waiting");
    }
}
