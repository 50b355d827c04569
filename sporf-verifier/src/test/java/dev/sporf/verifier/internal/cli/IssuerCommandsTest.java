package dev.sporf.verifier.internal.cli;

import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.sun.net.httpserver.HttpServer;
import dev.sporf.SporfSettings;
import dev.sporf.StaticFiles;
import dev.sporf.internal.protocol.envelope.MachineCertificate;
import dev.sporf.internal.protocol.wire.JsonValue;
import dev.sporf.testing.Swtpm;
import dev.sporf.testing.TestServer;
import dev.sporf.testing.TpmMaker;
import dev.sporf.timeserver.TimeServer;
import dev.sporf.verifier.Publishing;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.apache.catalina.servlets.DefaultServlet;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** Certifies real nodes under a policy that lists only the first. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@Tag("slow")
class IssuerCommandsTest {
    private static final String BLOG = "https://blog.example";

    private TestServer first;
    private TestServer node;
    private Path home;
    private Path directory;
    private PolicyTool policy;
    private Path certificate;

    @BeforeAll
    void start(@TempDir Path shared) throws IOException {
        home = shared;
        first = start(shared.resolve("first"), settings -> settings);
        node = start(shared.resolve("node"), settings -> settings);
    }

    @AfterAll
    void stop() throws IOException {
        first.close();
        node.close();
    }

    @BeforeEach
    void enrolTheFirst(@TempDir Path fresh) {
        directory = fresh;
        policy = new PolicyTool(fresh);
        certificate = fresh.resolve("node.json");
        Run.of("enroll", first.url(""), "--policy", policy.file, "--allow-software")
                .exits(0);
    }

    @Test
    void aNewNodeIsCertifiedRenewedAndRevokedWithoutARestart() throws IOException {
        issuer("fleet", "--origin", node.url(""));
        byte[] published = Files.readAllBytes(policy.file);
        assertThat(reason(node)).isEqualTo("unknown-machine");

        enroll(node, "fleet", "--allow-software", "--name", "web-2", "--expires", "1h")
                .exits(0);
        install(certificate, home.resolve("node/state"));
        assertThat(policy.file).hasBinaryContent(published);
        JsonValue verdict = awaitSealed(node, "web-2");
        assertThat(verdict.get("issuer").text()).isEqualTo("fleet");
        assertThat(verdict.get("root").text()).isEqualTo("software");
        policy.run("diff", node.url("")).exits(0);

        enroll(node, "fleet", "--allow-software", "--name", "renewed").exits(0);
        install(certificate, home.resolve("node/state"));
        awaitSealed(node, "renewed");
        assertThat(certified().lifetime()).isEqualTo(Duration.ofDays(90));

        assertThat(policy.refused("revoke", "--machine", "renewed")).contains("--certificate");
        policy.change("revoke", "--machine", certified().key().machine());
        assertThat(reason(node)).isEqualTo("revoked");
        assertThat(policy.run("diff", node.url("")).exits(1).out()).contains("revoked");
        assertThat(enroll(node, "fleet", "--allow-software").exits(1).err()).contains("revoked");
        assertThat(Run.of("enroll", node.url(""), "--policy", policy.file, "--allow-software", "--join")
                        .exits(1)
                        .err())
                .contains("revoked");

        Files.write(policy.file, published);
        policy.change("revoke", "--certificate", certificate);
        assertThat(policy.read().revoked()).hasSize(2);

        Files.write(policy.file, published);
        policy.change("revoke", "--issuer", "fleet");
        assertThat(reason(node)).isEqualTo("revoked");
        assertThat(policy.change("revoke", "--issuer", "fleet")).contains("nothing changed");
        assertThat(policy.refused("issuer", "again", "--key", directory.resolve("fleet.pem"), "--origin", BLOG))
                .contains("revoked");
        fetch(first, "/api/a").exits(0);
    }

    @Test
    void nothingIsCertifiedBeyondTheIssuersTerms() throws IOException {
        issuer("fleet", "--origin", node.url(""), "--max-lifetime", "1d");
        Run.of("issuer-key", directory.resolve("stranger.key")).exits(0);

        assertThat(enroll(node, "stranger").exits(2).err()).contains("no issuer with the key");
        assertThat(enroll(node, "fleet").exits(2).err()).contains("--allow-software");
        assertThat(enroll(node, "fleet", "--origin", BLOG).exits(2).err()).contains("may certify only for");
        assertThat(enroll(node, "fleet", "--expires", "2d").exits(2).err()).contains("86400 s at most");
        assertThat(enroll(node, "fleet", "--identity-only").exits(2).err()).contains("does not go with");
        assertThat(enroll(node, "fleet", "--name", "a\nb").exits(2).err()).contains("--name");
        policy.change("add", "--log", "application", "--required", "absent.jar");
        assertThat(enroll(node, "fleet", "--allow-software").exits(1).out()).contains("absent.jar");
        assertThat(certificate).doesNotExist();
    }

