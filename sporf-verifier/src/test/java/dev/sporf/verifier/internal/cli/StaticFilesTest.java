package dev.sporf.verifier.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import dev.sporf.Sporf;
import dev.sporf.SporfFilter;
import dev.sporf.SporfSettings;
import dev.sporf.StaticFiles;
import dev.sporf.internal.protocol.proof.StaticProof;
import dev.sporf.internal.protocol.wire.Json;
import dev.sporf.testing.Nginx;
import dev.sporf.testing.Programs;
import dev.sporf.testing.TestServer;
import dev.sporf.verifier.Exchange;
import dev.sporf.verifier.Policy;
import dev.sporf.verifier.Reason;
import dev.sporf.verifier.SporfClient;
import dev.sporf.verifier.State;
import dev.sporf.verifier.VerifiedResponse;
import dev.sporf.verifier.Verifier;
import jakarta.servlet.Filter;
import jakarta.servlet.ServletContainerInitializer;
import jakarta.servlet.ServletContext;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.apache.catalina.servlets.DefaultServlet;
import org.apache.catalina.startup.Tomcat;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Static files on Tomcat without Spring, as the library and the command line see them. */
@Tag("slow")
class StaticFilesTest {
    private static final HttpClient HTTP = HttpClient.newHttpClient();
    private static final AtomicInteger proofRequests = new AtomicInteger();

    @TempDir
    static Path directory;

    private static TestServer server;
    private static Policy policy;
    private static Path policyFile;
    private static SporfClient client;

    @BeforeAll
    static void start() throws Exception {
        for (String name : List.of("index.html", "docs/index.html", "a b+&'.txt", "api/listed.txt", "news.txt")) {
            put(name, name);
        }
        for (int i = 0; i < 130; i++) {
            put(i + ".txt", "object " + i);
        }
        server = TestServer.start(directory, TestServer.settings(directory).build(), StaticFilesTest::register);
        policy = Policy.trustOnFirstUse(server.url(""));
        policyFile = Files.writeString(directory.resolve("policy.json"), policy.toJson());
        client = SporfClient.of(policy);
    }

    @AfterAll
    static void stop() throws IOException {
        server.close();
    }

    @ParameterizedTest
    @CsvSource(
            quoteCharacter = '"',
            value = {"/, index.html", "/docs/?q=1, docs/index.html", "/a%20b+&'.txt, a b+&'.txt"})
    void aFileIsSealedOnArrival(String target, String content) throws Exception {
        VerifiedResponse file = client.send(get(target).build());

        assertThat(file.state()).isEqualTo(State.SEALED);
        assertThat(file.body()).asString(UTF_8).isEqualTo(content);
        assertThat(file.fields()).isEqualTo(Map.of("content-type", "text/plain;charset=UTF-8"));
    }

    @ParameterizedTest
    @CsvSource({"11, 1", "130, 2"})
    void objectsShareTheirProof(int objects, int proofs) throws Exception {
        List<HttpRequest> page = IntStream.range(0, objects)
                .mapToObj(i -> get("/" + i + ".txt").build())
                .toList();
        proofRequests.set(0);

        List<VerifiedResponse> files = client.sendAll(page);

        assertThat(files.get(objects - 1).body()).asString(UTF_8).isEqualTo("object " + (objects - 1));
        assertThat(proofRequests).hasValue(proofs);
    }

    @Test
    void aReplacedFileStopsVerifyingAndItsSuccessorVerifiesAtOnce() throws Exception {
        HttpResponse<String> kept = raw(get("/news.txt"));
        Exchange cached = Exchange.request("GET", server.url("/news.txt"), Map.of())
                .response(200, kept.headers().map(), kept.body().getBytes(UTF_8));
        Verifier verifier = Verifier.of(policy);
        assertThat(verifier.verify(cached).state()).isEqualTo(State.SEALED);

        put("news.txt", "later");

        await().pollInterval(Duration.ofMillis(1))
                .until(() -> new String(client.send(get("/news.txt").build()).body(), UTF_8).equals("later"));
        assertThatThrownBy(() -> verifier.verify(cached)).hasFieldOrPropertyWithValue("reason", Reason.NOT_INCLUDED);
    }

