package dev.sporf.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sporf.Sporf;
import dev.sporf.spring.autoconfigure.SporfAutoConfiguration;
import dev.sporf.testing.Swtpm;
import dev.sporf.testing.TestKernel;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.actuate.health.Health;
import org.springframework.boot.actuate.health.HealthIndicator;
import org.springframework.boot.actuate.health.SimpleStatusAggregator;
import org.springframework.boot.actuate.health.Status;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.boot.test.context.runner.WebApplicationContextRunner;

@Tag("slow")
class ActuatorTest {
    @TempDir
    Path directory;

    @ParameterizedTest
    @CsvSource({"reject, DOWN, DOWN", "unsigned, UNKNOWN, UP"})
    void aFailingTpmIsNamedAndTakesTheNodeDownOnlyIfRequestsAreRefused(String onFailure, String own, String overall)
            throws Exception {
        try (Swtpm tpm = Swtpm.start(directory);
                RunningApp app = RunningApp.start(
                        directory,
                        "sporf.tpm.device=" + tpm.device(),
                        "sporf.on-failure=" + onFailure,
                        "sporf.epoch.refresh=200ms",
                        "sporf.epoch.max-staleness=3s")) {
            HealthIndicator indicator = app.context().getBean(HealthIndicator.class);
            await().until(() -> indicator.health().getStatus().equals(Status.UP));
            assertThat(indicator.health().getDetails())
                    .containsEntry("softwareRoot", false)
                    .containsEntry("keyProtection", app.status().keyProtection())
                    .doesNotContainKeys("cause", "warnings");

            tpm.stop();
            await().until(() -> indicator.health().getStatus().getCode().equals(own));
            Health health = indicator.health();
            assertThat(health.getDetails().get("cause")).asString().contains("max-staleness", "The TPM gave no quote");
            assertThat(new SimpleStatusAggregator()
                            .getAggregateStatus(Status.UP, health.getStatus())
                            .getCode())
                    .isEqualTo(overall);

            tpm.restart();
            await().until(() -> indicator.health().getStatus().equals(Status.UP));
            assertThat(indicator.health().getDetails().get("warnings"))
                    .asString()
                    .contains("The TPM was reset");
        }
    }

    @Test
    void aListThatCannotReachItsPcrIsNamedFromStartUpAndLater() throws Exception {
        try (TestKernel kernel = TestKernel.boot(directory)) {
            kernel.kexec();
            try (RunningApp app = RunningApp.start(
                    directory,
                    "sporf.tpm.device=" + kernel.device(),
                    "sporf.ima.log=" + kernel.list(),
                    "sporf.epoch.refresh=200ms",
                    "sporf.epoch.max-staleness=3s")) {
                HealthIndicator indicator = app.context().getBean(HealthIndicator.class);
                assertDownForTheList(indicator.health());
                assertThat(app.get("/signed").statusCode()).isEqualTo(503);

                kernel.reboot(List.of());
                await().until(() -> indicator.health().getStatus().equals(Status.UP));

                kernel.extendWithoutListing();
                await().untilAsserted(() -> assertDownForTheList(indicator.health()));

                // Stopping would otherwise wait for a last quote.
                kernel.reboot(List.of());
            }
        }
    }

    @Test
    void metersFollowAStopAndAStart() throws Exception {
        try (RunningApp app = RunningApp.start(directory)) {
            MeterRegistry registry = new SimpleMeterRegistry();
            app.context().getBean(MeterBinder.class).bindTo(registry);
            Sporf sporf = app.context().getBean(Sporf.class);
            app.sign();
            assertThat(registry.get("sporf.pool.capacity").gauge().value()).isEqualTo(64);

            sporf.stop();
            app.get("/signed");
            app.get("/signed");
            app.get("/signed");
            assertThat(registry.get("sporf.signing").gauge().value()).isZero();
            assertThat(registry.get("sporf.epoch.age").timeGauge().value()).isNaN();

            sporf.start();
            app.sign();
            assertThat(registry.get("sporf.responses.signed").functionCounter().count())
                    .isEqualTo(2);
            assertThat(registry.get("sporf.requests.refused").functionCounter().count())
                    .isEqualTo(3);
            assertThat(registry.get("sporf.epoch.age").timeGauge().value(TimeUnit.SECONDS))
                    .isBetween(0.0, 20.0);
        }
    }

    @Test
    void neitherLibraryIsNeeded() {
        runner().withClassLoader(new FilteredClassLoader("io.micrometer.core", "org.springframework.boot.actuate"))
                .run(context -> assertThat(context)
                        .hasSingleBean(Sporf.class)
                        .doesNotHaveBean("sporfMeters")
                        .doesNotHaveBean("sporfHealthIndicator"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"sporf", "defaults"})
    void theIndicatorIsTurnedOffAsBootsOwnAre(String name) {
        runner().withPropertyValues("management.health." + name + ".enabled=false")
                .run(context -> assertThat(context).hasSingleBean(Sporf.class).doesNotHaveBean(HealthIndicator.class));
    }

    private static void assertDownForTheList(Health health) {
        assertThat(health.getStatus()).isEqualTo(Status.DOWN);
        assertThat(health.getDetails().get("cause")).asString().contains("no prefix of its 1 entries", "kexec");
    }

    private WebApplicationContextRunner runner() {
        return new WebApplicationContextRunner()
                .withConfiguration(AutoConfigurations.of(SporfAutoConfiguration.class))
                .withPropertyValues("sporf.state-dir=" + directory, "sporf.keys.pool-size=64");
    }
}
