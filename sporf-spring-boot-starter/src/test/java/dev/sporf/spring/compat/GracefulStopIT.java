package dev.sporf.spring.compat;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sporf.verifier.SporfClient;
import dev.sporf.verifier.State;
import dev.sporf.verifier.VerifiedResponse;
import dev.sporf.verifier.VerifiedStream;
import java.io.IOException;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@EveryStack
class GracefulStopIT extends StackTest {
    private static final Duration PATIENCE = Duration.ofMinutes(1);
    private static final HttpClient PLAIN = HttpClient.newHttpClient();

    @Test
    void twinsAnswerAlikeAcrossASigtermAndEverySignedAnswerSeals(@TempDir Path directory) throws Exception {
        Path release = directory.resolve("release");
        // The grace period outlasts the test's patience, so nothing may hold the stop for all of it.
        try (ConsumerApp app =
                ConsumerApp.start(stack, "sporf.proofs.linger=3s", "spring.lifecycle.timeout-per-shutdown-phase=1h")) {
            // This client has seen no proof when its answer comes, so it needs the key, the logs and the seal.
            SporfClient newcomer = SporfClient.of(app.policy());
            HttpRequest poll = app.request("/ops/poll?until=" + URLEncoder.encode(release.toString(), UTF_8))
                    .build();
            Future<VerifiedResponse> polled =
                    inBackground(() -> newcomer.send(poll).awaitSeal());
            VerifiedStream stream =
                    app.client().subscribe(app.request("/mvc/signed/topic").build());
            List<Integer> statuses = new CopyOnWriteArrayList<>();
            Future<?> traffic = inBackground(() -> postTwinsUntilClosed(app, statuses));
            await().atMost(PATIENCE)
                    .until(() -> traffic.isDone()
                            || (statuses.size() >= 4 && app.output().contains("Holding a request")));

            Future<?> ended = inBackground(Executors.callable(app::close));
            await().atMost(PATIENCE).until(() -> traffic.isDone() || statuses.lastIndexOf(503) > statuses.indexOf(503));
            assertThat(polled).isNotDone();
            Files.createFile(release);

            assertThat(polled.get().state()).isEqualTo(State.SEALED);
            assertThat(polled.get().body()).asString().isEqualTo("released");
            ended.get();
            traffic.get();
            assertThat(statuses)
                    .as("once either twin is refused, both are")
                    .containsOnly(200, 503)
                    .isSorted();
            StreamsIT.assertIsCut(stream);
            assertThat(app.output()).contains("Graceful shutdown complete").doesNotContain("Sporf stops with");
        }
    }

    private static Void postTwinsUntilClosed(ConsumerApp app, List<Integer> statuses) throws Exception {
        try {
            while (true) {
                statuses.add(postSigned(app));
                statuses.add(PLAIN.send(post(app, "plain"), HttpResponse.BodyHandlers.discarding())
                        .statusCode());
                Thread.sleep(20);
            }
        } catch (IOException closed) {
            return null;
        }
    }

    private static int postSigned(ConsumerApp app) throws Exception {
        HttpResponse<String> response = PLAIN.send(post(app, "signed"), HttpResponse.BodyHandlers.ofString());
        if (response.statusCode() == 200) {
            HttpRequest seal = app.request(
                            response.headers().firstValue("X-Attest-URL").orElseThrow())
                    .build();
            assertThat(PLAIN.sendAsync(seal, HttpResponse.BodyHandlers.discarding()))
                    .succeedsWithin(PATIENCE)
                    .returns(200, HttpResponse::statusCode);
        }
        return response.statusCode();
    }

    private static HttpRequest post(ConsumerApp app, String twin) {
        return app.request("/ops/" + twin + "/echo")
                .header("Content-Type", "text/plain")
                .POST(HttpRequest.BodyPublishers.ofString("hello"))
                .build();
    }

    private static <T> Future<T> inBackground(Callable<T> work) {
        FutureTask<T> task = new FutureTask<>(work);
        new Thread(task).start();
        return task;
    }
}
