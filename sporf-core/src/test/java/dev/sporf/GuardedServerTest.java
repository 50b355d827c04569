package dev.sporf;

import static dev.sporf.Wire.header;
import static dev.sporf.Wire.text;
import static dev.sporf.internal.protocol.puzzle.PuzzleFields.PUZZLE;
import static dev.sporf.internal.protocol.puzzle.PuzzleFields.SOLUTION;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.sporf.internal.protocol.puzzle.AuraSolution;
import dev.sporf.internal.protocol.puzzle.Challenge;
import dev.sporf.internal.protocol.puzzle.FvdsSolution;
import dev.sporf.internal.protocol.puzzle.PuzzleTarget;
import dev.sporf.internal.protocol.puzzle.PuzzleVectors;
import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.testing.TestServer;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The guard in a real container. */
@Tag("slow")
class GuardedServerTest {
    private static final String SCHEME = "ghr-dl-1024";
    private static final Duration NO_SECOND_EPOCH = Duration.ofSeconds(19);

    @TempDir
    Path directory;

    private final Deque<AutoCloseable> opened = new ArrayDeque<>();
    private final AtomicInteger handled = new AtomicInteger();
    private TestServer server;
    private Wire wire;

    @AfterEach
    void close() throws Exception {
        for (AutoCloseable each : opened) {
            each.close();
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void whatIsScarceMustBePaidFor(boolean inDaemon) throws Exception {
        SporfSettings.Builder settings =
                inDaemon ? daemon("sporf.keys.scheme=" + SCHEME) : TestServer.settings(directory);
        serve(settings.scheme(SCHEME), puzzles().mode(PuzzleMode.ALWAYS));

        HttpResponse<byte[]> asked = wire.get("/api/a");
        assertThat(asked.statusCode()).isEqualTo(429);
        assertThat(header(asked, "Retry-After")).isEqualTo("1");
        assertThat(header(asked, "Cache-Control")).isEqualTo("no-store");
        assertThat(header(asked, "Content-Type")).isEqualTo("application/problem+json");
        assertThat(text(asked)).contains("Too Many Requests", "not carried out", SOLUTION);
        assertThat(handled).hasValue(0);

        String solution = solve(asked);
        HttpResponse<byte[]> served = wire.get("/api/a", SOLUTION, solution);
        assertThat(header(served, "Signature")).isNotNull();
        assertThat(wire.get("/api/a", SOLUTION, solution).statusCode()).isEqualTo(429);
        assertThat(handled).hasValue(1);

        String seal = header(served, "X-Attest-URL");
        await().until(() -> wire.get(seal).statusCode() == 200);
        await().until(() -> server.sporf().status().poolAvailable() > 4);
        assertThat(pay("/sporf/v1/leases?keys=1").statusCode()).isEqualTo(200);
        assertThat(pay(logOf(seal, 0)).statusCode()).isEqualTo(200);
        assertThat(pay(logOf(seal, 0).replace("/v1/", "/v1/sources/none/")).statusCode())
                .isEqualTo(404);
        assertThat(pay("/sporf/v1/enrolment/activation").statusCode()).isEqualTo(404);
        assertThat(wire.get("/sporf/v1/identity").statusCode()).isEqualTo(200);
        assertThat(wire.get("/plain/a").statusCode()).isEqualTo(200);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void placesToWaitGoToAnyoneThenToPayersThenToKnownClients(boolean inDaemon) throws Exception {
        SporfSettings.Builder settings = inDaemon
                ? daemon("sporf.epoch.min-interval=19s")
                : TestServer.settings(directory).minInterval(NO_SECOND_EPOCH);
        Path clients = Files.writeString(directory.resolve("clients"), PuzzleVectors.PUBLIC_FILE);
        serve(
                settings.maxWaiting(10).publicUrl(URI.create("https://shop.example/shop")),
                puzzles().mode(PuzzleMode.ALWAYS).knownClients(clients).reserved(40));
        String seal = header(wire.get("/api/a"), "X-Attest-URL").replaceFirst("^/shop", "");

        for (int i = 1; i <= 6; i++) {
            waitIn(i, seal, solve(wire.get(seal)));
        }
        assertThat(pay(seal).statusCode()).isEqualTo(503);
        assertThat(wire.get(seal.replaceFirst("=\\d+", "=0")).statusCode())
                .as("a seal that is ready")
                .isEqualTo(200);

        URI url = URI.create(seal);
        PuzzleTarget seen = new PuzzleTarget("GET", "shop.example", "/shop" + url.getPath(), "?" + url.getQuery());
        waitIn(
                7,
                seal,
                FvdsSolution.solve(challenge(wire.get(seal)), seen, PuzzleVectors.KEY)
                        .field());
        PuzzleStatus status = server.sporf().status().puzzles();
        assertThat(List.of(status.issued(), status.solved(), status.signed(), status.turnedAway()))
                .containsExactly(8L, 7L, 1L, 1L);
    }

    @Test
    void aFloodIsAskedBeforeTheKeysRunOutAndAPayerIsServed() throws Exception {
        serve(TestServer.settings(directory).scheme(SCHEME).poolSize(900), puzzles());
        await().atMost(Duration.ofMinutes(1))
                .until(() -> server.sporf().status().poolAvailable() == 900);
        assertThat(server.sporf().status().puzzles().asking()).isEmpty();

        HttpResponse<byte[]> answer = wire.get("/sporf/v1/leases?keys=100");
        assertThat(answer.statusCode()).isEqualTo(200);
        for (int i = 0; i < 20 && answer.statusCode() == 200; i++) {
            answer = wire.get("/sporf/v1/leases?keys=100");
        }

        assertThat(answer.statusCode()).isEqualTo(429);
        assertThat(wire.get("/sporf/v1/leases?keys=100", SOLUTION, solve(answer))
                        .statusCode())
                .isEqualTo(200);
        assertThat(wire.get("/api/a").statusCode()).isEqualTo(200);
    }

    @Test
    void logsAreFreeWithinTheirBudget() throws Exception {
        serve(TestServer.settings(directory), puzzles().logRate(1));
        String seal = header(wire.get("/api/a"), "X-Attest-URL");

        assertThat(wire.get(logOf(seal, 1_000_000)).statusCode()).isEqualTo(404);
        assertThat(wire.get(logOf(seal, 10)).statusCode()).isEqualTo(200);
        assertThat(pay(logOf(seal, 10)).statusCode()).isEqualTo(200);
    }

    @Test
    void aPostIsPaidForAndAForgedPuzzleCannotHaveItRepeated() throws Exception {
        serve(TestServer.settings(directory).scheme(SCHEME), puzzles().mode(PuzzleMode.ALWAYS));
        String solution = solve(post("Sporf-Nonce", Wire.NONCE));

        assertThat(post("Sporf-Nonce", Wire.NONCE + "x", SOLUTION, solution).statusCode())
                .isEqualTo(403);
        assertThat(post("Sporf-Nonce", Wire.NONCE, SOLUTION, solution).statusCode())
                .isEqualTo(200);
        HttpResponse<byte[]> again = post("Sporf-Nonce", Wire.NONCE, SOLUTION, solution);
        assertThat(again.statusCode()).isEqualTo(403);
        assertThat(header(again, PUZZLE)).isNull();
        assertThat(handled).hasValue(1);

        serve(TestServer.settings(directory), puzzles().mode(PuzzleMode.OFF));
        Challenge forged = new Challenge(Bytes.of(new byte[16]), Long.MAX_VALUE, 0, 0, Bytes.of(new byte[32]));
        assertThat(post(SOLUTION, AuraSolution.solve(forged).field()).statusCode())
                .isEqualTo(403);
        assertThat(handled).hasValue(1);
    }

    @Test
    void aPageOfAnotherOriginCanReadThePuzzleAndSendTheSolution() throws Exception {
        serve(TestServer.settings(directory).scheme(SCHEME), puzzles().mode(PuzzleMode.ALWAYS));

        HttpResponse<byte[]> asked = wire.get("/api/a", "Origin", "https://page.example");
        HttpResponse<byte[]> preflight = wire.send(
                "OPTIONS",
                "/api/a",
                new byte[0],
                "Access-Control-Request-Method",
                "GET",
                "Access-Control-Request-Headers",
                "sporf-solution");

        assertThat(header(asked, "Access-Control-Allow-Origin")).isEqualTo("https://page.example");
        assertThat(header(asked, "Access-Control-Expose-Headers")).contains(PUZZLE, "Retry-After");
        assertThat(header(preflight, "Access-Control-Allow-Headers")).isEqualTo("sporf-solution");
    }

    @Test
    void badSettingsAreNamed() throws IOException {
        Path wrong = Files.writeString(directory.resolve("key"), PuzzleVectors.PRIVATE_FILE);

        assertThatThrownBy(() -> puzzles().secret("short").build())
                .hasMessageContaining("sporf.puzzles.secret has 5 characters")
                .hasMessageNotContaining("short");
        assertThatThrownBy(() -> puzzles().minBits(23).build()).hasMessageContaining("at most sporf.puzzles.max-bits");
        assertThatThrownBy(() -> puzzles().maxBits(25).build()).hasMessageContaining("sporf.puzzles.max-bits is 25");
        assertThatThrownBy(() -> puzzles().reserved(41).build()).hasMessageContaining("sporf.puzzles.reserved");
        assertThatThrownBy(() -> serve(TestServer.settings(directory), puzzles().knownClients(wrong)))
                .hasMessageContainingAll(wrong.toString(), "sporf.puzzles.known-clients", "line 1", "private key");
        assertThatThrownBy(() -> serve(TestServer.settings(directory), puzzles().knownClients(directory.resolve("no"))))
                .hasMessageContaining("no such file");
        Files.writeString(wrong, "");
        assertThatThrownBy(() -> serve(TestServer.settings(directory), puzzles().knownClients(wrong)))
                .hasMessageContaining("it is empty");
    }

    private static PuzzleSettings.Builder puzzles() {
        return PuzzleSettings.builder().minBits(4);
    }

    private SporfSettings.Builder daemon(String option) throws IOException {
        TestDaemon daemon = TestDaemon.prepare(directory, option).start();
        opened.push(daemon);
        return daemon.client();
    }

    private void serve(SporfSettings.Builder settings, PuzzleSettings.Builder puzzles) throws IOException {
        server = TestServer.start(directory, settings.puzzles(puzzles.build()).build());
        opened.push(server);
        server.handle((request, response) -> handled.incrementAndGet());
        wire = new Wire(server);
    }

    private void waitIn(int place, String seal, String solution) {
        var unused = wire.sendAsync("GET", seal, new byte[0], SOLUTION, solution);
        await().pollInterval(Duration.ofMillis(10))
                .until(() -> server.sporf().status().waitingForSeal() == place);
    }

    private HttpResponse<byte[]> post(String... headers) throws Exception {
        return wire.send("POST", "/api/a", new byte[0], headers);
    }

    private HttpResponse<byte[]> pay(String target) throws Exception {
        return wire.get(target, SOLUTION, solve(wire.get(target)));
    }

    private static String solve(HttpResponse<byte[]> asked) throws InterruptedException {
        return AuraSolution.solve(challenge(asked)).field();
    }

    private static Challenge challenge(HttpResponse<byte[]> asked) {
        assertThat(asked.statusCode()).isEqualTo(429);
        return Challenge.parse(header(asked, PUZZLE));
    }

    private static String logOf(String seal, int entries) {
        return seal.replaceFirst("seals/(\\w+).*", "measurements/$1/application?from=0&to=" + entries);
    }
}
