package dev.sporf.verifier;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.sporf.SporfSettings;
import dev.sporf.SporfTopic;
import dev.sporf.internal.protocol.proof.Lease;
import dev.sporf.internal.protocol.wire.Json;
import dev.sporf.testing.TestServer;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.Filter;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The client against the real filter, under the paper's schemes. */
@Timeout(60)
@Tag("slow")
class PaperSchemesTest {
    private static final HttpClient PLAIN = HttpClient.newHttpClient();
    private static final String SCHEME = "ghr-dl2-1024";
    private static final List<String> PROOF_REQUESTS = new CopyOnWriteArrayList<>();
    private static final SporfTopic TOPIC = SporfTopic.create(4);

    private static TestServer server;
    private static Policy policy;
    private static volatile String alteredLease;

    @TempDir
    Path directory;

    @BeforeAll
    static void start(@TempDir Path shared) throws Exception {
        Filter watcher = (request, response, chain) -> {
            PROOF_REQUESTS.add(((HttpServletRequest) request).getPathInfo());
            String lease = alteredLease;
            if (lease != null && ((HttpServletRequest) request).getPathInfo().equals("/leases")) {
                response.getWriter().print(lease);
            } else {
                chain.doFilter(request, response);
            }
        };
        SporfSettings settings = TestServer.settings(shared)
                .scheme(SCHEME)
                .poolSize(400)
                .refresh(Duration.ofMillis(100))
                .build();
        server = TestServer.start(shared, settings, (context, sporf) -> {
                    var registration = context.addFilter("watcher", watcher);
                    registration.setAsyncSupported(true);
                    registration.addMappingForUrlPatterns(EnumSet.of(DispatcherType.REQUEST), false, "/sporf/v1/*");
                })
                .handle(PaperSchemesTest::answer);
        policy = Policy.trustOnFirstUse(server.url(""));
    }

    @AfterAll
    static void stop() throws IOException {
        server.close();
    }

    @BeforeEach
    void awaitKeys() {
        await().atMost(Duration.ofMinutes(1))
                .until(() -> server.sporf().status().poolAvailable() >= 280);
        PROOF_REQUESTS.clear();
        alteredLease = null;
    }

    private static void answer(HttpServletRequest request, HttpServletResponse response)
            throws IOException, ServletException {
        switch (request.getPathInfo()) {
            case "/error" -> response.sendError(418);
            case "/topic" -> TOPIC.subscribe(request, response);
            case "/events" -> {
                response.setContentType("text/event-stream");
                response.getWriter().print("data: one\n\ndata: two\n\n");
                response.flushBuffer();
            }
            default -> response.getWriter().print("hello");
        }
    }

    // Between them, both many-times schemes and the other four one-time schemes.
    @ParameterizedTest
    @ValueSource(strings = {"cs-ots-1024", "cs-dl-1024", "ghr-rsa-1024", "cs-rsa2-1024"})
    void aResponseIsSealedAndItsReceiptStandsByItself(String scheme) throws Exception {
        try (TestServer own =
                startOwn(TestServer.settings(directory).scheme(scheme).poolSize(2))) {
            Policy enrolled = Policy.trustOnFirstUse(own.url(""));
            VerifiedResponse response =
                    SporfClient.of(enrolled).send(get(own, "/api/a")).awaitSeal();

            assertThat(response.body()).asString().isEqualTo("hello");
            assertThat(Vectors.judge(Verifier.of(enrolled), response.receipt().toJson()))
                    .isEqualTo("sealed");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"ghr-dl2", "ghr-dl-1024"})
    void aPolicyMustNameTheSchemeAndItsProfile(String named) {
        SporfClient client = SporfClient.of(Policy.parse(policy.toJson().replace(SCHEME, named)));

        for (int i = 0; i < 2; i++) {
            assertThatThrownBy(() -> client.send(get(server, "/api/a")))
                    .isInstanceOfSatisfying(
                            RejectedException.class, e -> assertThat(e.reason()).isEqualTo(Reason.SCHEME_NOT_ALLOWED));
        }
        assertThat(asked("leases")).isZero();
    }

