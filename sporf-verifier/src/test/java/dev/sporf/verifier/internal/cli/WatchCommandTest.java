package dev.sporf.verifier.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.sun.net.httpserver.HttpServer;
import dev.sporf.internal.protocol.wire.Json;
import dev.sporf.testing.TamperingRelay;
import dev.sporf.testing.TestServer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WatchCommandTest {
    private final ByteArrayOutputStream out = new ByteArrayOutputStream();
    private final ByteArrayOutputStream err = new ByteArrayOutputStream();
    private final List<String> posted = new CopyOnWriteArrayList<>();

    @TempDir
    Path directory;

    @Test
    @Tag("slow")
    void reportsUnknownCodeThenThePolicyThatAllowsItThenAnOutage() throws Exception {
        Path policy = directory.resolve("policy.json");
        Path evidence = directory.resolve("evidence");
        Path publisher = Files.writeString(
                directory.resolve("publisher.pem"),
                Run.of("publisher-key", directory.resolve("key")).exits(0).out());
        HttpServer webhook = webhookThatFailsOnce();
        try (TestServer server = TestServer.start(directory);
                TamperingRelay hop = new TamperingRelay(server.url("/"))) {
            String url = hop.url().resolve("/api/a").toString();
            enrolAndSign(hop, policy);
            Thread watch = start(
                    new Object[] {"watch", url, "--interval", "1s", "--port", 0, "-H", "Authorization: hunter2"},
                    new Object[] {"--policy", directory.resolve("signed.json"), "--publisher", publisher},
                    new Object[] {"--evidence", evidence, "--webhook", urlOf(webhook) + "/secret-path"});
            try {
                eventually(() -> assertThat(metrics())
                        .containsPattern("checks_total.*\"sealed\"} [2-9]")
                        .contains("sporf_watch_sealed{url=\"" + url + "\"} 1", "release=\"enrolled-")
                        .containsPattern("policy_remaining_seconds 3\\d{3}\\."));

                server.sporf().measure("intruder", new byte[] {1});
                eventually(() -> assertThat(files(evidence)).hasSizeGreaterThan(1));
                assertThat(metrics())
                        .contains("sporf_watch_sealed{url=\"" + url + "\"} 0", "reason=\"measurement-not-allowed\"");
                Path first = files(evidence).get(0);
                assertThat(Run.of("verify", first, "--policy", policy).exits(1).out())
                        .contains("measurement-not-allowed", "intruder");
                assertThat(first).content().doesNotContain("hunter2").doesNotContainIgnoringCase("salt");
                assertThat(Files.getPosixFilePermissions(first))
                        .isEqualTo(PosixFilePermissions.fromString("rw-------"));

                enrolAndSign(hop, policy);
                Run.of("verify", first, "--policy", policy).exits(0);
                eventually(() -> assertThat(posted).hasSize(2));

                hop.close();
                eventually(() -> assertThat(posted).containsExactly("rejected", "sealed", "unavailable"));
            } finally {
                watch.interrupt();
                watch.join();
            }
            assertThat(out.toString(UTF_8).lines().map(line -> line.split("[ :]+", -1)[6]))
                    .containsExactly("sealed", "rejected", "sealed", "unavailable");
            assertThat(err.toString(UTF_8)).contains("webhook failed").doesNotContain("secret-path");
        } finally {
            webhook.stop(0);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "shop.example, expected an absolute http or https URL",
        "http://127.0.0.1:1/ --interval 30, whole number with s",
        "http://127.0.0.1:1/ http://127.0.0.1:2/ -H Authorization:x, for one origin",
        "http://127.0.0.1:1/ http://127.0.0.1:2/ --proof-header Authorization:x, for one origin",
        "http://127.0.0.1:1/, cannot read the policy absent.json",
    })
    void explainsWrongUsage(String arguments, String message) {
        assertThat(Run.of("watch", arguments.split(" ", -1), "--policy", "absent.json")
                        .exits(2)
                        .err())
                .contains(message);
    }

    private void enrolAndSign(TamperingRelay hop, Path policy) {
        Run.of("enroll", hop.url(), "--policy", policy, "--allow-software").exits(0);
        Object[] sequence =
                Files.exists(directory.resolve("signed.json")) ? new Object[0] : new Object[] {"--sequence", 1};
        Object[] files = {"--key", directory.resolve("key"), "-o", directory.resolve("signed.json")};
        Run.of("policy", "sign", "--policy", policy, "--expires", "1h", sequence, files)
                .exits(0);
    }

    private Thread start(Object... arguments) {
        Console console = new Console(
                InputStream.nullInputStream(), new PrintStream(out), new PrintStream(err), false, Run.ENVIRONMENT);
        Thread thread = new Thread(() -> Main.run(console, Run.words(arguments).toArray(String[]::new)));
        thread.start();
        return thread;
    }

    private String metrics() throws Exception {
        String said = err.toString(UTF_8);
        assertThat(said).startsWith("Metrics are at http://127.0.0.1:").contains("\n");
        return AlteringProxy.get(said.substring(said.indexOf("http"), said.indexOf('\n')))
                .body();
    }

    private HttpServer webhookThatFailsOnce() throws IOException {
        AtomicBoolean hasFailed = new AtomicBoolean();
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            try (exchange) {
                String verdict = Json.parse(exchange.getRequestBody().readAllBytes())
                        .get("verdict")
                        .text();
                exchange.sendResponseHeaders(hasFailed.getAndSet(true) && posted.add(verdict) ? 204 : 500, -1);
            }
        });
        server.start();
        return server;
    }

    private static String urlOf(HttpServer server) {
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    private static List<Path> files(Path directory) throws IOException {
        try (Stream<Path> files = Files.list(directory)) {
            return files.filter(file -> file.toString().endsWith(".json"))
                    .sorted()
                    .toList();
        }
    }

    private static void eventually(ThrowingRunnable assertion) {
        await().atMost(Duration.ofMinutes(1)).untilAsserted(assertion);
    }
}
