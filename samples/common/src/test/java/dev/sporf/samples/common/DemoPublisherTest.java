package dev.sporf.samples.common;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import dev.sporf.Sporf;
import dev.sporf.verifier.Policy;
import dev.sporf.verifier.PublishedPolicy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the demo's publisher keeps from one start to the next. The messenger's browser test has the panel. */
@Tag("slow")
class DemoPublisherTest {
    @Test
    void itKeepsItsKeyAndReleaseAndNeverGoesBackInSequence(@TempDir Path directory) throws Exception {
        try (RunningSample sample = RunningSample.start(
                SampleBaseTest.Bare.class,
                directory,
                "--spring.application.name=bare",
                "--spring.profiles.active=demo")) {
            DemoPublisher first = sample.bean(DemoPublisher.class);
            String pin = first.pin().orElseThrow();
            assertThat(new Caller(sample).post("demo/roll-back", Map.of()).detail())
                    .startsWith("No release has been dropped");

            first.publish(DemoRelease.named("1.1"));
            Policy published = served(sample, pin);
            assertThat(published.toJson())
                    .contains("\"1.1\"", "demo/release-1.1")
                    .doesNotContain("demo/release-1.0");
            assertThat(nextStart(sample).running().name()).isEqualTo("1.1");

            Files.writeString(directory.resolve("data/bare-signed.json"), "{");
            DemoPublisher forgetful = nextStart(sample);
            forgetful.signAgain();
            assertThat(forgetful.running().name()).isEqualTo("1.0");
            assertThat(served(sample, pin).sequence().orElseThrow())
                    .isGreaterThan(published.sequence().orElseThrow());

            Path key = Files.writeString(directory.resolve("data/bare-publisher.key"), "");
            assertThatIOException()
                    .isThrownBy(() -> nextStart(sample))
                    .withMessageContaining("bare-publisher.key is damaged");
            Files.delete(key);
            assertThat(nextStart(sample).pin().orElseThrow()).isNotEqualTo(pin);
        }
    }

    private static DemoPublisher nextStart(RunningSample sample) throws IOException {
        return new DemoPublisher(
                sample.bean(Sporf.class),
                sample.bean(PagePolicy.class),
                sample.bean(SampleProperties.class),
                sample.context().getEnvironment());
    }

    private static Policy served(RunningSample sample, String pin) throws Exception {
        return PublishedPolicy.signedBy(pin)
                .at(sample.url().resolve("sporf/v1/policy"))
                .build()
                .current();
    }
}
