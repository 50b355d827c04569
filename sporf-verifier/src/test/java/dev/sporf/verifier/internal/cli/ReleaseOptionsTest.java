package dev.sporf.verifier.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sporf.PublishedFile;
import dev.sporf.internal.protocol.log.LogName;
import dev.sporf.internal.protocol.quote.Role;
import dev.sporf.internal.protocol.wire.Json;
import dev.sporf.testing.TestServer;
import dev.sporf.verifier.Policy;
import dev.sporf.verifier.Publishing;
import dev.sporf.verifier.internal.policy.Baseline;
import dev.sporf.verifier.internal.policy.ListedRelease;
import dev.sporf.verifier.internal.policy.Machine;
import dev.sporf.verifier.internal.policy.PolicyDocument;
import dev.sporf.verifier.internal.policy.PolicyReader;
import dev.sporf.verifier.internal.policy.PolicyWriter;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The commands against a real server, whose class path is the release 1.5. */
@Timeout(60)
@Tag("slow")
class ReleaseOptionsTest {
    @TempDir
    static Path directory;

    private static TestServer server;
    private static Path policy;
    private static Object[] signed;

    @BeforeAll
    static void start() throws Exception {
        server = TestServer.start(directory);
        PolicyDocument seen =
                PolicyReader.read(Policy.trustOnFirstUse(server.url("")).toJson());
        Machine web = seen.machines().stream()
                .filter(machine -> machine.role() == Role.WEB)
                .findFirst()
                .orElseThrow();
        Baseline baseline = seen.baseline(web);
        ListedRelease release = ListedRelease.named("1.5")
                .withSource(Optional.of("https://git.example/<shop>"), Optional.of("abc123"))
                .with(LogName.APPLICATION, baseline.releases().get(0).application());
        Baseline whole = baseline.withReleases(List.of(release));
        policy = Files.write(directory.resolve("policy.json"), PolicyWriter.write(seen.with(web, whole)));
        Path publisher = Files.writeString(directory.resolve("publisher.pem"), Publishing.PEM);
        signed = new Object[] {"--policy", server.url("/plain/signed.json"), "--publisher", publisher};
        serve(new Publishing(Instant.now()).sign(Files.readString(policy), 7));
    }

    /** A stream and a file's metadata, and beside them a static host for the file and the signed policy. */
    private static void serve(byte[] envelope) throws IOException {
        Path host = Files.createDirectory(directory.resolve("host"));
        Files.write(host.resolve("signed.json"), envelope);
        PublishedFile file = PublishedFile.builder(Files.writeString(directory.resolve("disk"), "blocks"))
                .mirror(server.url("/plain").toString())
                .build();
        file.copyTo(host);
        server.handle((request, response) -> {
            OutputStream body = response.getOutputStream();
            switch (request.getRequestURI()) {
                case "/api/a" -> body.write("hello".getBytes(UTF_8));
                case "/api/file" -> body.write(file.metadata().getBytes(UTF_8));
                case "/api/events" -> {
                    response.setContentType("text/event-stream");
                    body.write("data:one\n\n".getBytes(UTF_8));
                }
                default -> Files.copy(host.resolve("." + request.getPathInfo()), body);
            }
        });
    }

    @AfterAll
    static void stop() throws IOException {
        server.close();
    }

    @Test
    void aFetchAndItsReceiptNameTheRelease() {
        Path receipt = directory.resolve("receipt.json");
        Run fetched = run("fetch", server.url("/api/a"), "--release", "1.5", "--receipt", receipt, "--json");

        assertThat(fetched.exits(0).json().get("release").text()).isEqualTo("1.5");
        assertThat(run("verify", receipt, "--min-release", "1.4").exits(0).out())
                .contains("release 1.5 from commit abc123");
        assertThat(run("verify", receipt, "--release", "1.4").exits(1).out()).contains("wrong-release");
        assertThat(run("verify", receipt, "--min-release", "1.6").exits(1).out())
                .contains("wrong-release");
        assertThat(run("verify", receipt, "--release", "").exits(2).err()).contains("--release: ");
    }

    @Test
    void aFetchIsHeldToEitherDemand() {
        for (String option : List.of("--release", "--min-release")) {
            Run run = run("fetch", server.url("/api/a"), option, "1.10", "--json");
            assertThat(run.exits(1).json().get("reason").text()).isEqualTo("wrong-release");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"--release", "--min-release"})
    void aStreamIsHeldToADemandUnderASignedPolicy(String option) {
        Object[] follow = {"follow", server.url("/api/events"), signed, option};

        Run met = Run.of(follow, "1.5", "--json").exits(0);
        assertThat(met.out()).contains("\"data\":\"one\"", "\"release\":\"1.5\"", "\"policySequence\":7");

        Run unmet = Run.of(follow, "1.6").exits(1);
        assertThat(unmet.out()).isEmpty();
        assertThat(unmet.err()).contains("wrong-release");
    }

    @ParameterizedTest
    @ValueSource(strings = {"--release", "--min-release"})
    void aDownloadIsHeldToADemandUnderASignedPolicy(String option, @TempDir Path downloads) {
        Path output = downloads.resolve("disk");
        Object[] download = {"download", server.url("/api/file"), signed, "-o", output, "--json", option};

        assertThat(Run.of(download, "1.6").exits(1).out()).contains("wrong-release");
        assertThat(output).doesNotExist();

        assertThat(Run.of(download, "1.5").exits(0).out()).contains("\"release\":\"1.5\"", "\"policySequence\":7");
        assertThat(output).hasContent("blocks");
    }

    @Test
    void theProxyShowsTheReleaseAndBlocksAnother() throws Exception {
        try (Proxy proxy = Proxy.start("1.5")) {
            assertThat(proxy.get("api/a", "*/*")).isEqualTo("hello");
            assertThat(Json.parse(proxy.get(".sporf-proxy", "*/*"))
                            .get("release")
                            .text())
                    .isEqualTo("1.5");
            assertThat(proxy.get(".sporf-proxy", "text/html"))
                    .contains("release 1.5 from commit abc123 (https://git.example/&lt;shop&gt;)", "under policy 7");
        }
        try (Proxy proxy = Proxy.start("1.6")) {
            assertThat(proxy.get("api/a", "*/*")).contains("wrong-release");
        }
    }

    private static Run run(Object... args) {
        return Run.of(args, "--policy", policy);
    }

    private record Proxy(Thread thread, String url) implements AutoCloseable {
        static Proxy start(String least) {
            ByteArrayOutputStream out = new ByteArrayOutputStream();
            PrintStream quiet = new PrintStream(new ByteArrayOutputStream());
            Console console =
                    new Console(InputStream.nullInputStream(), new PrintStream(out), quiet, false, Run.ENVIRONMENT);
            String[] command = Run.words("proxy", server.url("/"), signed, "--min-release", least)
                    .toArray(String[]::new);
            Thread thread = new Thread(() -> Main.run(console, command));
            thread.start();
            String printed = await().until(() -> out.toString(UTF_8), text -> text.endsWith("\n"));
            return new Proxy(thread, printed.strip());
        }

        String get(String path, String accept) throws IOException, InterruptedException {
            HttpRequest request = HttpRequest.newBuilder(URI.create(url + path))
                    .header("Accept", accept)
                    .build();
            return HttpClient.newHttpClient()
                    .send(request, BodyHandlers.ofString())
                    .body();
        }

        @Override
        public void close() {
            thread.interrupt();
            await().until(() -> !thread.isAlive());
        }
    }
}
