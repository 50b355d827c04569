package dev.sporf.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.sporf.Sporf;
import dev.sporf.SporfSettings;
import dev.sporf.SubjectResolver;
import dev.sporf.internal.protocol.enrolment.Offer;
import dev.sporf.internal.protocol.log.LogEntry;
import dev.sporf.internal.protocol.log.LogName;
import dev.sporf.internal.protocol.proof.Identity;
import dev.sporf.internal.protocol.wire.Json;
import dev.sporf.internal.protocol.wire.Sha256;
import dev.sporf.testing.Swtpm;
import dev.sporf.timeserver.TimeServer;
import dev.sporf.verifier.Policy;
import dev.sporf.verifier.SporfClient;
import jakarta.servlet.Filter;
import jakarta.servlet.http.HttpServletResponse;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.annotation.Bean;
import org.springframework.core.env.Environment;

/** Each property, by its effect on a running application. */
@ExtendWith(OutputCaptureExtension.class)
@Tag("slow")
class PropertiesTest {
    @TempDir
    Path directory;

    @Test
    void byDefaultTheAnnotationSignsUnderTheSoftwareRoot(CapturedOutput output) throws Exception {
        try (RunningApp app = RunningApp.start(directory)) {
            assertThat(isSigned(app.get("/signed"))).isTrue();
            assertThat(isSigned(app.get("/plain"))).isFalse();
            assertThat(app.get(app.sign()).statusCode()).isEqualTo(200);
            assertThat(directory.resolve("state")).isNotEmptyDirectory();
            assertThat(output)
                    .contains(
                            "proves nothing about hardware",
                            "one-time keys: " + app.status().engine(),
                            "isolation: " + app.status().keyProtection());
        }
    }

    @Test
    void enabled() throws Exception {
        try (RunningApp app = RunningApp.start(directory, "sporf.enabled=false")) {
            assertThat(app.get("/signed").body()).isEqualTo("sssss");
            assertThat(isSigned(app.get("/signed"))).isFalse();
            assertThat(app.get("/sporf/v1/identity").statusCode()).isEqualTo(404);
        }
    }

    @Test
    void pathsPublicUrlAndMaxBodySize(CapturedOutput output) throws Exception {
        try (RunningApp app = RunningApp.start(
                directory,
                "sporf.paths=/pl*, /gone/**",
                "sporf.public-url=https://shop.example/eu",
                "sporf.max-body-size=1KB")) {
            assertThat(isSigned(app.get("/plain"))).isTrue();
            assertThat(isSigned(app.get("/gone/a/b"))).isTrue();
            assertThat(isSigned(app.get("/other"))).isFalse();
            assertThat(app.sign()).startsWith("/eu/sporf/v1/seals/");
            assertThat(app.get("/signed?length=1024").statusCode()).isEqualTo(200);
            assertThat(app.get("/signed?length=1025").statusCode()).isEqualTo(500);
            assertThat(output).contains("larger than sporf.max-body-size");
        }
    }

    @Test
    void onFailureAndPrecompute() throws Exception {
        try (RunningApp app = RunningApp.start(
                directory, "sporf.on-failure=unsigned", "sporf.max-body-size=10B", "sporf.keys.precompute=false")) {
            assertThat(isSigned(app.get("/signed"))).isTrue();
            assertThat(app.status().poolCapacity()).isZero();

            HttpResponse<String> tooLarge = app.get("/signed?length=11");
            assertThat(tooLarge.body()).hasSize(11);
            assertThat(isSigned(tooLarge)).isFalse();
        }
    }