    @Test
    void aSignedPolicyServesUnlessItIsForeignExpiredOrRolledBack() throws IOException {
        issuer("fleet", "--origin", node.url(""));
        String trusting = Files.readString(policy.file);
        policy.change("revoke", "--issuer", "fleet");
        Publishing publishing = new Publishing(Instant.now());
        AtomicReference<byte[]> published = new AtomicReference<>();
        HttpServer host = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        host.createContext("/", exchange -> {
            try (exchange) {
                exchange.sendResponseHeaders(200, 0);
                exchange.getResponseBody().write(published.get());
            }
        });
        host.start();
        try {
            Path publisher = Files.writeString(directory.resolve("publisher.pem"), Publishing.PEM);
            String url = "http://127.0.0.1:" + host.getAddress().getPort() + "/signed.json";
            Object[] command = {"enroll", node.url(""), "--policy", url, "--publisher", publisher, "--allow-software"};
            Object[] issuing = {"--issuer-key", directory.resolve("fleet.key"), "-o", certificate};
            Function<byte[], Run> under = signed -> {
                published.set(signed);
                return Run.in(Map.of("XDG_STATE_HOME", directory.toString()), "", command, issuing);
            };
            byte[] foreign =
                    publishing.sign(trusting, 1, Duration.ofDays(1), "B").write();
            byte[] expired = publishing.sign(trusting, 1, Duration.ZERO, "A").write();

            assertThat(Run.of(command).exits(2).err()).contains("--publisher needs --issuer-key");
            assertThat(under.apply(foreign).exits(3).err()).contains("wrong-publisher");
            assertThat(under.apply(expired).exits(3).err()).contains("policy-expired");
            assertThat(certificate).doesNotExist();
            under.apply(publishing.sign(trusting, 2)).exits(0);
            assertThat(certified().origins()).containsExactly(node.url("").toString());
            under.apply(publishing.sign(Files.readString(policy.file), 3)).exits(2);
            assertThat(under.apply(publishing.sign(trusting, 2)).exits(2).err()).contains("lower-sequence", "revoked");
        } finally {
            host.stop(0);
        }
    }

    @Test
    void theOutputIsNeverAnotherNodesOrAnotherKindOfFile() throws IOException {
        issuer("fleet", "--origin", node.url(""));
        assertThat(enroll(first, "fleet", "--allow-software").exits(0).err()).contains("The policy lists this node");
        assertThat(enroll(node, "fleet", "--allow-software").exits(2).err()).contains("--replace");
        enroll(node, "fleet", "--allow-software", "--replace").exits(0);

        certificate = directory.resolve("fleet.key");
        byte[] key = Files.readAllBytes(certificate);
        enroll(node, "fleet", "--allow-software", "--replace").exits(2);
        assertThat(certificate).hasBinaryContent(key);
    }

    @Test
    void thePolicyCommandsKnowIssuers() throws IOException {
        Path plain = Files.copy(policy.file, directory.resolve("plain.json"));
        issuer("fleet", "--origin", BLOG, "--root", "First-Use");
        String baseline = policy.read().issuers().get(0).baseline();
        policy.read().machines().forEach(machine -> policy.change("drop", "--machine", machine.name()));

        assertThat(policy.read().baselines()).containsOnlyKeys(baseline);
        assertThat(policy.change("check"))
                .contains("\"fleet\" has the root first-use")
                .doesNotContain("there is no", "belongs to no");
        assertThat(policy.change("issuer", "fleet", "--key", directory.resolve("fleet.pem"), "--max-lifetime", "1d"))
                .contains("Renew them", "root: first-use", BLOG);

        policy.change("revoke", "--machine", "ab".repeat(32));
        assertThat(Run.of("policy", "merge", policy.file, "--policy", plain)
                        .exits(0)
                        .out())
                .contains("added the issuer \"fleet\"", "added the revocation of the key abab");
    }

    @Test
    void aTimeServerThatIsCertifiedForAnotherOriginServesNoResponseFileStreamOrProxy() throws Exception {
        Path clockState = directory.resolve("clock");
        try (Swtpm tpm = Swtpm.start(Files.createDirectory(directory.resolve("swtpm")));
                TimeServer clock = TimeServer.start(0, null, clockState);
                TestServer shop = start(
                        directory.resolve("shop"),
                        settings -> settings.tpmDevice(tpm.device()).timeUrls(List.of(clock.url())))) {
            issuer("blog", "--origin", BLOG);
            issuer("fleet", "--origin", shop.url(""));
            enroll(shop, "fleet", "--allow-software", "--first-use", "--name", "shop")
                    .exits(0);
            install(certificate, directory.resolve("shop/state"));
            install(ofTimeServer(), clockState);
            awaitSealed(shop, "shop");
            await().until(() -> fetch(shop, "/a.txt").exit() == 0);
            Run.of("follow", shop.url("/api/events"), "--policy", policy.file).exits(0);

            enroll(shop, "blog", "--allow-software", "--first-use").exits(0);
            install(ofTimeServer(), clockState);
            await().until(() -> fetch(shop, "/api/a").out().contains("wrong-origin"));
            await().until(() -> fetch(shop, "/a.txt").out().contains("wrong-origin"));
            assertThat(Run.of("follow", shop.url("/api/events"), "--policy", policy.file)
                            .exits(1)
                            .err())
                    .contains("wrong-origin");
            assertThat(throughProxy(shop).body()).contains("wrong-origin").doesNotContain("hello");

            enroll(shop, "fleet", "--allow-software", "--first-use", "--expires", "1s")
                    .exits(0);
            install(ofTimeServer(), clockState);
            await().until(() -> shop.sporf().status().warnings().toString().contains("The certificate of time-"));
        }
    }

