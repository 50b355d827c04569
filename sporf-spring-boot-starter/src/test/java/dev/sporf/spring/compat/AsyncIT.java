package dev.sporf.spring.compat;

import static dev.sporf.spring.compat.Twins.text;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sporf.verifier.VerifiedResponse;
import dev.sporf.verifier.VerifiedStream;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Answers that come later, time out, or never end. */
@EveryStack
class AsyncIT extends StackTest {
    private Twins twins;

    @BeforeEach
    void findTwins() {
        twins = new Twins(app());
    }

    @ParameterizedTest
    @CsvSource({
        "/callable, 200",
        "/deferred, 200",
        "/future, 200",
        "/twice, 200",
        "/download, 200",
        "/timeout/future, 500"
    })
    void isTheSameAsUnsigned(String route, int status) throws Exception {
        assertThat(twins.agree(route).status()).isEqualTo(status);
    }

    @Test
    void aTimeOutIsTheSameAsUnsigned() throws Exception {
        // Side by side, since Tomcat looks for time-outs only once a second.
        ExecutorService clients = Executors.newCachedThreadPool();
        try {
            Future<VerifiedResponse> callable = clients.submit(() -> twins.agree("/timeout/callable"));
            Future<VerifiedResponse> deferred = clients.submit(() -> twins.agree("/timeout/deferred"));
            Future<VerifiedResponse> fallback = clients.submit(() -> twins.agree("/timeout/fallback"));

            assertThat(callable.get().status()).isEqualTo(503);
            assertThat(deferred.get().status()).isEqualTo(503);
            assertThat(text(fallback.get())).isEqualTo("fallback");
        } finally {
            clients.shutdownNow();
        }
    }

    @Test
    void aHandlerThatWritesPastItsTimeOutIsKeptOutOfTheAnswer() throws Exception {
        VerifiedResponse response = app().sealed(twins.signed("/timeout/writing"));

        assertThat(response.status()).isEqualTo(503);
        assertThat(text(response)).startsWith("{").endsWith("}").doesNotContain("xx");
    }

    @Test
    void anUnsignedStreamFlows() throws Exception {
        assertFlows(app(), "/mvc/plain");
    }

    @ParameterizedTest
    @ValueSource(strings = {"/mvc/signed", "/fn/listed"})
    void aDeclaredStreamIsRefusedBeforeItsController(String prefix) throws Exception {
        HttpRequest.Builder opened = app().request(prefix + "/lines/opened");
        String before = text(app().sealed(opened));
        VerifiedResponse response = app().sealed(app().request(prefix + "/lines"));

        assertThat(response.status()).isEqualTo(500);
        assertThat(text(response)).contains("was not carried out", "it is a stream");
        assertThat(text(app().sealed(opened))).isEqualTo(before);
    }

    @ParameterizedTest
    @CsvSource({"/mvc/signed/undeclared-lines, it is a stream", "/mvc/signed/endless, sporf.max-body-size"})
    void anyOtherStreamIsRefusedAsItWrites(String target, String cause) throws Exception {
        int logged = app().output().length();
        VerifiedResponse response = app().sealed(app().request(target).timeout(Duration.ofSeconds(15)));

        assertThat(response.status()).isEqualTo(500);
        assertThat(text(response)).contains(cause);
        assertThat(app().output().substring(logged))
                .containsOnlyOnce("Cannot sign the answer to GET " + target)
                .doesNotContain("\tat ");
    }

    @Test
    void aStreamCanGoUnsignedAndNoEndingHoldsUpAStop() throws Exception {
        ConsumerApp lenient = ConsumerApp.start(stack, "sporf.on-failure=unsigned", "sporf.drain-timeout=3s");
        List<VerifiedStream> open = new ArrayList<>();
        try (lenient) {
            assertFlows(lenient, "/mvc/signed");
            for (String route : List.of(
                    "/twice", "/fail/unhandled", "/fail-later/unhandled", "/broken-download", "/timeout/writing")) {
                assertThat(Twins.isSigned(lenient.raw(lenient.request("/mvc/signed" + route))))
                        .as(route)
                        .isTrue();
            }
            for (String route : List.of("/events/quiet", "/topic")) {
                open.add(lenient.client()
                        .subscribe(lenient.request("/mvc/signed" + route).build()));
            }
        }
        open.forEach(StreamsIT::assertIsCut);
        assertThat(lenient.output())
                .containsOnlyOnce("/mvc/signed/lines unsigned: it is a stream")
                .contains("Graceful shutdown complete")
                .doesNotContain("signed requests under way");
    }

    /** The last event is only sent once the first has arrived. */
    private static void assertFlows(ConsumerApp app, String prefix) throws Exception {
        HttpRequest request =
                app.request(prefix + "/lines").timeout(Duration.ofSeconds(30)).build();
        HttpResponse<Stream<String>> response =
                HttpClient.newHttpClient().send(request, HttpResponse.BodyHandlers.ofLines());
        try (Stream<String> lines = response.body()) {
            Iterator<String> events = lines.filter(line -> !line.isEmpty()).iterator();
            assertThat(Twins.isSigned(response)).isFalse();
            assertThat(events.next()).matches("data: ?first");
            app.raw(app.request(prefix + "/events/end"));
            assertThat(events).toIterable().singleElement().asString().matches("data: ?last");
        }
    }
}
