package dev.sporf.spring;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sporf.internal.AtomicFile;
import dev.sporf.internal.protocol.envelope.P256PrivateKey;
import dev.sporf.internal.protocol.envelope.PolicyTerm;
import dev.sporf.verifier.internal.publishing.PolicyEnvelope;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import jakarta.servlet.Filter;
import jakarta.servlet.http.HttpServletResponse;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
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
    void anyoneReadsTheNewestWithNoLoginOrPuzzle() throws Exception {
        String first = publish(1, Duration.ofDays(7));
        HttpResponse<String> response = app.get(PATH);
        assertThat(response.body()).isEqualTo(first);
        assertThat(response.headers().firstValue("Access-Control-Allow-Origin")).hasValue("*");
        assertThat(response.headers().firstValue("Cache-Control")).hasValue("no-cache");
        assertThat(app.get("/shop/sporf/v1/identity").statusCode()).isEqualTo(401);

        String etag = response.headers().firstValue("ETag").orElseThrow();
        assertThat(ask("GET", etag).statusCode()).isEqualTo(304);
        assertThat(ask("OPTIONS", etag).statusCode()).isEqualTo(204);
        assertThat(ask("PUT", etag).statusCode()).isEqualTo(405);
        String second = publish(2, Duration.ofDays(7));
        assertThat(ask("GET", etag).body()).isEqualTo(second);

        Files.writeString(file, "\uFEFF" + first, UTF_16LE);
        assertThat(app.get(PATH).body()).isEqualTo(first);
    }

    @Test
    void anOldFileThatIsMovedInIsSeen() throws Exception {
        for (int sequence : List.of(1, 2)) {
            String policy = publish(sequence, Duration.ofDays(7));
            Files.setLastModifiedTime(file, FileTime.fromMillis(sequence * 1000L));
            assertThat(app.get(PATH).body()).isEqualTo(policy);
            assertThat(app.get(PATH).body()).isEqualTo(policy);
        }
    }

    @Test
    void whatIsNoSignedPolicyIsNeverServed() throws Exception {
        String good = publish(1, Duration.ofDays(7));
        assertThat(warnings()).isEmpty();
        String unsigned = new String(envelope(2, Duration.ofDays(7)).write(), UTF_8);
        for (String bad : List.of(good.substring(0, 99), "", KEY.pem(), "{\"version\":1}", unsigned)) {
            Files.writeString(file, bad);
            assertThat(app.get(PATH).body()).isEqualTo(good);
            assertThat(warnings()).contains("the last good policy", "not a signed policy");
        }
    }

    @Test
    void aFileThatTheKernelWouldMeasureIsNotOpened() throws Exception {
        assumeTrue(System.getProperty("user.name").equals("root"), "only root can give a file any group");
        String good = publish(1, Duration.ofDays(7));
        assertThat(app.get(PATH).body()).isEqualTo(good);
        Path published = file.getParent();
        Path elsewhere = directory.resolve("next.json");
        Files.write(elsewhere, envelope(2, Duration.ofDays(7)).signedBy(KEY).write());
        Files.setAttribute(published, "unix:gid", 7401);
        Files.setAttribute(published, "unix:mode", Integer.parseInt("2755", 8));
        try {
            Files.move(elsewhere, file, StandardCopyOption.ATOMIC_MOVE);
            assertThat(app.get(PATH).body()).isEqualTo(good);
            assertThat(warnings()).contains("chgrp");

            Files.setAttribute(file, "unix:gid", 7401);
            assertThat(app.get(PATH).body()).isEqualTo(Files.readString(file));
            String third = publish(3, Duration.ofDays(7));
            assertThat(app.get(PATH).body()).isEqualTo(third);
        } finally {
            Files.setAttribute(published, "unix:mode", Integer.parseInt("755", 8));
        }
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

    private static HttpResponse<String> ask(String method, String etag) throws Exception {
        HttpRequest request = HttpRequest.newBuilder(app.url(PATH))
                .method(method, HttpRequest.BodyPublishers.noBody())
                .header("If-None-Match", etag)
                .build();
        return HttpClient.newHttpClient().send(request, HttpResponse.BodyHandlers.ofString());
    }
}