    @Test
    void tpmDeviceTimeUrlAndImaLog() throws Exception {
        LogEntry entry = LogEntry.of("/usr/bin/java", Sha256.of());
        Path list = Files.write(directory.resolve("ima"), entry.bytes());
        try (Swtpm tpm = Swtpm.start(directory.resolve("tpm"));
                TimeServer time = TimeServer.start(0, null, directory.resolve("time"))) {
            // The entry's template data follows its PCR, template hash, template name and length.
            tpm.extend(10, Sha256.of(Arrays.copyOfRange(entry.bytes(), 38, entry.bytes().length)));
            try (RunningApp app = RunningApp.start(
                    directory,
                    "sporf.tpm.device=" + tpm.device(),
                    "sporf.time.url=" + time.url(),
                    "sporf.ima.log=" + list)) {
                Identity identity = app.identity();

                assertThat(identity.software()).isFalse();
                assertThat(identity.timeSoftware()).isTrue();
                assertThat(identity.epoch().attestation().count(LogName.IMA)).hasValue(1);
            }
        }
    }

    @Test
    void enrolment(CapturedOutput output) throws Exception {
        try (Swtpm tpm = Swtpm.start(directory.resolve("tpm"));
                RunningApp app = RunningApp.start(
                        directory, "sporf.tpm.device=" + tpm.device(), "sporf.enrolment.enabled=true")) {
            Offer offer = Offer.read(Json.parse(app.get("/sporf/v1/enrolment").body()));

            assertThat(offer.endorsementKeys())
                    .hasSize(3)
                    .allSatisfy(key -> assertThat(output).contains("Endorsement key " + key.fingerprint()));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"web", "time"})
    void keyTemplates(String role) throws Exception {
        try (Swtpm tpm = Swtpm.start(directory.resolve("tpm"))) {
            assertThatThrownBy(() -> RunningApp.start(
                            directory,
                            "sporf.tpm.device=" + tpm.device(),
                            "sporf.tpm." + role + "-template=0x01c10003"))
                    .hasStackTraceContaining(role + " key's template at NV index 0x01c10003");
            assertThatThrownBy(() -> RunningApp.start(
                            directory,
                            "sporf.tpm.device=" + tpm.device(),
                            "sporf.tpm." + role + "-template=0x81000003"))
                    .hasStackTraceContaining(role + " key at the handle 0x81000003");
        }
    }

    @Test
    void workersPoolSizeAndLifetime() throws Exception {
        try (RunningApp app = RunningApp.start(
                directory, "sporf.keys.workers=3", "sporf.keys.pool-size=512", "sporf.keys.lifetime=1s")) {
            assertThat(app.status().poolCapacity()).isEqualTo(512);
            assertThat(Thread.getAllStackTraces().keySet())
                    .filteredOn(thread -> thread.getName().startsWith("sporf-key"))
                    .hasSize(3);
            await().until(() -> app.get("/signed")
                    .headers()
                    .firstValue("Signature-Input")
                    .orElse("")
                    .contains(".3\";alg"));
        }
    }

    @Test
    void refreshRetentionAndMaxStaleness() throws Exception {
        TimeServer time = TimeServer.start(0, null, directory.resolve("time"));
        try (time;
                RunningApp app = RunningApp.start(
                        directory,
                        "sporf.time.url=" + time.url(),
                        "sporf.epoch.refresh=100ms",
                        "sporf.epoch.retention=100ms",
                        "sporf.epoch.max-staleness=3s")) {
            String seal = app.sign();
            await().until(() ->
                    app.get(seal).statusCode() == 410 && app.status().epochs() > 10);

            time.close();
            await().until(() -> app.get("/signed").statusCode() == 503);
            assertThat(app.status().timeTrouble()).isPresent();
        }
    }

    @Test
    void minIntervalMaxWaitingAndMaxMemory() throws Exception {
        try (RunningApp app = RunningApp.start(
                directory,
                "sporf.epoch.min-interval=19s",
                "sporf.proofs.max-waiting=1",
                "sporf.proofs.max-memory=1KB")) {
            String oldest = app.sign();
            for (int i = 0; i < 30; i++) {
                app.sign();
            }
            assertThat(app.get(oldest).body()).contains("\"forgotten\":[2]");

            String newest = app.sign();
            CompletableFuture<HttpResponse<String>> waiting = app.getAsync(newest);
            await().until(() -> app.status().waitingForSeal() == 1);
            HttpResponse<String> turnedAway = app.get(newest);
            assertThat(turnedAway.statusCode()).isEqualTo(503);
            assertThat(turnedAway.headers().firstValue("Retry-After")).isPresent();
            assertThat(app.status().epochs()).isEqualTo(1);

            app.context().getBean(Sporf.class).stop();
            assertThat(waiting.get().statusCode()).as("a stop quotes at once").isEqualTo(200);
        }
    }

