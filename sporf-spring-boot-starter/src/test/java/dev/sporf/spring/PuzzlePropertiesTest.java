package dev.sporf.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.InstanceOfAssertFactories.MAP;

import dev.sporf.internal.protocol.puzzle.AuraSolution;
import dev.sporf.internal.protocol.puzzle.Challenge;
import dev.sporf.internal.protocol.puzzle.PuzzleFields;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.actuate.health.HealthIndicator;

@Tag("slow")
class PuzzlePropertiesTest {
    @TempDir
    Path directory;

    @Test
    void anAnnotatedRouteAsksAndTheMetersAndHealthShowIt() throws Exception {
        try (RunningApp app = RunningApp.start(
                directory,
                "sporf.keys.scheme=ghr-dl-1024",
                "sporf.keys.pool-size=8",
                "sporf.puzzles.mode=always",
                "sporf.puzzles.min-bits=5",
                "sporf.puzzles.max-bits=5")) {
            MeterRegistry meters = new SimpleMeterRegistry();
            app.context().getBean("sporfMeters", MeterBinder.class).bindTo(meters);

            HttpResponse<String> asked = app.get("/signed");
            Challenge challenge = Challenge.parse(
                    asked.headers().firstValue(PuzzleFields.PUZZLE).orElseThrow());
            HttpRequest paid = HttpRequest.newBuilder(app.url("/signed"))
                    .header(PuzzleFields.SOLUTION, AuraSolution.solve(challenge).field())
                    .build();
            HttpResponse<Void> served = HttpClient.newHttpClient().send(paid, HttpResponse.BodyHandlers.discarding());

            assertThat(served.headers().firstValue("Signature")).isPresent();
            assertThat(meters.get("sporf.puzzles.bits").gauge().value()).isEqualTo(5);
            assertThat(meters.get("sporf.puzzles.issued").functionCounter().count())
                    .isOne();
            assertThat(meters.get("sporf.puzzles.solved").functionCounter().count())
                    .isOne();
            assertThat(app.context().getBean(HealthIndicator.class).health().getDetails())
                    .containsEntry("puzzleMode", "always")
                    .extractingByKey("puzzleBits", MAP)
                    .containsEntry("keys", 5);
        }
    }

    @Test
    void aMissingListOfClientsStopsTheStart() {
        assertThatThrownBy(() -> RunningApp.start(directory, "sporf.puzzles.known-clients=" + directory.resolve("no")))
                .hasStackTraceContaining("sporf.puzzles.known-clients")
                .hasRootCauseInstanceOf(NoSuchFileException.class);
    }
}
