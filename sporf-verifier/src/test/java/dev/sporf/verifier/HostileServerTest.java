package dev.sporf.verifier;

import static dev.sporf.verifier.ScriptedServer.KEYS;
import static dev.sporf.verifier.ScriptedServer.LOGS;
import static dev.sporf.verifier.ScriptedServer.SEALS;
import static dev.sporf.verifier.ScriptedServer.answer;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.sun.net.httpserver.HttpHandler;
import dev.sporf.internal.protocol.wire.Encoder;
import dev.sporf.verifier.internal.fetch.ProofClient;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpRequest;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("slow")
class HostileServerTest extends OnLineFixture {
    @ParameterizedTest
    @ValueSource(strings = {"/api", KEYS, SEALS, LOGS})
    void anEndlessBodyIsCutOff(String prefix) {
        AtomicBoolean hungUp = new AtomicBoolean();
        server.script(prefix, exchange -> {
            exchange.sendResponseHeaders(200, 0);
            byte[] chunk = new byte[1 << 16];
            try {
                while (true) {
                    exchange.getResponseBody().write(chunk);
                }
            } catch (IOException e) {
                hungUp.set(true);
            }
        });
        assertUnavailable(this::seal, "larger than the limit");
        await().untilTrue(hungUp);
    }

    @ParameterizedTest
    @ValueSource(strings = {"/api", KEYS, SEALS, LOGS})
    void aBodyThatStallsRunsOutOfTime(String prefix) {
        site.maxAgeSeconds = 1;
        server.script(prefix, exchange -> {
            exchange.sendResponseHeaders(200, 100);
            exchange.getResponseBody().write(1);
            exchange.getResponseBody().flush();
            server.stall();
        });
        HttpRequest request =
                server.request("/api").timeout(Duration.ofSeconds(1)).build();
        assertUnavailable(() -> client().send(request).awaitSeal(), "in time");
    }

    @ParameterizedTest
    @ValueSource(strings = {"/api", KEYS, SEALS, LOGS})
    void aConnectionThatBreaksIsUnavailable(String prefix) {
        server.script(prefix, exchange -> {
            exchange.sendResponseHeaders(200, 100);
            throw new IOException("hang up");
        });
        assertUnavailable(this::seal, "failed");
    }

