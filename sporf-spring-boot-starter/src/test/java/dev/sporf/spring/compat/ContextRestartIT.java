package dev.sporf.spring.compat;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sporf.internal.protocol.proof.Identity;
import dev.sporf.internal.protocol.wire.Json;
import dev.sporf.testing.Programs;
import dev.sporf.verifier.State;
import dev.sporf.verifier.VerifiedResponse;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/** The context stops and starts in one JVM, as around a checkpoint, or between two tests on Spring 7. */
@EveryStack
class ContextRestartIT extends StackTest {
    @Test
    void aRestartLeavesNoThreadOrPoolAndBeginsANewRun() throws Exception {
        // A restarted web server would choose another random port.
        try (ConsumerApp app = ConsumerApp.start(stack, "server.port=" + Programs.freePort())) {
            cycle(app, "stop", "start");
            if (stack.isBoot4()) {
                cycle(app, "pause", "restart");
            }
        }
    }

    private static void cycle(ConsumerApp app, String down, String up) throws Exception {
        VerifiedResponse before = app.client().send(app.request("/ops/hello").build());
        String firstRun = run(app);

        app.raw(app.request("/ops/cycle/" + down + "/" + up));
        String report = "Between " + down + " and " + up + ": ";
        await().atMost(Duration.ofMinutes(1)).until(() -> app.output().contains(report));

        assertThat(app.output()).contains(report + "threads [], pool 0.");
        assertThat(run(app)).isNotEqualTo(firstRun);
        assertThat(app.sealed(app.request("/ops/hello")).status()).isEqualTo(200);
        assertThat(before.awaitSeal().state()).as("the ended run's seal").isEqualTo(State.SEALED);
    }

    private static String run(ConsumerApp app) throws Exception {
        Identity identity = Identity.read(
                Json.parse(app.raw(app.request("/sporf/v1/identity")).body()));
        return identity.epoch().attestation().run().hex();
    }
}
