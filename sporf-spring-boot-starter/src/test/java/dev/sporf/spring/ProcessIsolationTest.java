package dev.sporf.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sporf.SporfTopic;
import dev.sporf.TestDaemon;
import dev.sporf.internal.protocol.envelope.CertificateFile;
import dev.sporf.internal.protocol.envelope.Envelope;
import dev.sporf.internal.protocol.envelope.MachineCertificate;
import dev.sporf.internal.protocol.envelope.P256PrivateKey;
import dev.sporf.internal.protocol.log.LogName;
import dev.sporf.internal.protocol.proof.Lease;
import dev.sporf.internal.protocol.proof.Seal;
import dev.sporf.internal.protocol.quote.AttestationKey;
import dev.sporf.internal.protocol.quote.Role;
import dev.sporf.internal.protocol.wire.Json;
import dev.sporf.testing.Redis;
import dev.sporf.testing.TestBoot;
import dev.sporf.testing.TestKernel;
import dev.sporf.verifier.Measured;
import dev.sporf.verifier.Policy;
import dev.sporf.verifier.SporfClient;
import dev.sporf.verifier.State;
import dev.sporf.verifier.Verdict;
import dev.sporf.verifier.VerifiedResponse;
import dev.sporf.verifier.VerifiedStream;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.servlet.mvc.method.annotation.SseEmitter;

/** The same controllers and the same verifier, with the keys in a daemon. */
@Timeout(90)
@Tag("slow")
class ProcessIsolationTest {
    @TempDir
    Path directory;

    @RestController
    static class Streams {
        final SporfTopic topic = SporfTopic.create();

        @SporfSigned
        @GetMapping("/events")
        SseEmitter events() throws IOException {
            SseEmitter emitter = new SseEmitter(0L);
            emitter.send("first");
            emitter.complete();
            return emitter;
        }

        @SporfSigned
        @GetMapping("/topic")
        void follow(HttpServletRequest request, HttpServletResponse response) throws IOException {
            topic.subscribe(request, response);
        }
    }

    @Test
    void streamsAndStaticFilesSealUnderTheKernelsList() throws Exception {
        Path page = Files.writeString(
                Files.createDirectory(directory.resolve("www")).resolve("page.txt"), "old");
        try (TestKernel kernel = bootIntoJava();
                TestDaemon daemon = TestDaemon.prepare(
                                directory,
                                "sporf.tpm.device=" + kernel.device(),
                                "sporf.ima.log=" + kernel.list(),
                                "sporf.boot.log=" + TestBoot.PLAIN.writeTo(directory))
                        .start();
                RunningApp app = start(
                        daemon,
                        "sporf.static.enabled=true",
                        "sporf.static.scan-interval=100ms",
                        "spring.web.resources.static-locations="
                                + page.getParent().toUri())) {
            SporfClient client = SporfClient.of(Policy.trustOnFirstUse(app.url("")));

            assertThat(sealed(client, app, "/signed").measured()).isEqualTo(Measured.KERNEL);
            assertThat(app.identity()
                            .epoch()
                            .attestation()
                            .log(LogName.APPLICATION)
                            .count())
                    .isZero();
            assertThat(app.get("/sporf/v1/measurements/"
                                    + app.identity().epoch().attestation().run() + "/ima?from=0&to=1")
                            .body())
                    .contains("boot_aggregate");
            assertThat(app.get("/sporf/v1/measurements/"
                                    + app.identity().epoch().attestation().run() + "/boot?from=0&to=1")
                            .body())
                    .contains("kernel_cmdline");
            assertStreamsSeal(client, app);
            assertThat(sealed(client, app, "/page.txt").body()).asString().isEqualTo("old");
            Files.writeString(page, "newer");
            await().forever().until(() -> app.get("/page.txt").body().equals("newer"));
            assertThat(sealed(client, app, "/page.txt").body()).asString().isEqualTo("newer");
        }
    }