    @Test
    void aRenewalKeepsTheRootTpmWithoutEnrolment() throws Exception {
        TpmMaker maker = new TpmMaker(directory.resolve("maker"));
        try (Swtpm tpm = maker.make("web")) {
            String fingerprint = maker.fingerprint(tpm, "rsa");
            try (TestServer onTpm = start(
                    directory.resolve("tpm"),
                    settings -> settings.tpmDevice(tpm.device()).enrolment(true))) {
                issuer("fleet", "--origin", onTpm.url(""));
                assertThat(enroll(onTpm, "fleet").exits(2).err()).contains("--first-use");
                enroll(onTpm, "fleet", "--name", "new", "--ek", fingerprint, "--ca", maker.issuer())
                        .exits(0);
                install(certificate, directory.resolve("tpm/state"));
                assertThat(awaitSealed(onTpm, "new").get("root").text()).isEqualTo("tpm");

                enroll(onTpm, "fleet", "--expires", "1s").exits(0);
                assertThat(certified().root()).isEqualTo("tpm");
                install(certificate, directory.resolve("tpm/state"));
                await().until(() -> onTpm.sporf().status().warnings().toString().contains("Renew it"));
                await().until(() -> fetch(onTpm, "/api/a").out().contains("is valid from"));
            }
        }
    }

    private static TestServer start(Path home, UnaryOperator<SporfSettings.Builder> change) throws IOException {
        Path www = Files.createDirectories(home.resolve("www"));
        Files.writeString(www.resolve("a.txt"), "a");
        SporfSettings settings = change.apply(TestServer.settings(home).refresh(Duration.ofMillis(200)))
                .build();
        TestServer.Extras files = (context, sporf) -> {
            context.addServlet("default", new DefaultServlet()).addMapping("/");
            StaticFiles.builder(sporf)
                    .directory("/", www)
                    .scanInterval(Duration.ofMillis(200))
                    .install(context);
        };
        return TestServer.start(home, settings, files).handle((request, response) -> {
            boolean stream = request.getPathInfo().equals("/events");
            response.setContentType(stream ? "text/event-stream" : "text/plain");
            response.getWriter().print("data:hello\n\n");
        });
    }

    private void issuer(String name, Object... terms) throws IOException {
        String pem =
                Run.of("issuer-key", directory.resolve(name + ".key")).exits(0).out();
        Path key = Files.writeString(directory.resolve(name + ".pem"), pem);
        assertThat(policy.change("issuer", name, "--key", key, terms)).contains("added the issuer");
    }

    private Run enroll(TestServer server, String issuer, Object... options) {
        Path key = directory.resolve(issuer + ".key");
        return Run.of(
                "enroll", server.url(""), "--policy", policy.file, "--issuer-key", key, "-o", certificate, options);
    }

    private MachineCertificate certified() {
        return CertificateOrder.read(certificate).certificates().get(0);
    }

    private Path ofTimeServer() {
        return directory.resolve(directory.toFile().list((in, name) -> name.startsWith("time-"))[0]);
    }

    private static void install(Path file, Path stateDir) throws IOException {
        Files.copy(file, stateDir.resolve("certificate.json"), REPLACE_EXISTING);
    }

    private Run fetch(TestServer server, String path) {
        return Run.of("fetch", server.url(path), "--policy", policy.file, "--json");
    }

    private String reason(TestServer server) {
        return fetch(server, "/api/a").exits(1).json().get("reason").text();
    }

    private JsonValue awaitSealed(TestServer server, String name) {
        return await().until(() -> fetch(server, "/api/a"), run -> run.out().contains("\"machine\":\"" + name + "\""))
                .exits(0)
                .json();
    }

    private HttpResponse<String> throughProxy(TestServer server) throws Exception {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        PrintStream quiet = new PrintStream(new ByteArrayOutputStream());
        Console console =
                new Console(InputStream.nullInputStream(), new PrintStream(out), quiet, false, Run.ENVIRONMENT);
        Thread proxy = new Thread(
                () -> Main.run(console, "proxy", server.url("").toString(), "--policy", policy.file.toString()));
        proxy.start();
        try {
            String url = await().until(() -> out.toString(StandardCharsets.UTF_8), text -> text.endsWith("\n"));
            return AlteringProxy.get(url.strip() + "api/a");
        } finally {
            proxy.interrupt();
            proxy.join();
        }
    }
}
