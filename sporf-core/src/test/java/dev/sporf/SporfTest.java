package dev.sporf;

import static dev.sporf.Wire.header;
import static dev.sporf.Wire.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.sporf.internal.protocol.log.LogName;
import dev.sporf.internal.protocol.log.LogReader;
import dev.sporf.internal.protocol.proof.Attestation;
import dev.sporf.internal.protocol.proof.Identity;
import dev.sporf.internal.protocol.proof.Seal;
import dev.sporf.internal.protocol.wire.RunId;
import dev.sporf.testing.Swtpm;
import dev.sporf.testing.TestServer;
import dev.sporf.testing.TpmRelay;
import jakarta.servlet.AsyncContext;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The epoch loop's thread, and starting and stopping, with swtpm where a TPM matters. */
@Tag("slow")
class SporfTest {
    @TempDir
    Path directory;

    @Test
    void noResponseWaitsForAQuoteThatTakes900Milliseconds() throws Exception {
        try (Swtpm tpm = Swtpm.start(directory.resolve("tpm"))) {
            TpmRelay relay = tpm.relay();
            try (TestServer server = start(settings().tpmDevice(relay.device()))) {
                Wire wire = new Wire(server);
                relay.delayQuotes(Duration.ofMillis(900));
                relay.hold();
                var first = wire.get("/api/x");
                var seal = wire.getAsync(header(first, "X-Attest-URL"));
                await().until(() -> relay.isHolding() && server.sporf().status().waitingForSeal() == 1);
                long epochs = server.sporf().status().epochs();

                for (int i = 0; i < 20; i++) {
                    wire.verified(wire.get("/api/x"));
                }
                assertThat(server.sporf().status().epochs()).isEqualTo(epochs);
                assertThat(seal).isNotDone();

                relay.release();
                assertThat(seal.get().statusCode()).isEqualTo(200);
            }
        }
    }

    @Test
    void refusesBeforeTheHandlerWhileTheTpmIsGoneAndRecoversInANewRun() throws Exception {
        SporfSettings.Builder quick = settings().refresh(Duration.ofMillis(200)).maxStaleness(Duration.ofSeconds(2));
        try (Swtpm tpm = Swtpm.start(directory.resolve("tpm"));
                TestServer server = start(quick.tpmDevice(tpm.device()))) {
            Wire wire = new Wire(server);
            RunId before = runOf(wire);
            AtomicInteger handled = new AtomicInteger();
            server.handle((request, response) -> handled.incrementAndGet());

            tpm.stop();
            await().until(() -> !server.sporf().status().isSigning()
                    && server.sporf().status().quoteTrouble().isPresent());
            var refused = wire.get("/api/x");
            assertThat(refused.statusCode()).isEqualTo(503);
            assertThat(text(refused)).contains("was not carried out");
            assertThat(header(refused, "Retry-After")).isNotNull();
            assertThat(handled).hasValue(0);

            tpm.restart();
            await().until(() -> server.sporf().status().isSigning());
            wire.verified(wire.get("/api/x"));
            assertThat(runOf(wire)).isNotEqualTo(before);
        }
    }

    @Test
    void aDelayedQuoteDelaysTheSeal() throws Exception {
        Duration delay = Duration.ofMillis(700);
        try (TestServer server = start(settings())) {
            Wire wire = new Wire(server);
            wire.get(header(wire.get("/api/x"), "X-Attest-URL"));
            server.sporf().delayQuotes(delay);

            long before = System.nanoTime();
            var seal = wire.get(header(wire.get("/api/x"), "X-Attest-URL"));

            assertThat(seal.statusCode()).isEqualTo(200);
            assertThat(Duration.ofNanos(System.nanoTime() - before)).isGreaterThanOrEqualTo(delay);
            assertThatThrownBy(() -> server.sporf().delayQuotes(Duration.ofMillis(-1)))
                    .isInstanceOf(IllegalArgumentException.class);
            assertThatThrownBy(() -> server.sporf().delayQuotes(Duration.ofSeconds(3)))
                    .isInstanceOf(IllegalArgumentException.class);
        }
    }

    @Test
    void aTpmThatCannotBeReachedStopsStartUp() throws IOException {
        Sporf sporf = Sporf.create(
                settings().tpmDevice(directory.resolve("no-tpm").toString()).build());

        assertCannotStart(sporf, StartException.Kind.TPM_UNAVAILABLE, "sporf.tpm.device");
    }

    @Test
    void anImaListThatIsMissingStopsStartUp() throws IOException {
        try (Swtpm tpm = Swtpm.start(directory.resolve("tpm"))) {
            String list = directory.resolve("no-list").toString();
            Sporf sporf =
                    Sporf.create(settings().tpmDevice(tpm.device()).imaLog(list).build());

            assertCannotStart(sporf, StartException.Kind.IMA_UNREADABLE, "sporf.ima.log");
        }
    }

