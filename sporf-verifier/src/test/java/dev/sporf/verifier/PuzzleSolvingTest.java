package dev.sporf.verifier;

import static java.net.http.HttpRequest.BodyPublishers.ofString;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.awaitility.Awaitility.await;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import dev.sporf.internal.protocol.puzzle.AuraSolution;
import dev.sporf.internal.protocol.puzzle.FvdsSolution;
import dev.sporf.internal.protocol.puzzle.PuzzleFields;
import dev.sporf.internal.protocol.puzzle.Solution;
import dev.sporf.verifier.ScriptedServer.Seen;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** A server, or someone on the way to it, that sets puzzles as it likes. */
class PuzzleSolvingTest extends OnLineFixture {
    static List<String> malformed() {
        return TestPuzzles.malformed();
    }

    @Test
    void aPostIsRepeatedUnchangedAndItsProofsArePaidFor() throws Exception {
        server.script("/", guard(server::honestly));

        VerifiedResponse response = builder()
                .maxPuzzleBits(8)
                .build()
                .send(server.request("/api").POST(ofString("!")).build());

        assertThat(response.awaitSeal().body()).asString().isEqualTo("hello!");
        List<Seen> sent = server.seen("/api");
        assertThat(sent).hasSize(2);
        assertThat(sent.get(1)
                        .fields()
                        .only(name -> !name.equals("sporf-solution"))
                        .byName())
                .isEqualTo(sent.get(0).fields().byName());
        assertThat(solutionOf(sent.get(1)))
                .isInstanceOfSatisfying(
                        AuraSolution.class, aura -> assertThat(aura.solves()).isTrue());
    }

    @ParameterizedTest
    @CsvSource({"GET, 4, after 3 solved", "HEAD, 4, after 3 solved", "POST, 2, is not known", "DELETE, 2, is not known"
    })
    void puzzlesWithoutEndAreGivenUp(String method, int requests, String detail) {
        server.script("/api", exchange -> demand(exchange, TestPuzzles.of(1)));

        assertUnavailable(
                () -> client().send(server.request("/api")
                        .method(method, ofString(""))
                        .build()),
                detail);
        assertThat(server.seen("/api")).hasSize(requests);
    }

    @Test
    void aPuzzleAboveTheLimitNamesTheSetting() {
        server.script(ScriptedServer.KEYS, guard(server::honestly));

        assertUnavailable(
                () -> builder()
                        .maxPuzzleBits(7)
                        .build()
                        .send(server.request("/api").build()),
                "8 bits, above the limit of 7. Try later, or raise --max-puzzle-bits (maxPuzzleBits in Java)");
        assertThat(server.seen(ScriptedServer.KEYS)).hasSize(1);
    }

    @ParameterizedTest
    @MethodSource("malformed")
    void aMalformedPuzzleIsAnOutage(String field) {
        server.script("/api", exchange -> demand(exchange, field));

        assertUnavailable(this::get, "does not parse");
        assertThat(server.seen("/api")).hasSize(1);
    }

    @ParameterizedTest
    @CsvSource({"400", "403", "429", "503"})
    void aRefusedSolutionLeavesAPostInDoubt(int status) {
        server.script("/api", guard(exchange -> ScriptedServer.answer(exchange, status, "")));

        assertUnavailable(
                () -> client().send(server.request("/api").POST(ofString("!")).build()),
                status + " (not verified) after its puzzle was solved. Whether it was carried out is not known");
        assertThat(server.seen("/api")).hasSize(2);
    }

    @Test
    void aPuzzleThatIsAddedToASignedAnswerIsIgnored() throws Exception {
        server.script("/api", exchange -> {
            exchange.getResponseHeaders().set(PuzzleFields.PUZZLE, TestPuzzles.of(1));
            server.signed(exchange, draft -> draft.status(429));
        });

        assertThat(get().status()).isEqualTo(429);
        assertThat(server.seen("/api")).hasSize(1);
    }

    @Test
    void a503ForAProofThatWasPaidForIsWaitedOut() throws Exception {
        server.script(ScriptedServer.SEALS, guard(exchange -> {
            server.script(ScriptedServer.SEALS, server::honestly);
            exchange.getResponseHeaders().set("Retry-After", "0");
            ScriptedServer.answer(exchange, 503, "");
        }));

        assertThat(get().awaitSeal().state()).isEqualTo(State.SEALED);
        assertThat(server.seen(ScriptedServer.SEALS)).hasSize(3);
    }

    @Test
    void theSearchEndsWithTheTimeOut() throws Exception {
        SporfClient client = builder().maxPuzzleBits(32).build();
        client.send(server.request("/api").build()); // So that no first connection uses up the time.
        server.script("/api", exchange -> demand(exchange, TestPuzzles.of(32)));

        assertUnavailable(
                () -> client.send(
                        server.request("/api").timeout(Duration.ofMillis(300)).build()),
                "in time");
        await().until(() -> !isSearching());
    }

    @Test
    void theSearchEndsWithAnInterrupt() throws Exception {
        server.script("/api", exchange -> demand(exchange, TestPuzzles.of(32)));
        SporfClient client = builder().maxPuzzleBits(32).build();
        FutureTask<Boolean> staysInterrupted = new FutureTask<>(() -> {
            assertUnavailable(() -> client.send(server.request("/api").build()), "interrupted");
            return Thread.interrupted();
        });
        Thread caller = new Thread(staysInterrupted);
        caller.start();
        await().until(PuzzleSolvingTest::isSearching);

        caller.interrupt();

        assertThat(staysInterrupted.get()).isTrue();
        await().until(() -> !isSearching());
    }

    @ParameterizedTest
    @CsvSource({"localhost, true", "127.0.0.1, false"})
    void aKeyIsShownToItsOwnOriginOnly(String host, boolean signs) throws Exception {
        server.script("/api", guard(server::honestly));
        URI origin = URI.create("http://" + server.authority().replace("localhost", host));

        builder()
                .clientKey(origin, ClientKey.parse(TestPuzzles.PRIVATE_KEY))
                .build()
                .send(server.request("/api").build());

        assertThat(solutionOf(server.seen("/api").get(1)))
                .isInstanceOf(signs ? FvdsSolution.class : AuraSolution.class);
    }

    @Test
    void badSettingsAreRefused() {
        assertThatIllegalArgumentException().isThrownBy(() -> builder().maxPuzzleBits(33));
        assertThatIllegalArgumentException().isThrownBy(() -> builder().maxPuzzleBits(-1));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> ClientKey.parse(TestPuzzles.PUBLIC_KEY))
                .withMessageContaining("public key");
    }

    private static HttpHandler guard(HttpHandler then) {
        return exchange -> {
            if (exchange.getRequestHeaders().containsKey(PuzzleFields.SOLUTION)) {
                then.handle(exchange);
            } else {
                demand(exchange, TestPuzzles.of(8));
            }
        };
    }

    private static void demand(HttpExchange exchange, String puzzle) throws IOException {
        exchange.getRequestBody().readAllBytes();
        exchange.getResponseHeaders().set(PuzzleFields.PUZZLE, puzzle);
        ScriptedServer.answer(exchange, 429, "");
    }

    private static Solution solutionOf(Seen request) {
        return Solution.parse(request.fields().find(PuzzleFields.SOLUTION).orElseThrow());
    }

    private static boolean isSearching() {
        return Thread.getAllStackTraces().values().stream()
                .flatMap(Arrays::stream)
                .anyMatch(frame -> frame.getClassName().equals(AuraSolution.class.getName()));
    }
}
