package dev.sporf.verifier;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sporf.OtherClients;
import dev.sporf.internal.protocol.log.LogName;
import dev.sporf.internal.protocol.proof.Attestation;
import dev.sporf.internal.protocol.proof.Identity;
import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.JsonObject;
import dev.sporf.testing.NodeJs;
import dev.sporf.testing.Programs;
import dev.sporf.testing.TestServer;
import dev.sporf.verifier.internal.fetch.Deadline;
import dev.sporf.verifier.internal.fetch.ProofClient;
import dev.sporf.verifier.internal.fetch.ProofCredentials;
import java.io.IOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The client against the real filter. */
@Tag("slow")
class TomcatTest {
    private static TestServer server;
    private static String policyJson;
    private static Policy policy;
    private static SporfClient client;

    @BeforeAll
    static void start(@TempDir Path directory) throws IOException {
        server = TestServer.start(directory).handle((request, response) -> {
            switch (request.getRequestURI()) {
                case "/api/empty" -> response.setStatus(204);
                case "/api/busy" -> OtherClients.get(server.sporf(), 127);
                case "/api/old" -> response.sendRedirect("new");
                default -> {
                    response.setContentType("text/plain");
                    response.setHeader("Content-Disposition", "inline; filename=\"caf\u00e9\"");
                    response.getOutputStream().print(request.getRequestURI());
                    request.getInputStream().transferTo(response.getOutputStream());
                }
            }
        });
        policyJson = enrol(ProofClient.of(server.url(""), ProofCredentials.NONE));
        policy = Policy.parse(policyJson);
        client = SporfClient.builder(policy).followRedirects(true).build();
    }

    @AfterAll
    static void stop() throws IOException {
        server.close();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "/api/a",
                "/api/a?",
                "/api/a%20b;v=1?q=%2f+&q",
                "/api/e\u0301?q=\u65e5",
                "/api/x/../a#top",
                "/api/empty"
            })
    void aResponseIsSealedAndItsReceiptStandsByItself(String target) throws Exception {
        VerifiedResponse response = client.send(request(target).build()).awaitSeal();
        assertThat(response.root()).isEqualTo(TrustRoot.SOFTWARE);
        assertThat(response.measured()).isEqualTo(Measured.SELF);
        assertThat(Vectors.judge(Verifier.of(policy), response.receipt().toJson()))
                .isEqualTo("sealed");
    }

    @ParameterizedTest
    @CsvSource({"POST,!,/api/a!", "PUT,'',/api/a", "DELETE,'',/api/a", "HEAD,'',''"})
    void everyMethodIsSealed(String method, String sent, String received) throws Exception {
        HttpRequest request = request("/api/a")
                .header("Content-Type", "text/plain")
                .method(method, HttpRequest.BodyPublishers.ofString(sent))
                .build();
        VerifiedResponse response = client.send(request).awaitSeal();
        assertThat(response.body()).asString().isEqualTo(received);
        assertThat(response.requestFields().containsKey("content-digest")).isEqualTo(!sent.isEmpty());
    }

    /** As one of 128 clients that take turns, with a new epoch for each of its two requests for seals. */
    @Test
    void sporfJsDownloadsAtMost8000BytesForTwentySealsOfABusyServer(@TempDir Path directory) throws Exception {
        OtherClients.get(server.sporf(), 100_000);
        Path file = Files.writeString(directory.resolve("policy.json"), policyJson);

        Programs.Result result =
                NodeJs.run("src/test/js/seal-bytes.js", server.url("/api/busy").toString(), file.toString());

        assertThat(result.exit()).as(result.err()).isZero();
        assertThat(Integer.parseInt(result.out().strip())).isBetween(20 * 32, 8000);
    }

    @Test
    void aRedirectIsFollowed() throws Exception {
        assertThat(client.send(request("/api/old").build()).awaitSeal().body())
                .asString()
                .isEqualTo("/api/new");
    }

    @Test
    void theSubjectIsChecked() throws Exception {
        HttpRequest request = request("/api/a").header("Test-User", "ada l").build();
        assertThat(client.send(request, "ada l").subject()).contains("ada l");
        assertThatThrownBy(() -> client.send(request, "bob"))
                .hasFieldOrPropertyWithValue("reason", Reason.WRONG_SUBJECT);
    }

    @Test
    void aPathThatIsNotSignedIsRejected() {
        assertThatThrownBy(() -> client.send(request("/plain/a").build()))
                .hasFieldOrPropertyWithValue("reason", Reason.UNSIGNED);
    }

    @Test
    void anotherClientsExchangeIsVerified() throws Exception {
        HttpRequest.Builder builder = request("/api/a").POST(HttpRequest.BodyPublishers.ofString("!"));
        Exchange.freshFields("!".getBytes(UTF_8)).forEach(builder::header);
        HttpRequest request = builder.build();
        HttpResponse<byte[]> response =
                HttpClient.newHttpClient().send(request, HttpResponse.BodyHandlers.ofByteArray());
        Exchange.Builder sent =
                Exchange.request("POST", request.uri(), request.headers().map());
        Verifier verifier = Verifier.of(policy);

        Exchange exchange =
                sent.response(response.statusCode(), response.headers().map(), response.body());
        assertThat(verifier.verify(exchange).awaitSeal().fields())
                .containsEntry("content-disposition", "inline; filename=\"caf\u00e9\"");

        Exchange changed = sent.response(201, response.headers().map(), response.body());
        assertThatThrownBy(() -> verifier.verify(changed)).hasFieldOrPropertyWithValue("reason", Reason.BAD_SIGNATURE);
    }

    private static HttpRequest.Builder request(String target) {
        return HttpRequest.newBuilder(server.url(target));
    }

    private static String enrol(ProofClient resources) throws IOException {
        Deadline deadline = Deadline.after(Duration.ofMinutes(1));
        Identity identity = resources.identity(deadline);
        Attestation web = identity.epoch().attestation();
        Map<String, List<String>> digests = new HashMap<>();
        resources
                .log(web.run(), web.log(LogName.APPLICATION))
                .entriesAfter(0)
                .forEach(entry -> digests.computeIfAbsent(entry.name(), name -> new ArrayList<>())
                        .add(entry.digest()));
        return new JsonObject()
                .put("version", 1)
                .put(
                        "machines",
                        List.of(
                                machine("web", identity.attestationKey()),
                                machine("time", identity.timeAttestationKey())))
                .put("baselines", Map.of("web", Map.of("application", Map.of("digests", digests)), "time", Map.of()))
                .toString();
    }

    private static Map<String, Object> machine(String role, Bytes key) {
        return Map.of("name", role, "role", role, "attestationKey", key, "root", "software", "baseline", role);
    }
}