    @ParameterizedTest
    @ValueSource(strings = {KEYS, SEALS, LOGS})
    void deepNestingIsMalformed(String prefix) {
        server.script(prefix, exchange -> answer(exchange, 200, "[".repeat(1 << 20)));
        assertRejected(this::seal, Reason.MALFORMED);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "SSH-2.0\r\n\r\n",
                "HTTP/1.1 200 OK\r\nContent-Length: x\r\n\r\n",
                "HTTP/1.1 200 OK\r\nbad name: 1\r\n\r\n",
                "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\nzz\r\n"
            })
    void whatIsNotHttpIsUnavailable(String bytes) throws Exception {
        try (ServerSocket listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            new Thread(() -> answerAllWith(listener, bytes)).start();
            URI uri = URI.create("http://localhost:" + listener.getLocalPort() + "/api");
            assertUnavailable(() -> client().send(HttpRequest.newBuilder(uri).build()), "GET " + uri);
        }
    }

    @Test
    void aGzipBombIsCutOff() {
        server.script(KEYS, coded("gzip", gzip(new byte[ProofClient.MAX_PROOF_BYTES + 1])));
        assertUnavailable(this::get, "larger than the limit");
    }

    @Test
    void gzipThatIsCutShortIsMalformed() {
        server.script("/api", coded("gzip", Arrays.copyOf(gzip(new byte[100]), 15)));
        assertRejected(this::get, Reason.MALFORMED);
    }

    @Test
    void aLongRunOfEmptyGzipMembersIsMalformed() {
        byte[] member = gzip(new byte[0]);
        Encoder members = new Encoder();
        IntStream.range(0, 100_000).forEach(i -> members.raw(member));
        server.script(KEYS, coded("gzip", members.toArray()));
        assertRejected(this::get, Reason.MALFORMED);
    }

    @Test
    void aCodingThatWasNotOfferedIsMalformed() {
        server.script("/api", coded("br", gzip(new byte[1])));
        assertRejected(this::get, Reason.MALFORMED);
    }

    @Test
    void honestGzipIsUndone() throws Exception {
        server.onDraft = draft -> {
            draft.body = gzip(draft.body);
            draft.responseFields.put("content-encoding", "GZIP");
        };
        assertThat(get().body()).asString().isEqualTo("hello");
    }

    @Test
    void aHugeCountEndsWithTheLog() {
        site.web.claimedImaCount = OptionalLong.of(1L << 53);
        assertRejected(this::get, Reason.LOG_MISMATCH);
        assertThat(server.seen(LOGS)).hasSize(1);
    }

    @Test
    void aLogThatNeverEndsStopsAtItsLimit() {
        site.web.claimedImaCount = OptionalLong.of(1L << 53);
        byte[] block = Host.encode(Collections.nCopies(1024, Host.entry("/" + "a".repeat(4000))));
        server.script(LOGS, exchange -> answer(exchange, 200, block));
        assertUnavailable(this::get, "larger than the limit");
    }

    @ParameterizedTest
    @ValueSource(strings = {"http://", "//"})
    void proofsAreNotFetchedFromAnotherOrigin(String scheme) throws Exception {
        try (ScriptedServer other = new ScriptedServer(site)) {
            String url = scheme + other.authority() + SEALS + site.web.run + "?leaf=1";
            server.onDraft = draft -> draft.responseFields.put("x-attest-url", url);
            assertUnavailable(this::get, "only from the request's origin");
            assertThat(other.seen("/")).isEmpty();
        }
    }

    @Test
    void aProofsRedirectIsNotFollowed() throws Exception {
        try (ScriptedServer other = new ScriptedServer(site)) {
            server.script(KEYS, exchange -> {
                exchange.getResponseHeaders().set("Location", "http://" + other.authority() + exchange.getRequestURI());
                answer(exchange, 302, "");
            });
            assertUnavailable(this::get, "redirect is not followed");
            assertThat(other.seen("/")).isEmpty();
        }
    }

    @Test
    void withoutAnAttestUrlNoProofCanBeHad() {
        Draft draft = new Draft(site.key(7).id(), "GET", server.authority(), "/api", "?").body("hello");
        draft.signAt(site);
        Map<String, List<String>> fields = new HashMap<>();
        draft.responseFields.forEach((name, value) -> fields.put(name, List.of(value)));
        fields.remove("x-attest-url");
        Exchange exchange = Exchange.request(
                        "GET", server.request("/api").build().uri(), Map.of())
                .response(200, fields, draft.body);
        assertUnavailable(() -> Verifier.of(site.policy()).verify(exchange), "no X-Attest-URL");
    }

    @Test
    void theBaseIsCutAfterTheLastMarker() {
        String base = "/sporf/v1/app/sporf/v1/";
        server.onDraft = draft -> draft.responseFields.put("x-attest-url", base + "seals/" + site.web.run + "?leaf=1");
        server.script(base, exchange -> answer(exchange, 404, ""));
        assertUnavailable(this::get, base + "keys/" + site.web.run + ".7 answered 404");
    }

    private void seal() throws VerificationException {
        get().awaitSeal();
    }

    private static HttpHandler coded(String coding, byte[] body) {
        return exchange -> {
            exchange.getResponseHeaders().set("Content-Encoding", coding);
            answer(exchange, 200, body);
        };
    }

    private static byte[] gzip(byte[] bytes) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        try (OutputStream gzip = new GZIPOutputStream(out)) {
            gzip.write(bytes);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return out.toByteArray();
    }

    private static void answerAllWith(ServerSocket listener, String bytes) {
        while (!listener.isClosed()) {
            try (Socket socket = listener.accept()) {
                if (socket.getInputStream().read(new byte[4096]) > 0) {
                    socket.getOutputStream().write(bytes.getBytes(US_ASCII));
                }
            } catch (IOException expected) {
                // The client hung up, or the test is over.
            }
        }
    }
}