    @Test
    void aStateDirectoryThatIsAFileStopsStartUp() throws IOException {
        Path file = Files.createFile(directory.resolve("file"));

        assertCannotStart(
                Sporf.create(settings().stateDir(file).build()), StartException.Kind.OTHER, "sporf.state-dir");
    }

    private static void assertCannotStart(Sporf sporf, StartException.Kind kind, String setting) {
        assertThatThrownBy(sporf::start).isInstanceOfSatisfying(StartException.class, e -> {
            assertThat(e.kind()).isEqualTo(kind);
            assertThat(e.remedy()).contains(setting);
        });
        assertThat(sporf.isRunning()).isFalse();
    }

    @Test
    void aStopRefusesNewRequestsDrainsAndSealsTheLastResponse() throws Exception {
        try (TestServer server = start(settings())) {
            Wire wire = new Wire(server);
            CompletableFuture<AsyncContext> underWay = new CompletableFuture<>();
            server.handle((request, response) -> underWay.complete(request.startAsync()));
            var last = wire.getAsync("/api/x");
            AsyncContext async = underWay.get();

            CompletableFuture<Void> stopped = CompletableFuture.runAsync(server.sporf()::stop);
            await().until(() -> !server.sporf().status().isSigning());
            assertThat(wire.get("/api/x").statusCode()).isEqualTo(503);
            assertThat(stopped).isNotDone();

            async.complete();
            stopped.get();
            assertThat(wire.get(header(wire.verified(last.get()), "X-Attest-URL"))
                            .statusCode())
                    .isEqualTo(200);
        }
    }

    @Test
    void aResponseThatOutlastsTheStopSaysThatItWasCarriedOut() throws Exception {
        try (TestServer server = start(settings().drainTimeout(Duration.ZERO))) {
            server.handle((request, response) -> server.sporf().stop());
            var response = new Wire(server).get("/api/x");

            assertThat(response.statusCode()).isEqualTo(503);
            assertThat(text(response)).contains("was carried out");
            assertThat(header(response, "Retry-After")).isNull();
        }
    }

    @Test
    void aRestartBeginsANewRunAndLeaksNoThread() throws Exception {
        Set<Thread> others = Thread.getAllStackTraces().keySet();
        try (TestServer server = start(settings())) {
            Wire wire = new Wire(server);
            RunId before = runOf(wire);

            server.sporf().stop();
            assertThat(Thread.getAllStackTraces().keySet())
                    .noneMatch(thread -> thread.getName().startsWith("sporf-") && !others.contains(thread));
            assertThat(server.sporf().status().poolAvailable()).isZero();

            server.sporf().start();
            wire.verified(wire.get("/api/x"));
            assertThat(runOf(wire)).isNotEqualTo(before);
        }
    }

    @Test
    void codeThatIsMeasuredLaterIsInTheNextSeal() throws Exception {
        try (TestServer server = start(settings())) {
            Wire wire = new Wire(server);
            server.sporf().measure("plug-in", new byte[] {1});
            Attestation sealed = Seal.read(wire.json(header(wire.get("/api/x"), "X-Attest-URL")))
                    .epoch()
                    .attestation();
            long count = sealed.log(LogName.APPLICATION).count();

            var entry = wire.get(
                    "/sporf/v1/measurements/" + sealed.run() + "/application?from=" + (count - 1) + "&to=" + count);
            assertThat(new LogReader(entry.body()).next().name()).isEqualTo("plug-in");
        }
    }

    @Test
    void onFailureUnsignedNeverRisksTheService() throws Exception {
        try (TestServer server = start(settings().onFailure(OnFailure.UNSIGNED).maxBodySize(100))) {
            Wire wire = new Wire(server);
            server.handle((request, response) ->
                    response.getWriter().print("x".repeat(Integer.parseInt(request.getQueryString()))));
            wire.verified(wire.get("/api/x?100"));

            var tooLarge = wire.get("/api/x?101");
            server.sporf().stop();
            var stopped = wire.get("/api/x?1");

            assertThat(tooLarge.body()).hasSize(101);
            assertThat(stopped.body()).hasSize(1);
            assertThat(List.of(tooLarge, stopped)).allMatch(response -> header(response, "Signature") == null);
        }
    }

    @Test
    void aSettingThatCannotWorkIsNamed() {
        assertThatThrownBy(() -> settings().refresh(Duration.ofSeconds(30)).build())
                .hasMessageContainingAll("sporf.epoch.refresh", "sporf.epoch.max-staleness");
        assertThatThrownBy(() -> settings().workers(0).build()).hasMessageContaining("sporf.keys.workers");
        assertThatThrownBy(
                        () -> settings().publicUrl(URI.create("shop.example")).build())
                .hasMessageContaining("sporf.public-url");
    }

    private SporfSettings.Builder settings() {
        return TestServer.settings(directory);
    }

    private TestServer start(SporfSettings.Builder settings) throws IOException {
        return TestServer.start(directory, settings.build());
    }

    private static RunId runOf(Wire wire) throws Exception {
        return Identity.read(wire.json("/sporf/v1/identity"))
                .epoch()
                .attestation()
                .run();
    }
}
