package dev.sporf;

import static dev.sporf.Wire.header;
import static dev.sporf.Wire.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sporf.internal.Threads;
import dev.sporf.testing.TestServer;
import jakarta.servlet.AsyncContext;
import jakarta.servlet.DispatcherType;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** What a server does between the order to stop and the closing of its socket. */
@Timeout(120)
@Tag("slow")
class DrainTest {
    private static final Duration FOREVER = Duration.ofHours(1);

    @TempDir
    Path directory;

    @Test
    void twinsAreTurnedAwayAlikeWhileTheRequestUnderWayEndsAndSeals() throws Exception {
        try (TestServer server = start(settings().minInterval(Duration.ofSeconds(3)))) {
            assertDrains(server);
        }
    }

    @Test
    void behindADaemon() throws Exception {
        try (TestDaemon daemon = TestDaemon.prepare(directory).start();
                TestServer server = start(daemon.client())) {
            assertDrains(server);
        }
    }

    @Test
    void whenTheSharedStoreIsDown() throws Exception {
        MapStore store = new MapStore();
        store.down = true;
        try (TestServer server = start(settings().sharedStore(store))) {
            assertDrains(server);
        }
    }

    @Test
    void withASharedStoreNobodyIsTurnedAwayAndAnotherNodeSealsTheLastResponse() throws Exception {
        MapStore store = new MapStore();
        Path elsewhere = directory.resolve("other");
        try (TestServer server = start(settings().sharedStore(store).linger(FOREVER));
                TestServer other = TestServer.start(
                        elsewhere,
                        TestServer.settings(elsewhere).sharedStore(store).build())) {
            Wire wire = new Wire(server);
            wire.get("/api/x");

            server.sporf().drain(FOREVER);
            assertThat(wire.get("/plain/x").statusCode()).isEqualTo(200);
            HttpResponse<byte[]> last = wire.verified(wire.get("/api/x"));
            server.sporf().stop();

            assertSeals(new Wire(other), last);
        }
    }

    @Test
    void aStreamThatOpensDuringTheShutdownIsCut() throws Exception {
        try (TestServer server = start(settings().sharedStore(new MapStore()));
                SporfTopic topic = SporfTopic.create()) {
            server.handle(topic::subscribe);
            server.sporf().drain(FOREVER);

            assertThat(new Wire(server).getAsync("/api/x").handle((response, cut) -> true))
                    .succeedsWithin(Duration.ofMinutes(1));
            await().until(() -> topic.subscribers() == 0);
        }
    }

    @Test
    void aStreamThatHoldsItsThreadIsCutAndNotWaitedFor() throws Exception {
        try (TestServer server = start(settings())) {
            CompletableFuture<Void> drained = new CompletableFuture<>();
            server.handle((request, response) -> {
                response.setContentType("text/event-stream");
                response.getWriter().print("data: first\n\n");
                response.flushBuffer();
                server.sporf().drain(FOREVER);
                drained.complete(null);
                response.getWriter().print("data: second\n\n");
            });
            var stream = new Wire(server).getAsync("/api/x");

            assertThat(text(stream.get())).contains("first").doesNotContain("second");
            assertThat(drained).succeedsWithin(Duration.ofMinutes(1));
        }
    }

    @Test
    void aRequestThatIsStillBeingRoutedIsWaitedForAndSigned() throws Exception {
        try (TestServer server = start(settings())) {
            Wire wire = new Wire(server);
            CompletableFuture<Void> arrived = new CompletableFuture<>();
            CompletableFuture<Void> routed = new CompletableFuture<>();
            server.handle((request, response) -> {
                arrived.complete(null);
                routed.join();
                SporfFilter.sign(request);
            });
            var late = wire.getAsync("/plain/x");
            arrived.get();

            Thread drain = beginToDrain(server);
            try {
                await().during(Duration.ofMillis(300)).until(drain::isAlive);
            } finally {
                routed.complete(null);
            }
            drain.join();

            assertSeals(wire, wire.verified(late.get()));
        }
    }

