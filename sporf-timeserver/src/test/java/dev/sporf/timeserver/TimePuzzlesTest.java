package dev.sporf.timeserver;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sporf.internal.guard.Guard;
import dev.sporf.internal.guard.GuardSettings;
import dev.sporf.internal.guard.GuardSettings.Mode;
import dev.sporf.internal.machine.Attester;
import dev.sporf.internal.machine.measurement.ApplicationLog;
import dev.sporf.internal.machine.time.TimeAuthority;
import dev.sporf.internal.machine.time.TimeClient;
import dev.sporf.internal.protocol.puzzle.Challenge;
import dev.sporf.internal.protocol.puzzle.FvdsPrivateKey;
import dev.sporf.internal.protocol.puzzle.FvdsSolution;
import dev.sporf.internal.protocol.puzzle.PuzzleFields;
import dev.sporf.internal.protocol.puzzle.PuzzleTarget;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.testing.TestQuoter;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class TimePuzzlesTest {
    private static final String QUERY = "?nonce=" + Hash.ZERO;
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    private Batcher batcher;
    private Guard guard;
    private Listener listener;

    @AfterEach
    void stop() {
        listener.close();
    }

    @Test
    void aWebServerPaysForWhatItNeeds() throws Exception {
        start(GuardSettings.of(Mode.ALWAYS));

        try (TimeClient client = TimeClient.connect(listener.url(), System::nanoTime)) {
            assertThat(client.read().time()).isEqualTo(batcher.newest().time());
        }
        assertThat(guard.status().paid()).as("the log").isPositive();
    }

    @Test
    void aBatchThatFillsAsksStrangersAndKeepsRoomForKnownClients() throws Exception {
        FvdsPrivateKey key = FvdsPrivateKey.generate();
        start(GuardSettings.of(Mode.AUTO, GuardSettings.Secret.of(null), List.of(key.publicKey()), 4, 4));
        IntStream.range(0, 900).forEach(i -> batcher.submit(Hash.ZERO));

        // A trickle passes free, and waits for the quote.
        CompletableFuture<HttpResponse<String>> firstAnswer = new CompletableFuture<>();
        await().pollDelay(Duration.ZERO).pollInterval(Duration.ofMillis(1)).until(() -> {
            var unused = get(QUERY).thenAccept(firstAnswer::complete);
            return firstAnswer.isDone();
        });
        HttpResponse<String> asked = firstAnswer.join();
        assertThat(asked.statusCode()).isEqualTo(429);
        assertThat(asked.headers().firstValue("Access-Control-Expose-Headers")).hasValue("Sporf-Puzzle, Retry-After");
        assertThat(get("").join().statusCode()).isEqualTo(200);

        Challenge challenge =
                Challenge.parse(asked.headers().firstValue(PuzzleFields.PUZZLE).orElseThrow());
        PuzzleTarget target = new PuzzleTarget("GET", listener.url().getAuthority(), "/sporf/v1/time", QUERY);
        var known = get(
                QUERY,
                PuzzleFields.SOLUTION,
                FvdsSolution.solve(challenge, target, key).field());
        await().until(() -> {
            batcher.quote();
            return known.isDone();
        });
        assertThat(known.join().statusCode()).isEqualTo(200);
        assertThat(guard.status().known()).isOne();
    }

    private void start(GuardSettings settings) throws IOException {
        ApplicationLog log = new ApplicationLog();
        log.measure("entry", "code".getBytes(UTF_8));
        Attester attester = new Attester(new TestQuoter(), log, null);
        batcher = new Batcher(new TimeAuthority(attester, true, Clock.systemUTC(), System::nanoTime), 1200);
        guard = new Guard(settings);
        listener = Listener.open(
                new InetSocketAddress(InetAddress.getLoopbackAddress(), 0),
                new TimeResources(batcher, Optional.empty(), guard),
                Listener.Limits.DEFAULT);
    }

    private CompletableFuture<HttpResponse<String>> get(String query, String... headers) {
        HttpRequest.Builder request = HttpRequest.newBuilder(listener.url().resolve("/sporf/v1/time" + query));
        return HTTP.sendAsync(
                (headers.length == 0 ? request : request.headers(headers)).build(),
                HttpResponse.BodyHandlers.ofString());
    }
}
