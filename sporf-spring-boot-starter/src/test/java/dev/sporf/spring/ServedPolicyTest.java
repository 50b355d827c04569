package dev.sporf.spring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sporf.internal.AtomicFile;
import dev.sporf.internal.protocol.envelope.P256PrivateKey;
import dev.sporf.internal.protocol.envelope.PolicyTerm;
import dev.sporf.verifier.internal.publishing.PolicyEnvelope;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import jakarta.servlet.Filter;
import jakarta.servlet.http.HttpServletResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.actuate.health.Health;
import org.springframework.boot.actuate.health.HealthIndicator;
import org.springframework.boot.actuate.health.Status;
import org.springframework.boot.web.servlet.FilterRegistrationBean;
import org.springframework.context.annotation.Bean;

@Tag("slow")
class ServedPolicyTest {
    private static final String PATH = "/shop/sporf/v1/policy";
    private static final P256PrivateKey KEY = P256PrivateKey.generate();

    @TempDir
    static Path directory;

    private static Path file;
    private static RunningApp app;

    static class Login {
        /** At Spring Security's place in the chain. */
        @Bean
        FilterRegistrationBean<Filter> login() {
            FilterRegistrationBean<Filter> registration = new FilterRegistrationBean<>(
                    (request, response, chain) -> ((HttpServletResponse) response).setStatus(401));
            registration.setOrder(-100);
            return registration;
        }
    }

    @BeforeAll
    static void startWithoutTheFile() throws Exception {
        file = Files.createDirectory(directory.resolve("published")).resolve("policy.json");
        app = RunningApp.start(
                directory,
                Login.class,
                "server.servlet.context-path=/shop",
                "sporf.policy.file=" + file,
                "sporf.proofs.access=application",
                "sporf.puzzles.mode=always");
        assertThat(app.get(PATH).statusCode()).isEqualTo(503);
        assertThat(warnings()).contains("sporf.policy.file", "no such file");
    }

    @AfterAll
    static void stop() {
        app.close();
    }

    @Test
    void itMeetsNoLoginEvenWhereProofsDo() throws Exception {
        String policy = publish(1, Duration.ofDays(7));
        assertThat(app.get(PATH).body()).isEqualTo(policy);
        assertThat(app.get("/shop/sporf/v1/identity").statusCode()).isEqualTo(401);
    }

    @Test
    void healthAndAMeterShowItsEndComing() throws Exception {
        MeterRegistry registry = new SimpleMeterRegistry();
        app.context().getBean(MeterBinder.class).bindTo(registry);
        publish(4, Duration.ofDays(7));
        assertThat(health().getDetails()).containsEntry("policySequence", 4L).doesNotContainKey("warnings");
        assertThat(registry.get("sporf.policy.remaining").timeGauge().value(TimeUnit.DAYS))
                .isBetween(6.9, 7.0);

        publish(5, Duration.ofHours(1));
        assertThat(warnings()).contains("policy 5 is about to expire");

        String expired = publish(6, Duration.ofHours(-1));
        assertThat(warnings()).contains("policy 6 expired");
        assertThat(health().getStatus()).isEqualTo(Status.UP);
        assertThat(registry.get("sporf.policy.remaining").timeGauge().value()).isNegative();
        assertThat(app.get(PATH).body()).isEqualTo(expired);
    }

    private static Health health() {
        return app.context().getBean(HealthIndicator.class).health();
    }

    private static String warnings() {
        return health().getDetails().getOrDefault("warnings", "").toString();
    }

    private static PolicyEnvelope envelope(long sequence, Duration left) {
        Instant now = Instant.now();
        return PolicyEnvelope.unsigned(
                new PolicyTerm(sequence, now.minus(Duration.ofDays(1)), now.plus(left)), "{}", List.of());
    }

    private static String publish(long sequence, Duration left) throws Exception {
        AtomicFile.write(file, envelope(sequence, left).signedBy(KEY).write());
        return Files.readString(file);
    }
}