    @Test
    void aRequestThatOutlastsTheGracePeriodIsStillSignedAndQuoted() throws Exception {
        try (TestServer server = start(settings())) {
            Wire wire = new Wire(server);
            server.handle((request, response) -> server.sporf().drain(Duration.ZERO));
            HttpResponse<byte[]> last = wire.verified(wire.get("/api/x"));
            server.sporf().stop();

            assertThat(last.statusCode()).isEqualTo(200);
            assertSeals(wire, last);
        }
    }

    @Test
    void onFailureUnsignedServesLatecomersUnsigned() throws Exception {
        try (TestServer server = start(settings().onFailure(OnFailure.UNSIGNED))) {
            server.sporf().drain(FOREVER);

            for (String twin : List.of("/api/x", "/plain/x")) {
                HttpResponse<byte[]> response = new Wire(server).get(twin);
                assertThat(text(response)).isEqualTo("hello");
                assertThat(header(response, "Signature")).isNull();
            }
        }
    }

    @Test
    void requestsForProofsProlongTheLingerButNotForGood() throws Exception {
        Duration linger = Duration.ofMillis(500);
        try (TestServer server = start(settings().linger(linger))) {
            Wire wire = new Wire(server);
            HttpResponse<byte[]> last = wire.get("/api/x");
            assertSeals(wire, last);

            long began = System.nanoTime();
            Thread drain = beginToDrain(server);
            long lastHeard = began;
            for (long asked = began; drain.isAlive(); drain.join(20)) {
                lastHeard = asked;
                asked = System.nanoTime();
                assertSeals(wire, last);
            }

            long earliestEnd = Math.min(lastHeard - began + linger.toNanos(), 5 * linger.toNanos());
            assertThat(System.nanoTime() - began).isGreaterThanOrEqualTo(earliestEnd);
        }
    }

    private static void assertDrains(TestServer server) throws Exception {
        Wire wire = new Wire(server);
        CompletableFuture<AsyncContext> underWay = new CompletableFuture<>();
        server.handle((request, response) -> underWay.complete(request.startAsync()));
        var last = wire.getAsync("/api/x");
        AsyncContext async = underWay.get();
        server.handle((request, response) -> {});

        Thread drain = beginToDrain(server);
        for (String twin : List.of("/api/x", "/plain/x")) {
            HttpResponse<byte[]> refused = wire.get(twin);
            assertThat(refused.statusCode()).isEqualTo(503);
            assertThat(header(refused, "Retry-After")).isEqualTo("1");
            assertThat(text(refused)).contains("not carried out");
        }
        assertThat(drain.isAlive()).isTrue();

        async.complete();
        drain.join();
        String atOnce = header(wire.verified(last.get()), "X-Attest-URL").replace("?", "?wait=0&");
        assertThat(wire.get(atOnce).statusCode()).isEqualTo(200);

        server.sporf().stop();
        server.sporf().start();
        wire.verified(wire.get("/api/x"));
    }

    private static Thread beginToDrain(TestServer server) {
        Thread drain = Threads.start("drain", () -> server.sporf().drain(FOREVER));
        await().until(() -> !server.sporf().status().isStarted());
        return drain;
    }

    private static void assertSeals(Wire wire, HttpResponse<byte[]> response) throws Exception {
        assertThat(wire.get(header(response, "X-Attest-URL")).statusCode()).isEqualTo(200);
    }

    private SporfSettings.Builder settings() {
        return TestServer.settings(directory);
    }

    /** As under Spring, the filter sees the unsigned routes too. */
    private TestServer start(SporfSettings.Builder settings) throws IOException {
        return TestServer.start(directory, settings.build(), (context, sporf) -> {
            var filter = context.addFilter(
                    "unsigned",
                    SporfFilter.builder(sporf).signing(request -> false).build());
            filter.setAsyncSupported(true);
            filter.addMappingForUrlPatterns(EnumSet.of(DispatcherType.REQUEST), false, "/plain/*");
        });
    }
}