    @ParameterizedTest
    @CsvSource({"10, 1, 2", "25, 1, 1", "0, 21, 0"})
    void afterItsFirstResponseAClientLeasesByItself(int size, int keyProofs, int leases) throws Exception {
        SporfClient client = SporfClient.builder(policy).leaseSize(size).build();

        VerifiedResponse last = client.send(get(server, "/api/a"));
        for (int i = 0; i < 20; i++) {
            last = client.send(get(server, "/api/a"));
        }

        assertThat(List.of(asked("keys"), asked("leases"))).containsExactly(keyProofs, leases);
        assertThat(Vectors.judge(Verifier.of(policy), last.awaitSeal().receipt().toJson()))
                .isEqualTo("sealed");
    }

    @Test
    void severalUrlsAtOnceShareALease() throws Exception {
        assertThat(SporfClient.of(policy).sendAll(Collections.nCopies(26, get(server, "/api/a"))))
                .hasSize(26);
        assertThat(List.of(asked("keys"), asked("leases"))).containsExactly(1, 1);
    }

    @Test
    void threadsShareALeaseButNeverAKey() throws Exception {
        SporfClient client = SporfClient.of(policy);
        client.send(get(server, "/api/a"));
        Callable<String> keyId = () -> client.send(get(server, "/api/a"))
                .receipt()
                .keyProof()
                .keys()
                .get(0)
                .leaf()
                .id();

        List<String> used = new ArrayList<>();
        ExecutorService threads = Executors.newFixedThreadPool(8);
        try {
            for (Future<String> id : threads.invokeAll(Collections.nCopies(50, keyId))) {
                used.add(id.get());
            }
        } finally {
            threads.shutdown();
        }

        assertThat(used).doesNotHaveDuplicates();
        assertThat(List.of(asked("keys"), asked("leases"))).containsExactly(1, 2);
    }

    @Test
    void aForgedLeaseIsAnsweredWithAPlainKey() throws Exception {
        HttpRequest forged = HttpRequest.newBuilder(server.url("/api/a"))
                .header("Sporf-Lease", "\"?,;" + "A".repeat(999))
                .build();
        assertThat(SporfClient.of(policy).send(forged).awaitSeal().body())
                .asString()
                .isEqualTo("hello");
    }

    @ParameterizedTest
    @CsvSource({
        "'\"notAfter\":', '\"notAfter\":1'",
        "'\"unixMillis\":', '\"unixMillis\":1'",
        "'\"lease\":\"', '\"lease\":\"\\r\\n'"
    })
    void aLeaseThatWasAlteredOnTheWayProvesNoKey(String genuine, String altered) throws Exception {
        alteredLease = plain(server, "/sporf/v1/leases?keys=2").body().replace(genuine, altered);
        SporfClient client = SporfClient.of(policy);

        for (int i = 0; i < 3; i++) {
            client.send(get(server, "/api/a"));
        }

        assertThat(asked("leases")).isGreaterThan(1);
        assertThat(asked("keys")).isEqualTo(3);
    }

    @Test
    void keysThatMustBeQuotedCannotBeMadeInLine() {
        assertThatThrownBy(TestServer.settings(directory).scheme(SCHEME).precompute(false)::build)
                .hasMessageContaining("sporf.keys.precompute");
    }

    @Test
    void aClientDoesWithoutWhenTheServerGivesNoLeases() throws Exception {
        try (TestServer own = startOwn(
                TestServer.settings(directory).scheme(SCHEME).poolSize(8).maxLease(0))) {
            SporfClient client = SporfClient.of(Policy.trustOnFirstUse(own.url("")));
            for (int i = 0; i < 20; i++) {
                assertThat(client.send(get(own, "/api/a")).status()).isEqualTo(200);
            }
            assertThat(plain(own, "/sporf/v1/leases?keys=1").body()).contains("404", "sporf.keys.max-lease");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "?keys=0", "?keys=257", "?keys=-1", "?keys=x", "?keys=1&keys=2"})
    void aMalformedRequestForALeaseIsRefused(String query) throws Exception {
        assertThat(plain(server, "/sporf/v1/leases" + query).statusCode()).isEqualTo(400);
    }