    @Test
    void aCacheThatHoldsAnOldCopyIsAskedToRevalidate() throws Exception {
        assertThat(client.send(get("/1.txt").header("Test-Copy", "cached").build())
                        .body())
                .asString(UTF_8)
                .isEqualTo("object 1");
        assertThatThrownBy(() -> client.sendAll(List.of(
                        get("/").build(),
                        get("/1.txt").header("Test-Copy", "forged").build())))
                .hasFieldOrPropertyWithValue("reason", Reason.NOT_INCLUDED)
                .hasMessageContaining("/1.txt");
    }

    @Test
    void proofsAreFetchedOnlyFromTheFilesOrigin() {
        Map<String, List<String>> fields = Map.of("X-Attest-URL", List.of("//localhost:1/sporf/v1/static?path=/"));
        Exchange exchange = Exchange.request("GET", server.url("/"), Map.of()).response(200, fields, new byte[0]);

        assertThatThrownBy(() -> Verifier.of(policy).verify(exchange)).hasMessageContaining("only from the request's");
    }

    @Test
    void aSignedRouteIsNeverListed() throws Exception {
        assertThat(client.send(get("/api/listed.txt").build()).body())
                .asString(UTF_8)
                .isEqualTo("hello");
        String proof = raw(get("/sporf/v1/static?path=/api/listed.txt&path=/")).body();
        assertThat(StaticProof.read(Json.parse(proof)).files())
                .extracting(StaticProof.File::name)
                .containsExactly("/");
    }

    @Test
    void noFileIsListedWhereEveryPathIsSigned(@TempDir Path home) throws Exception {
        Sporf sporf = Sporf.create(TestServer.settings(home).build());
        AtomicReference<Throwable> refusal = new AtomicReference<>();
        Tomcat tomcat = new Tomcat();
        tomcat.setSilent(true);
        tomcat.setBaseDir(home.toString());
        ServletContainerInitializer application = (classes, context) -> {
            SporfFilter.install(context, sporf, "/*");
            refusal.set(catchThrowable(
                    () -> StaticFiles.builder(sporf).directory("/", home).install(context)));
        };
        tomcat.addContext("", null).addServletContainerInitializer(application, null);

        tomcat.start();
        tomcat.stop();
        tomcat.destroy();

        assertThat(refusal.get()).hasMessageContaining("narrower patterns");
    }

    @Test
    void filesAreListedUnderThePrefixThatAProxyStrips(@TempDir Path home) throws Exception {
        int port = Programs.freePort();
        URI shop = URI.create("http://127.0.0.1:" + port + "/my%20shop/");
        SporfSettings settings = TestServer.settings(home).publicUrl(shop).build();
        String proxy = """
                server {
                    listen 127.0.0.1:%d;
                    location "/my shop/" { proxy_pass %s; }
                    location / { proxy_pass %2$s; }
                }
                """;
        try (TestServer behind = TestServer.start(home, settings, StaticFilesTest::register);
                Nginx nginx = Nginx.start(home, proxy.formatted(port, behind.url("/")))) {
            SporfClient outside = SporfClient.of(Policy.trustOnFirstUse(shop));

            List<VerifiedResponse> page = outside.sendAll(List.of(
                    HttpRequest.newBuilder(shop).build(),
                    HttpRequest.newBuilder(shop.resolve("1.txt")).build()));

            assertThat(page).map(file -> new String(file.body(), UTF_8)).containsExactly("index.html", "object 1");
            assertThatThrownBy(() -> outside.send(
                            HttpRequest.newBuilder(shop.resolve("/1.txt")).build()))
                    .hasFieldOrPropertyWithValue("reason", Reason.NOT_INCLUDED);
        }
    }

    @Test
    void revalidationIsAnsweredWith304() throws Exception {
        var first = raw(get("/2.txt")).headers();
        String tag = first.firstValue("ETag").orElseThrow();
        String date = first.firstValue("Last-Modified").orElseThrow();

        HttpResponse<String> same = raw(get("/2.txt").header("If-None-Match", "\"x\", " + tag));

        assertThat(same.statusCode()).isEqualTo(304);
        assertThat(same.headers().firstValue("X-Attest-URL")).hasValue("/sporf/v1/static?path=/2.txt");
        assertThat(raw(get("/2.txt").header("If-Modified-Since", date)).statusCode())
                .isEqualTo(304);
        assertThat(raw(get("/3.txt").header("If-None-Match", tag).header("If-Modified-Since", date))
                        .statusCode())
                .isEqualTo(200);
    }