    @Test
    void oneTimeKeysAreReservedAndLeased() throws Exception {
        String scheme = "sporf.keys.scheme=cs-ots-1024";
        try (TestDaemon daemon = TestDaemon.prepare(directory, scheme, "sporf.epoch.refresh=100ms")
                        .start();
                RunningApp app = start(daemon, scheme)) {
            await().forever().until(() -> app.status().poolAvailable() >= 16);
            SporfClient client = SporfClient.of(Policy.trustOnFirstUse(app.url("")));

            sealed(client, app, "/signed");
            assertStreamsSeal(client, app);
            Lease lease =
                    Lease.read(Json.parse(app.get("/sporf/v1/leases?keys=1").body()));
            HttpRequest leased = HttpRequest.newBuilder(app.url("/signed"))
                    .header("Sporf-Lease", lease.token())
                    .build();
            assertThat(HttpClient.newHttpClient()
                            .send(leased, HttpResponse.BodyHandlers.discarding())
                            .headers()
                            .firstValue("Signature-Input")
                            .orElseThrow())
                    .contains("keyid=\"" + lease.proof().keys().get(0).leaf().id() + "\"");
        }
    }

    @Test
    void aNodeWithADaemonAndOneWithoutAnswerForEachOtherThroughRedis() throws Exception {
        try (Redis redis = Redis.start(directory);
                TestDaemon daemon = TestDaemon.prepare(directory).start();
                RunningApp isolated = start(daemon, sharing(redis));
                RunningApp plain = RunningApp.start(directory, sharing(redis))) {
            assertThat(plain.get(isolated.sign()).statusCode()).isEqualTo(200);
            assertThat(isolated.get(plain.sign()).statusCode()).isEqualTo(200);
            assertThat(isolated.status().store()).isEqualTo("redis");
            assertThat(isolated.status().storeTrouble()).isEmpty();

            Envelope certificate = certifyUntilYesterday(isolated, directory.resolve("daemon"));
            await().until(() ->
                    isolated.identity().epoch().attestation().certificate().isPresent());
            Seal seal = Seal.read(Json.parse(plain.get(isolated.sign()).body()));
            assertThat(seal.epoch().attestation().certificate()).contains(certificate);
            assertThat(isolated.status().warnings()).anyMatch(warning -> warning.contains("web-3 expired"));
        }
    }

    private static Envelope certifyUntilYesterday(RunningApp app, Path stateDir) throws Exception {
        P256PrivateKey issuer = P256PrivateKey.generate();
        AttestationKey key = AttestationKey.parse(app.identity().attestationKey());
        Instant end = Instant.now().minus(Duration.ofDays(1));
        Envelope certificate = new MachineCertificate("web-3", Role.WEB, key, "software", "shop", List.of(), end, end)
                .signedBy(issuer);
        Files.write(
                stateDir.resolve(CertificateFile.NAME),
                new CertificateFile(issuer.publicKey(), List.of(certificate)).toBytes());
        return certificate;
    }

    private static String[] sharing(Redis redis) {
        return new String[] {
            "sporf.store=redis",
            redis.property(),
            "spring.autoconfigure.exclude=",
            "spring.data.redis.repositories.enabled=false"
        };
    }

    private static void assertStreamsSeal(SporfClient client, RunningApp app) throws Exception {
        try (VerifiedStream events = client.subscribe(
                        HttpRequest.newBuilder(app.url("/events")).build());
                VerifiedStream topic = client.subscribe(
                        HttpRequest.newBuilder(app.url("/topic")).build())) {
            app.context().getBean(Streams.class).topic.publish("news");

            assertThat(topic.next().orElseThrow().awaitSeal().data()).isEqualTo("news");
            assertThat(events.next().orElseThrow().awaitSeal().data()).isEqualTo("first");
            assertThat(events.next()).isEmpty();
            assertThat(events.verifyEnd(State.SEALED).outcome()).isEqualTo(Verdict.Outcome.SEALED);
        }
    }

    private static VerifiedResponse sealed(SporfClient client, RunningApp app, String path) throws Exception {
        return client.send(HttpRequest.newBuilder(app.url(path)).build()).awaitSeal();
    }

    private RunningApp start(TestDaemon daemon, String... properties) {
        Stream<String> isolation = Stream.of(
                "sporf.keys.isolation=process",
                "sporf.daemon.socket=" + daemon.socket(),
                "sporf.daemon.user=" + TestDaemon.USER,
                "sporf.daemon.timeout=1m");
        return RunningApp.start(
                directory,
                Streams.class,
                Stream.concat(isolation, Stream.of(properties)).toArray(String[]::new));
    }

    private TestKernel bootIntoJava() throws Exception {
        TestKernel kernel = TestKernel.boot(directory);
        kernel.measure(List.of(TestKernel.entry("/usr/bin/java")));
        return kernel;
    }
}
