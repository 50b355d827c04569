package dev.sporf.spring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sporf.Sporf;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

class UnsignedDrainTest {
    @RestController
    record Draining(Sporf sporf) {
        @GetMapping("/drain")
        void drain() {
            sporf.drain(Duration.ofMinutes(2));
        }
    }

    @Test
    void anUnsignedControllerIsLeftToTheContainersShutdown(@TempDir Path directory) throws Exception {
        try (RunningApp app = RunningApp.start(directory, Draining.class)) {
            assertThat(app.getAsync("/drain")).succeedsWithin(Duration.ofMinutes(1));
            assertThat(app.get("/plain").statusCode()).isEqualTo(503);
        }
    }
}
