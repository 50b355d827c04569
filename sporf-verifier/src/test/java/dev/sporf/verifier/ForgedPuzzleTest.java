package dev.sporf.verifier;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sporf.internal.protocol.puzzle.PuzzleFields;
import dev.sporf.testing.TestServer;
import dev.sporf.verifier.internal.fetch.Http;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Another HTTP client, and someone on the way who swaps an idle server's answer for a puzzle. */
class ForgedPuzzleTest {
    @Test
    void theRepeatIsRefusedAndReportedAsInDoubt(@TempDir Path directory) throws Exception {
        AtomicInteger orders = new AtomicInteger();
        try (TestServer server = TestServer.start(directory).handle((request, response) -> orders.incrementAndGet())) {
            URI url = server.url("/api/orders");
            HttpClient http = Http.newClient();
            HttpRequest.Builder order = HttpRequest.newBuilder(url).POST(HttpRequest.BodyPublishers.ofString("one"));
            Exchange.freshFields("one".getBytes(UTF_8)).forEach(order::setHeader);
            PuzzleRounds rounds = Verifier.of(Policy.trustOnFirstUse(server.url("")))
                    .puzzleRounds(Exchange.request(
                            "POST", url, order.build().headers().map()));
            http.send(order.build(), HttpResponse.BodyHandlers.discarding());

            rounds.next(429, Map.of(PuzzleFields.PUZZLE, List.of(TestPuzzles.of(4))))
                    .forEach(order::setHeader);
            HttpResponse<Void> repeat = http.send(order.build(), HttpResponse.BodyHandlers.discarding());

            assertThat(orders).hasValue(1);
            assertThatThrownBy(() ->
                            rounds.next(repeat.statusCode(), repeat.headers().map()))
                    .isInstanceOf(UnavailableException.class)
                    .hasMessageContaining("Whether it was carried out is not known");
        }
    }
}