    @Test
    void linger() throws Exception {
        RunningApp app = RunningApp.start(directory, "sporf.proofs.linger=1h");
        Sporf sporf = app.context().getBean(Sporf.class);
        String seal = app.sign();
        Thread stopping = new Thread(app::close);
        stopping.start();

        await().until(() -> app.get("/signed").statusCode() == 503);
        await().during(Duration.ofMillis(300)).until(() -> app.get(seal).statusCode() == 200 && sporf.isRunning());
        stopping.interrupt();
        stopping.join();
        assertThat(sporf.isRunning()).isFalse();
    }

    @ParameterizedTest
    @CsvSource({"public, 200", "application, 401"})
    void proofsAccess(String access, int status) throws Exception {
        try (RunningApp app = RunningApp.start(directory, Doorman.class, "sporf.proofs.access=" + access)) {
            assertThat(app.get("/sporf/v1/identity").statusCode()).isEqualTo(status);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "sporf.keys.scheme, rot13, ecdsa-p256-sha256",
        "sporf.keys.max-lease, 257, sporf.keys.max-lease",
        "sporf.keys.max-wait, -1s, sporf.keys.max-wait",
        "sporf.paths, /a/{b, sporf.paths",
        "sporf.drain-timeout, -1s, sporf.drain-timeout"
    })
    void aValueThatCannotWorkStopsStartUp(String name, String value, String named) {
        assertThatThrownBy(() -> RunningApp.start(directory, name + "=" + value))
                .rootCause()
                .hasMessageContaining(named);
    }

    @ParameterizedTest
    @ValueSource(strings = {"sporf.tpm.device", "sporf.ima.log"})
    void whatCannotBeOpenedIsExplainedWithoutAStackTrace(String property, CapturedOutput output) {
        Path missing = directory.resolve("missing");

        assertThatThrownBy(() -> RunningApp.start(directory, property + "=" + missing))
                .hasMessageContaining("sporfStart");
        assertThat(output)
                .contains("APPLICATION FAILED TO START", missing.toString(), "is named by " + property)
                .doesNotContain("\tat ");
    }

    @Test
    void aMisspeltPropertyIsPointedOut(CapturedOutput output) {
        RunningApp.start(directory, "sporf.tpm.devcie=/dev/tpmrm0").close();

        assertThat(output).contains("Sporf has no property sporf.tpm.devcie");
    }

    @Test
    void beansCanBeReplaced() throws Exception {
        try (RunningApp app = RunningApp.start(directory, OwnBeans.class)) {
            SporfClient client = SporfClient.of(Policy.trustOnFirstUse(app.url("")));
            assertThat(client.send(HttpRequest.newBuilder(app.url("/signed")).build(), "tenant-7")
                            .subject())
                    .hasValue("tenant-7");
            assertThat(app.status().poolCapacity()).isEqualTo(32);
        }
    }

    private static boolean isSigned(HttpResponse<?> response) {
        return response.headers().firstValue("Signature").isPresent();
    }

    static class Doorman {
        @Bean
        Filter doorman() {
            return (request, response, chain) -> ((HttpServletResponse) response).setStatus(401);
        }
    }

    static class OwnBeans {
        @Bean
        SubjectResolver tenants() {
            return request -> "tenant-7";
        }

        @Bean
        SporfSettings settings(Environment environment) {
            Path stateDir = Path.of(environment.getRequiredProperty("sporf.state-dir"));
            return SporfSettings.builder()
                    .stateDir(stateDir)
                    .poolSize(32)
                    .linger(Duration.ZERO)
                    .build();
        }
    }
}
