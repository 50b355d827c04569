package dev.sporf;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sporf.testing.TestServer;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Demand wakes the real loop, also across the daemon's socket. No refresh falls within a test, so each epoch has a cause. */
class QuoteOnDemandTest {
    @TempDir
    Path directory;

    @Test
    void inProcess() throws Exception {
        SporfSettings.Builder settings = TestServer.settings(directory)
                .refresh(Duration.ofMinutes(10))
                .maxStaleness(Duration.ofMinutes(20))
                .keyLifetime(Duration.ofMinutes(20));
        assertQuotesOnlyOnDemand(settings.build());
    }

    @Test
    void inTheDaemon() throws Exception {
        String[] seldom = {"sporf.epoch.refresh=10m", "sporf.epoch.max-staleness=20m", "sporf.keys.lifetime=20m"};
        try (TestDaemon daemon = TestDaemon.prepare(directory, seldom).start()) {
            assertQuotesOnlyOnDemand(daemon.client().build());
        }
    }

    private void assertQuotesOnlyOnDemand(SporfSettings settings) throws Exception {
        try (TestServer server = TestServer.start(directory, settings)) {
            Wire wire = new Wire(server);
            long before = sealedSize(wire);
            String seal = "";
            for (int i = 0; i < 20; i++) {
                seal = Wire.header(wire.get("/api/a"), "X-Attest-URL");
            }
            assertThat(sealedSize(wire)).isEqualTo(before);

            assertThat(wire.get(seal).statusCode()).isEqualTo(200);
            wire.get("/api/a", "Sporf-Nonce", Wire.NONCE);
            await().until(() -> sealedSize(wire) == before + 21);

            server.handle((request, response) -> {
                response.setContentType("text/event-stream");
                response.flushBuffer();
                // The head's own demand must not be what seals the event.
                if (request.getHeader("Sporf-Nonce") != null) {
                    await().until(() -> sealedSize(wire) == before + 25);
                }
                response.getOutputStream().write("data: a\n\n".getBytes(UTF_8));
                response.flushBuffer();
            });
            wire.get("/api/events", "Accept", "text/event-stream");
            assertThat(sealedSize(wire)).isEqualTo(before + 21);
            wire.get("/api/events", "Accept", "text/event-stream", "Sporf-Nonce", Wire.NONCE);
            await().until(() -> sealedSize(wire) == before + 27);
        }
    }

    private static long sealedSize(Wire wire) throws Exception {
        return wire.json("/sporf/v1/identity").get("epoch").get("size").number();
    }
}
