package dev.sporf.verifier;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.Headers;
import dev.sporf.testing.TamperingRelay;
import dev.sporf.testing.TestServer;
import java.io.IOException;
import java.net.CookieManager;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A hop changes the fields of a request on its way to the real filter. */
@Tag("slow")
class BoundRequestTest {
    private static final AtomicInteger HANDLED = new AtomicInteger();

    private static TestServer server;
    private static TamperingRelay hop;
    private static Policy policy;
    private static SporfClient client;

    @BeforeAll
    static void start(@TempDir Path directory) throws Exception {
        server = TestServer.start(directory).handle((request, response) -> {
            HANDLED.incrementAndGet();
            if (request.getRequestURI().equals("/api/events")) {
                response.setContentType("text/event-stream");
            }
            response.setHeader("Set-Cookie", "id=1");
            response.getOutputStream().print("data: 1\n\n");
        });
        hop = new TamperingRelay(server.url(""));
        policy = Policy.trustOnFirstUse(hop.url());
        client = SporfClient.of(policy);
    }

    @BeforeEach
    void behave() {
        hop.behave();
        HANDLED.set(0);
    }

    @AfterAll
    static void stop() throws IOException {
        hop.close();
        server.close();
    }

    @ParameterizedTest
    @CsvSource({
        "Authorization,WRONG_SUBJECT",
        "Cookie,WRONG_SUBJECT",
        "Test-User,WRONG_REQUEST",
        "If-Match,WRONG_REQUEST"
    })
    void aChangedFieldIsRejectedByNameAndNotCarriedOut(String name, Reason reason) throws Exception {
        HttpRequest request = put("/api/a").header(name, "ada").build();
        for (Consumer<Headers> lie : List.<Consumer<Headers>>of(
                fields -> fields.set(name, "bob"), fields -> fields.add(name, "bob"), fields -> fields.remove(name))) {
            hop.behave();
            hop.changeRequests(lie);
            assertRejected(() -> client.send(request), reason, name);
            assertRejected(() -> client.subscribe(request), reason, name);
            assertRejected(() -> client.relay().send(request), reason, name);
        }
        assertThat(HANDLED).hasValue(0);

        hop.behave();
        assertThat(client.send(request).awaitSeal().status()).isEqualTo(200);
        assertThat(client.relay().send(request).status()).isEqualTo(200);
    }

    @ParameterizedTest
    @CsvSource({
        "Authorization,WRONG_SUBJECT",
        "Cookie,WRONG_SUBJECT",
        "X-Api-Key,WRONG_SUBJECT",
        "If-None-Match,WRONG_REQUEST",
        "X-HTTP-Method-Override,WRONG_REQUEST"
    })
    void anAddedFieldIsRejectedByNameUnlessItIsExempt(String name, Reason reason) throws Exception {
        hop.changeRequests(fields -> fields.set(name, "bob"));
        assertRejected(() -> client.send(put("/api/a").build()), reason, name);
        assertRejected(() -> client.subscribe(put("/api/events").build()), reason, name);
        assertRejected(() -> client.relay().send(put("/api/a").build()), reason, name);

        SporfClient lenient = SporfClient.builder(policy).exemptFields(name).build();
        HttpRequest request = put("/api/a").header(name, "ada").build();
        assertThat(lenient.send(request).status()).isEqualTo(200);
        assertThat(lenient.relay().send(request).status()).isEqualTo(200);
    }

    @Test
    void aHopCannotTakeTheBindingAway() {
        HttpRequest request = put("/api/a").header("Accept", "a/b").build();
        hop.changeRequests(fields -> List.of("Sporf-Bind", "Sporf-Fields-Bind").forEach(fields::remove));
        assertRejected(() -> client.send(request), Reason.NOT_COVERED, "sporf-bind");
        assertRejected(() -> client.relay().send(request), Reason.NOT_COVERED, "accept");
    }

    @Test
    void aHopCannotTakeTheSaltAway() {
        hop.changeRequests(fields -> fields.remove("Sporf-Bind-Salt"));
        assertRejected(
                () -> client.send(put("/api/a").header("If-Match", "1").build()), Reason.WRONG_REQUEST, "if-match");
    }

    @Test
    void aHopCannotTakeTheServersAnswerAway() {
        hop.changeRequests(fields -> fields.set("If-Match", "1"));
        hop.stripField("/api/a", "Sporf-Unbound");
        assertRejected(() -> client.send(put("/api/a").build()), Reason.BAD_SIGNATURE, "sporf-unbound");
    }