    @ParameterizedTest
    @CsvSource({
        "bytes=0-2, 206 obj",
        "bytes=4-, 206 ct 2",
        "bytes=-1, 206 2",
        "bytes=7-99, 206 2",
        "bytes=8-, '416 '",
        "'bytes=0-1,3-4', 200 object 2"
    })
    void oneRangeIsHonoured(String range, String expected) throws Exception {
        HttpResponse<String> part = raw(get("/2.txt").header("Range", range));

        assertThat(part.statusCode() + " " + part.body()).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({"'gzip, br', true", "gzip;q=0.5, true", "gzip;q=0, false", "br, false"})
    void aProofIsGzippedWhenThatIsAccepted(String accepted, boolean gzipped) throws Exception {
        HttpResponse<String> proof = raw(get("/sporf/v1/static?path=/").header("Accept-Encoding", accepted));

        assertThat(proof.headers().firstValue("Content-Encoding").isPresent()).isEqualTo(gzipped);
        assertThat(proof.body().startsWith("{")).isEqualTo(!gzipped);
    }

    @Test
    void aBadRequestForAProofIsRefused() throws Exception {
        for (String query : List.of("", "path=%ff", "path=/&".repeat(129))) {
            assertThat(raw(get("/sporf/v1/static?" + query)).statusCode()).isEqualTo(400);
        }
    }

    @Test
    void theCommandLineVerifiesAPageAndItsReceipt() {
        Path receipt = directory.resolve("receipt.json");
        Object[] fetch = {"fetch", server.url("/docs/"), "--policy", policyFile};
        proofRequests.set(0);

        Run page = Run.of(fetch, "--object", "../1.txt", "--object", "/2.txt", "--receipt", receipt);

        assertThat(page.exits(0).out()).isEqualTo("docs/index.html");
        assertThat(page.err()).contains("/1.txt: sealed", "/2.txt: sealed");
        assertThat(proofRequests).hasValue(1);
        assertThat(Run.of("verify", receipt, "--policy", policyFile).exits(0).out())
                .startsWith("sealed");
        assertThat(Run.of(fetch, "--object", "/absent").exits(1).out()).isEmpty();
        Run.of(fetch, "--object", "//localhost:1/a").exits(2);
        Run.of(fetch, "--object", "/1.txt", "--subject", "ada").exits(2);
    }

    private static void register(ServletContext context, Sporf sporf) throws IOException {
        context.addServlet("default", new DefaultServlet()).addMapping("/");
        Filter onTheWay = (request, response, chain) -> {
            if (!answerInItsPlace((HttpServletRequest) request, (HttpServletResponse) response)) {
                chain.doFilter(request, response);
            }
        };
        context.addFilter("onTheWay", onTheWay).addMappingForUrlPatterns(null, false, "/*");
        StaticFiles.builder(sporf)
                .directory("/", directory.resolve("www"))
                .contentTypes(path -> "text/plain; charset=UTF-8")
                .scanInterval(Duration.ofMillis(50))
                .install(context);
    }

    /** Counts the requests for proofs, and plays a cache or a forger where the request asks for one. */
    private static boolean answerInItsPlace(HttpServletRequest request, HttpServletResponse response)
            throws IOException {
        if (request.getRequestURI().equals("/sporf/v1/static")) {
            proofRequests.incrementAndGet();
        }
        String copy = request.getHeader("Test-Copy");
        if (copy == null || (copy.equals("cached") && "no-cache".equals(request.getHeader("Cache-Control")))) {
            return false;
        }
        response.setContentType("text/plain;charset=UTF-8");
        response.setHeader("X-Attest-URL", "/sporf/v1/static?path=" + request.getRequestURI());
        response.getWriter().print("other content");
        return true;
    }

    private static void put(String name, String content) throws IOException {
        Path file = directory.resolve("www").resolve(name);
        Files.createDirectories(file.getParent());
        Files.move(Files.writeString(directory.resolve("draft"), content), file, StandardCopyOption.ATOMIC_MOVE);
    }

    private static HttpRequest.Builder get(String target) {
        return HttpRequest.newBuilder(server.url(target));
    }

    private static HttpResponse<String> raw(HttpRequest.Builder request) throws Exception {
        return HTTP.send(request.build(), HttpResponse.BodyHandlers.ofString());
    }
}