    @ParameterizedTest
    @CsvSource({"gzip, true", "'br, GZIP;q=0.5', true", "gzip;q=0, false", "gzip;q=0.0, false", "identity, false"})
    void aLeaseIsGzippedWhenThatIsAccepted(String accepted, boolean gzipped) throws Exception {
        HttpRequest request = HttpRequest.newBuilder(server.url("/sporf/v1/leases?keys=2"))
                .header("Accept-Encoding", accepted)
                .build();
        HttpResponse<byte[]> response = PLAIN.send(request, HttpResponse.BodyHandlers.ofByteArray());

        assertThat(response.headers().firstValue("Content-Encoding").isPresent())
                .isEqualTo(gzipped);
        byte[] json = gzipped
                ? new GZIPInputStream(new ByteArrayInputStream(response.body())).readAllBytes()
                : response.body();
        assertThat(Lease.read(Json.parse(json)).proof().keys()).hasSize(2);
    }

    @Test
    void withNoKeyARequestIsRefusedBeforeItsHandler() throws Exception {
        // The pool's one key is in the first epoch, and the next epoch is far off.
        SporfSettings.Builder dry = TestServer.settings(directory)
                .scheme(SCHEME)
                .poolSize(1)
                .minInterval(Duration.ofSeconds(19))
                .maxKeyWait(Duration.ofMillis(20));
        AtomicInteger handled = new AtomicInteger();
        try (TestServer own = startOwn(dry).handle((request, response) -> handled.incrementAndGet())) {
            assertThat(plain(own, "/api/a").statusCode()).isEqualTo(200);
            HttpResponse<String> refused = plain(own, "/api/a");

            assertThat(refused.statusCode()).isEqualTo(503);
            assertThat(refused.headers().firstValue("Retry-After")).hasValue("1");
            assertThat(refused.body()).contains("sporf.keys.max-wait", "not carried out");
            assertThat(handled).hasValue(1);
            assertThat(own.sporf().status().refusedRequests()).isOne();
        }
    }

    @Test
    void responsesThatAreNotSignedDoNotDryThePool() throws Exception {
        // With no refresh due, only keys that are wanted bring the quotes that this needs.
        SporfSettings.Builder small = TestServer.settings(directory)
                .scheme(SCHEME)
                .poolSize(1)
                .refresh(Duration.ofSeconds(19))
                .maxKeyWait(Duration.ofSeconds(10));
        try (TestServer own = startOwn(small).handle((request, response) -> response.setStatus(304))) {
            for (int i = 0; i < 5; i++) {
                assertThat(plain(own, "/api/a").statusCode()).isEqualTo(304);
            }
            assertThat(own.sporf().status().signedResponses()).isZero();
        }
    }

    @Test
    void anErrorPageIsSigned() throws Exception {
        assertThat(SporfClient.of(policy)
                        .send(get(server, "/api/error"))
                        .awaitSeal()
                        .status())
                .isEqualTo(418);
    }

    @Test
    void eachEventOfAStreamHasAKeyOfItsOwn() throws Exception {
        try (VerifiedStream stream = SporfClient.of(policy).subscribe(get(server, "/api/events"))) {
            assertThat(stream.next().orElseThrow().awaitSeal().data()).isEqualTo("one");
            assertThat(stream.next().orElseThrow().data()).isEqualTo("two");
            assertThat(stream.next()).isEmpty();
        }
        assertThat(PROOF_REQUESTS.stream()
                        .filter(path -> path.startsWith("/keys/"))
                        .distinct())
                .hasSize(4);
    }

    @Test
    void aTopicsEventIsSealed() throws Exception {
        try (VerifiedStream stream = SporfClient.of(policy).subscribe(get(server, "/api/topic"))) {
            TOPIC.publish("news");
            assertThat(stream.next().orElseThrow().awaitSeal().data()).isEqualTo("news");
        }
    }

    private TestServer startOwn(SporfSettings.Builder settings) throws IOException {
        return TestServer.start(directory, settings.build());
    }

    private static int asked(String resource) {
        return (int) PROOF_REQUESTS.stream()
                .filter(path -> path.startsWith("/" + resource))
                .count();
    }

    private static HttpRequest get(TestServer to, String path) {
        return HttpRequest.newBuilder(to.url(path)).build();
    }

    private static HttpResponse<String> plain(TestServer to, String path) throws Exception {
        return PLAIN.send(get(to, path), HttpResponse.BodyHandlers.ofString());
    }
}
