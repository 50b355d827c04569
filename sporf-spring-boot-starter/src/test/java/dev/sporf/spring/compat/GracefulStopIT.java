package dev.sporf.spring.compat;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sporf.verifier.State;
import dev.sporf.verifier.VerifiedResponse;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;

@EveryStack
class GracefulStopIT extends StackTest {
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    @Test
    void sigtermRefusesNewRequestsAndSealsTheOneUnderWay() throws Exception {
        try (ConsumerApp app = ConsumerApp.start(stack, "sporf.proofs.linger=5s", "sporf.drain-timeout=25s")) {
            // This client has seen no proof yet, so it fetches the key, the logs and the seal during the linger.
            app.client();
            FutureTask<VerifiedResponse> underWay = new FutureTask<>(() -> app.sealed(app.request("/ops/held")));
            new Thread(underWay).start();
            await().atMost(PATIENCE).until(() -> app.output().contains("Holding a request"));

            CompletableFuture<Void> ended = CompletableFuture.runAsync(app::close, task -> new Thread(task).start());
            await().atMost(PATIENCE)
                    .until(() -> text(app, "/actuator/health/sporf").contains("OUT_OF_SERVICE"));
            HttpResponse<byte[]> refused = app.raw(app.request("/ops/hello"));
            assertThat(refused.statusCode()).isEqualTo(503);
            assertThat(refused.headers().firstValue("Retry-After")).isPresent();
            assertThat(refused.body()).asString().contains("stopping", "not carried out");
            assertThat(underWay).isNotDone();

            assertThat(app.raw(app.request("/ops/release")).statusCode()).isEqualTo(200);
            assertThat(underWay.get().state()).isEqualTo(State.SEALED);
            assertThat(underWay.get().body()).asString().isEqualTo("released");

            ended.get();
            assertThat(app.output()).contains("Graceful shutdown complete").doesNotContain("Sporf stops with");
        }
    }

    private static String text(ConsumerApp app, String target) throws Exception {
        return new String(app.raw(app.request(target)).body(), UTF_8);
    }
}