    @Test
    void whatHonestHopsChangeIsExempt() throws Exception {
        List<String> names = List.of("Traceparent", "X-Forwarded-For", "Via", "Accept-Encoding", "If-None-Match");
        HttpRequest.Builder request = put("/api/a").GET();
        names.forEach(name -> request.header(name, "1"));
        hop.changeRequests(fields -> names.forEach(name -> fields.set(name, "identity")));
        assertThat(client.send(request.build()).requestFields()).containsOnlyKeys("sporf-nonce");
    }

    @Test
    void aUserWhomAHopBringsInByAnyOtherFieldPassesOnlyIfNamed() throws Exception {
        HttpRequest request = put("/api/a").header("Accept", "a/b").build();
        hop.changeRequests(fields -> fields.set("Test-User", "bob"));

        assertRejected(() -> client.send(request), Reason.WRONG_SUBJECT, "bob");
        assertThat(client.send(request, "bob").subject()).contains("bob");
        assertThat(SporfClient.builder(policy)
                        .anySubject(true)
                        .build()
                        .send(request)
                        .subject())
                .contains("bob");
    }

    @Test
    void cookiesThatTheHttpClientKeepsNeedANamedSubject() throws Exception {
        HttpClient http = HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .cookieHandler(new CookieManager())
                .build();
        SporfClient keeping = SporfClient.builder(policy).httpClient(http).build();
        HttpRequest request = put("/api/a").header("Test-User", "ada").build();
        assertThat(keeping.send(request).subject()).contains("ada");

        assertRejected(() -> keeping.send(request), Reason.WRONG_SUBJECT, "cannot see");
        assertThat(keeping.send(request, "ada").subject()).contains("ada");
    }

    @Test
    void aBindingThatAGatewayPassesOnIsNotTakenForItsOwn() throws Exception {
        HttpRequest request = put("/api/a").header("Sporf-Bind", "another's").build();
        assertThat(client.send(request).status()).isEqualTo(200);
    }

    @Test
    void aReceiptIsPrivateAndHoldsNeitherCredentialNorSalt(@TempDir Path directory) throws Exception {
        AtomicReference<String> salt = new AtomicReference<>();
        hop.changeRequests(fields -> salt.compareAndSet(null, fields.getFirst("Sporf-Bind-Salt")));
        Path file = Files.writeString(directory.resolve("receipt.json"), "an earlier one");
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-r--r--"));

        client.send(put("/api/a").header("X-Key", "hunter2").build())
                .awaitSeal()
                .receipt()
                .write(file);

        assertThat(file).content().contains("sporf-bind").doesNotContain("hunter2", salt.get());
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                .isEqualTo("rw-------");
        assertThat(Verifier.of(policy).verify(Receipt.read(file)).state()).isEqualTo(State.SEALED);
    }

    @ParameterizedTest
    @ValueSource(ints = {501, 502, 503, 504, 505})
    void onlyAnUnsigned502To504IsAnOutage(int status) {
        hop.stripSignatures("/api/a");
        hop.change("/api/a", reply -> reply.status = status);
        Class<?> expected = status == 501 || status == 505 ? RejectedException.class : UnavailableException.class;

        assertThatThrownBy(() -> client.send(put("/api/a").build())).isInstanceOf(expected);
        assertThatThrownBy(() -> client.relay().send(put("/api/a").build())).isInstanceOf(expected);
        assertThatThrownBy(() -> client.subscribe(put("/api/a").build())).isInstanceOf(expected);
    }

    @Test
    void aSignedAnswerThatAHopMakesA503IsStillRejected() {
        hop.change("/api/a", reply -> reply.status = 503);
        assertRejected(() -> client.send(put("/api/a").build()), Reason.BAD_SIGNATURE, "");
    }

    private static HttpRequest.Builder put(String path) {
        return HttpRequest.newBuilder(hop.url().resolve(path)).PUT(HttpRequest.BodyPublishers.noBody());
    }

    private static void assertRejected(ThrowingCallable call, Reason reason, String naming) {
        assertThatThrownBy(call).isInstanceOfSatisfying(RejectedException.class, e -> {
            assertThat(e.reason()).as(e.getMessage()).isEqualTo(reason);
            assertThat(e.getMessage()).containsIgnoringCase(naming);
        });
    }
}
