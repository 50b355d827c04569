package dev.sporf.verifier.internal.proxy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assumptions.assumeThat;
import static org.awaitility.Awaitility.await;

import dev.sporf.internal.protocol.http.Binding;
import dev.sporf.internal.protocol.wire.JsonValue;
import dev.sporf.testing.TamperingRelay;
import dev.sporf.testing.TestServer;
import dev.sporf.verifier.Reason;
import dev.sporf.verifier.SporfClient;
import dev.sporf.verifier.State;
import dev.sporf.verifier.internal.fetch.Http;
import dev.sporf.verifier.internal.message.Target;
import dev.sporf.verifier.internal.proxy.Curl.Reply;
import java.io.IOException;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.URI;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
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

/** What a client of the proxy gets from a real server, when nobody lies and when someone on the way does. */
@Timeout(60)
@Tag("slow")
class LocalProxyTest {
    private static final String PAGES_NONCE = "Sporf-Nonce: the-pages-own-nonce";
    private static final String SALT = "the-pages-own-salt";

    private static ProxiedSite site;
    private static TamperingRelay liar;
    private static SporfClient client;

    private Curl curl;

    @BeforeAll
    static void start(@TempDir Path directory) throws Exception {
        site = new ProxiedSite(directory, TestServer.settings(directory));
        liar = site.liar;
        client = SporfClient.builder(site.policy)
                .httpClient(Http.newDirectClient())
                .build();
        await().until(() ->
                !new Curl(liar.url()).get("/app.js").field("X-Attest-URL").isEmpty());
    }

    @AfterAll
    static void stop() throws IOException {
        site.close();
    }

    @BeforeEach
    void startAProxy() throws IOException {
        site.reset();
        curl = site.proxy(liar.url(), client, State.PROVISIONAL, Optional.empty());
    }

    @Test
    void aPageKeepsItsCookiesAndFieldsButCannotBeCached() {
        Reply page = curl.get("/api/page");

        assertThat(page.body()).isEqualTo("<p>Page");
        assertThat(page.field("Set-Cookie"))
                .hasSize(3)
                .contains("theme=dark", "seen=1; Expires=Fri, 01 Jan 2100 00:00:00 GMT")
                .anyMatch(cookie -> cookie.startsWith("JSESSIONID="));
        assertThat(page.field("Content-Security-Policy")).containsExactly("default-src 'none', sandbox");
        assertThat(page.field("X-Own")).containsExactly("caf\u00e9");
        assertThat(page.field("Cache-Control")).containsExactly("no-store");
        assertThat(page.field("ETag")).isEmpty();
        assertThat(page.field("Sporf-Verdict")).containsExactly("provisional");
        assertThat(curl.send("HEAD /api/page", "").field("X-Own")).hasSize(1);
    }

    @Test
    void onlyAClientThatAsksGetsTheSecondSignature() {
        Curl direct = new Curl(liar.url());

        assertThat(direct.get("/api/page", PAGES_NONCE).lines())
                .anyMatch(line -> line.contains("sporf-1"))
                .noneMatch(line -> line.contains("sporf-fields"));
        assertThat(direct.get("/api/a", PAGES_NONCE, "Sporf-Fields-Nonce: short")
                        .body())
                .contains("Sporf-Fields-Nonce must be");
        assertThat(direct.get("/api/a", "Sporf-Fields-Nonce: long-enough-nonce").body())
                .contains("must have Sporf-Nonce");
    }

    @Test
    void aRequestGoesOnAsIfItWereMadeToTheUpstream() {
        String own = "http://" + curl.server().getAuthority();
        String upstream = "http://" + liar.url().getAuthority();

        Reply echo = curl.send(
                "POST /api/echo",
                "the body",
                "Origin: " + own,
                "Referer: " + own + "/cart",
                "Cookie: a=b",
                "X-Forwarded-Host: other.example",
                "Connection: X-Hop",
                "X-Hop: 1");

        assertThat(echo.body())
                .contains("origin=" + upstream, "referer=" + upstream + "/cart", "cookie=a=b", "content-digest=sha-256")
                .doesNotContain("x-forwarded", "x-hop")
                .endsWith("the body");
        assertThat(curl.get("/api/echo", "Origin: " + own + "0").body()).contains("origin=" + own + "0");
    }

    @Test
    void aRedirectStaysInTheProxyUnlessItIsToAnotherOrigin() {
        assertThat(curl.get("/api/redirect?to=" + liar.url() + "next?a%23b").field("Location"))
                .containsExactly(curl.server() + "next?a#b");
        assertThat(curl.get("/api/redirect?to=/next").field("Location")).containsExactly("/next");
        assertThat(site.said).isEmpty();

        assertThat(curl.get("/api/redirect?to=https://other.example/?secret").field("Location"))
                .containsExactly("https://other.example/?secret");
        assertThat(site.said).singleElement().asString().endsWith("there: https://other.example/");
    }

    @ParameterizedTest
    @CsvSource({
        "/api/page, strip, Set-Cookie, bad-signature",
        "/api/page, strip, Content-Security-Policy, bad-signature",
        "/api/page, strip, X-Own, bad-signature",
        "/api/page, strip, Signature, unsigned",
        "/api/page, strip, Sporf-Fields-Leaf, malformed",
        "/api/page, add, Set-Cookie, bad-signature",
        "/api/page, add, Content-Security-Policy, bad-signature",
        "/api/bare, add, Set-Cookie, not-covered",
        "/api/bare, add, Content-Security-Policy, not-covered",
        "/api/bare, add, Refresh, not-covered",
        "/api/events, strip, Set-Cookie, bad-signature",
        "/plain/bare, add, X-Any, unsigned",
        "/plain/events, add, X-Any, unsigned",
        "/page.html, add, X-Any, not-covered",
    })
    void aChangedOrUnsignedResponseIsBlocked(String path, String lie, String field, String reason) {
        if (lie.equals("strip")) {
            liar.stripField(path, field);
        } else {
            liar.addField(path, field, "a=b");
        }

        curl.get(path).isRejectedAs(reason);
    }

    @Test
    void cookiesCannotBeJoinedIntoOne() {
        liar.change(
                "/api/page",
                reply -> reply.fields.set("Set-Cookie", String.join(", ", reply.fields.get("Set-Cookie"))));

        curl.get("/api/page").isRejectedAs("bad-signature");
    }

    @Test
    void theSecondSignatureCannotBeTurnedOff() {
        liar.changeRequests(fields -> fields.remove("Sporf-Fields-Nonce"));

        curl.get("/api/page").isRejectedAs("unsigned");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "\"signature-input\";key=\"sporf\" ",
                "\"signature\";key=\"sporf\" ",
                "\"sporf-fields-nonce\";req "
            })
    void theSecondSignatureMustBeBound(String component) {
        changeSignatureInput(input -> input.replace(component, ""));

        curl.get("/api/page").isRejectedAs("not-covered");
    }

    @Test
    void aReplayIsBlockedEvenIfThePageRepeatsItsNonce() {
        assertThat(curl.get("/api/echo", PAGES_NONCE).body()).contains("sporf-nonce=the-pages-own-nonce");
        liar.replay("/api/echo");

        curl.get("/api/echo", PAGES_NONCE).isRejectedAs("bad-signature");
    }

    @Test
    void otherUnsignedFieldsAreDropped() {
        List<String> added = List.of("Link", "Alt-Svc", "Speculation-Rules", "Sporf-Upstream");
        added.forEach(name -> liar.addField("/api/bare", name, "planted"));

        Reply reply = curl.get("/api/bare");

        assertThat(reply.body()).isEqualTo("hello");
        assertThat(reply.lines()).noneMatch(line -> line.contains("planted"));
    }

    @Test
    void nothingThatTheUpstreamSaysLooksLikeTheProxysRefusal() {
        String seals = site.sealsPath();
        liar.change(seals, reply -> reply.status = 409);
        for (String path : List.of(seals, "/api/bare", "/api/events", "/app.js")) {
            liar.addField(path, "Sporf-Verdict", "refused");
        }

        assertThat(curl.get(seals + "?leaves=0").field("Sporf-Verdict")).isEmpty();
        assertThat(List.of("/api/refusal", "/api/bare", "/api/events", "/app.js"))
                .map(curl::get)
                .allSatisfy(reply -> {
                    assertThat(reply.field("Sporf-Verdict")).singleElement().isIn("provisional", "sealed");
                    assertThat(reply.field("Server-Timing")).containsExactly("sporf-proxy");
                });
        liar.behave();
        liar.stripSignatures("/api/refusal");
        curl.send("POST /api/refusal", "").isRejectedAs("unsigned");
    }

    @Test
    void aStaticFileIsSealedAndConfined() {
        liar.addField("/app.js", "Set-Cookie", "a=b");
        Reply script = curl.get("/app.js", "If-None-Match: *", "Range: bytes=0-1");

        assertThat(script.body()).isEqualTo("run();");
        assertThat(script.field("Sporf-Verdict")).containsExactly("sealed");
        assertThat(script.field("Set-Cookie")).isEmpty();
        assertThat(script.field("Content-Security-Policy"))
                .singleElement()
                .asString()
                .startsWith("default-src 'none'");

        liar.change("/app.js", reply -> reply.body = new byte[] {';'});
        curl.get("/app.js").isRejectedAs("not-included");
    }

    @Test
    void aStreamEndsOnlyAtItsSignedEnd() {
        Reply whole = curl.get("/api/events");
        assertThat(whole.body()).contains("data:first", "data:second", ", end").endsWith("\r\n0\r\n\r\n");
        assertThat(whole.field("Set-Cookie")).containsExactly("stream=open");

        liar.changeStreams(text -> text.replace("second", "forged"));
        assertThat(curl.get("/api/events").body())
                .contains("data:first")
                .doesNotContain("forged", ", end")
                .doesNotEndWith("\r\n0\r\n\r\n");
        assertThat(site.said).singleElement().asString().contains("bad-signature");
    }

    @Test
    void whatIsAddedToABlocksSignatureLineIsDropped() {
        liar.changeStreams(text -> text.replace("sporf: seq", "sporf: planted=1, seq"));

        assertThat(curl.get("/api/events").body()).contains("data:second").doesNotContain("planted");
    }

    @Test
    void aPostWaitsForTheSealsOfEarlierResponses() {
        CompletableFuture<Void> seals = new CompletableFuture<>();
        liar.change(site.sealsPath(), reply -> seals.join());
        assertThat(curl.get("/api/bare").body()).isEqualTo("hello");

        CompletableFuture<Reply> post = inBackground(() -> curl.send("POST /api/act", "x"));
        await().until(() -> Thread.getAllStackTraces().values().stream()
                .flatMap(Stream::of)
                .anyMatch(frame -> frame.getMethodName().equals("awaitEarlier")));
        assertThat(curl.get("/api/bare").status()).isEqualTo(200);
        assertThat(liar.requests()).doesNotContain("POST /api/act");
        assertThat(status().get("unsealed").number()).isEqualTo(4);

        seals.complete(null);
        assertThat(post.join().body()).isEqualTo("hello");
    }

    @Test
    void afterAFailedSealNothingChangesStateAndNothingIsProvisional() {
        misplaceTheSecondLeaf("/api/page");
        assertThat(curl.get("/api/page").status()).isEqualTo(200);

        assertThat(curl.send("DELETE /api/act", "")
                        .isNotSent(409)
                        .json()
                        .get("reason")
                        .text())
                .isEqualTo("not-included");
        assertThat(liar.requests()).doesNotContain("DELETE /api/act");
        assertThat(status().get("failure").text()).contains("not-included");
        assertThat(curl.get("/api/bare").field("Sporf-Verdict")).containsExactly("sealed");
    }

    @Test
    void anOutageOfSealsOnlyDelaysAPostButAnExpiredProofRefusesIt() {
        String seals = site.sealsPath();
        liar.change(seals, reply -> reply.status = 404);
        assertThat(curl.get("/api/bare").status()).isEqualTo(200);
        await().until(() -> Collections.frequency(liar.requests(), "GET " + seals) >= 2);
        liar.behave();
        liar.change("/api/act", reply -> liar.change(seals, seal -> seal.status = 410));

        assertThat(curl.send("POST /api/act", "").body()).isEqualTo("hello");
        assertThat(curl.send("POST /api/act", "").isNotSent(409).body()).contains("expired");
    }

    @Test
    void onlyTheUserGoesOnWithoutASealAndOnlyFromTheProxysOwnOrigin() {
        String seals = site.sealsPath();
        liar.change(seals, reply -> reply.status = 410);
        assertThat(curl.get("/api/bare?secret").status()).isEqualTo(200);
        String own = "http://" + OwnPage.HOST + ":" + curl.server().getPort();
        assertThat(curl.send("POST /api/act", "").isNotSent(409).body()).contains(own, "expired");

        Reply page = curl.atTheOwnPage("GET /api/page", "", "Accept: text/html");
        String token = page.token();
        assertThat(page.body()).contains("GET /api/bare<").doesNotContain("secret");
        assertThat(page.field("Cross-Origin-Opener-Policy")).containsExactly("same-origin");
        assertThat(page.field("Content-Security-Policy").get(0)).contains("frame-ancestors 'none'");
        assertThat(List.of("text/html", "*/*"))
                .map(type -> curl.get(LocalProxy.STATUS_PATH, "Accept: " + type).body())
                .allMatch(body -> body.contains(own) && !body.contains(token));
        assertThat(curl.get(LocalProxy.STATUS_PATH, "Sec-Fetch-Mode: navigate").field("Location"))
                .containsExactly(own + "/");

        curl.atTheOwnPage(
                        "POST /",
                        "token=" + token,
                        "Origin: http://" + curl.server().getAuthority())
                .isNotSent(403);
        curl.goOn("guessed");
        curl.send("POST /api/act", "").isNotSent(409);
        assertThat(liar.requests()).doesNotContain("POST /api/act", "GET /api/page");

        curl.goOn(token);
        assertThat(curl.send("POST /api/act", "").field("Sporf-Verdict")).containsExactly("provisional");
        curl.send("POST /api/act", "").isNotSent(409);
        assertThat(curl.ownPage().token()).isNotEqualTo(token);
    }

    @Test
    void aRejectionIsNeverToldAsALossAndNeedsTheUsersWordAnew() {
        BlockedException lost = BlockedException.notSent(503, "gone", Reason.EXPIRED);
        Setback first = Setback.of(lost, 1);

        Setback rejected = first.then(BlockedException.rejected(Reason.MEASUREMENT_NOT_ALLOWED, "code"), 1);

        assertThat(rejected.token()).isNotEqualTo(first.token());
        assertThat(rejected.then(lost, 1)).isEqualTo(rejected);
        assertThat(first.then(BlockedException.unavailable("down"), 1)).isEqualTo(first);
    }

    @Test
    void aPageWaitsForItsSealAndTheBlockPageSaysWhyFirst() {
        String own = LocalNames.own(Target.of(liar.url())) + ":" + curl.server().getPort();
        List<String> navigating = List.of("Host: " + own, "Sec-Fetch-Mode: navigate", "Accept: text/html");
        assertThat(curl.raw("GET /api/page", navigating, "").field("Sporf-Verdict"))
                .containsExactly("sealed");

        misplaceTheSecondLeaf("/api/page");
        assertThat(curl.raw("GET /api/page", navigating, "").body())
                .containsPattern("</h1>\\s*<p><strong>A response is not what the server attested.")
                .contains(OwnPage.HOST);
        assertThat(curl.ownPage().body()).contains("GET /api/page: rejected");

        liar.change("/plain/bare", reply -> reply.status = 503);
        assertThat(curl.raw("POST /plain/bare", navigating, "").body())
                .contains("The server cannot be reached.", "may have been carried out")
                .doesNotContain("Blocked");
    }

    @Test
    void aRequestIsNotSentOnlyIfItCannotHaveArrived() throws IOException {
        TamperingRelay stopping = new TamperingRelay(site.server.url("/"));
        Curl first = site.proxy(stopping.url(), client, State.SEALED, Optional.empty());
        stopping.change(site.sealsPath(), reply -> stopping.close());

        assertThat(first.send("POST /api/act", "").json().get("sent").bool())
                .as("though its seal found no server")
                .isTrue();

        assertThat(first.send("POST /api/act", "").isNotSent(503).field("Sporf-Verdict"))
                .containsExactly("unavailable");
        assertThat(first.get("/api/a").json().get("sent").bool())
                .as("since the JDK's client may have tried before")
                .isTrue();
    }

    @Test
    void aStopHoldsRequestsBackAsAnOutageAndACrashAsALoss() throws IOException {
        String seals = site.sealsPath();
        liar.change(seals, reply -> reply.status = 502);
        assertThat(curl.get("/api/bare").status()).isEqualTo(200);
        assertThat(curl.send("POST /api/act", "").isNotSent(503).field("Sporf-Verdict"))
                .containsExactly("unavailable");

        site.server.sporf().stop();
        site.server.sporf().start();
        assertThat(curl.get("/api/bare").field("Sporf-Verdict")).containsExactly("sealed");
        assertThat(curl.send("POST /api/act", "").isNotSent(503).field("Sporf-Verdict"))
                .containsExactly("refused");

        liar.change(seals, reply -> reply.status = 404);
        await().untilAsserted(() ->
                assertThat(curl.send("POST /api/act", "").isNotSent(409).body()).contains("expired"));
        assertThat(liar.requests()).doesNotContain("POST /api/act");
    }

    @Test
    void onlySoManyRequestsAreUnderWay() {
        CompletableFuture<Void> answers = new CompletableFuture<>();
        liar.change("/api/slow", reply -> answers.join());
        List<CompletableFuture<Reply>> slow = Stream.generate(() -> inBackground(() -> curl.get("/api/slow")))
                .limit(128)
                .toList();
        await().forever().until(() -> Collections.frequency(liar.requests(), "GET /api/slow") == 128);

        curl.get("/api/bare").isNotSent(503);

        answers.complete(null);
        assertThat(slow).allMatch(reply -> reply.join().status() == 200);
    }

    @Test
    void untilSealedPassesOnNothingWithoutBothSeals() throws IOException {
        Curl patient = site.proxy(State.SEALED);
        assertThat(patient.get("/api/page").field("Sporf-Verdict")).containsExactly("sealed");
        assertThat(patient.get("/api/events").body()).contains("data:second");

        misplaceTheSecondLeaf("/api/page");
        patient.get("/api/page").isRejectedAs("not-included");
        liar.changeStreams(text -> text.replaceAll("leaf=[0-9]+", "leaf=0"));
        assertThat(patient.get("/api/events").body()).doesNotContain("data:");
    }

    @Test
    void aUserWhomAHopPutsInIsBlocked() {
        assertThat(curl.get("/api/bare", "Cookie: id=1", "Test-User: alice").field("Sporf-Subject"))
                .containsExactly("alice");
        assertThat(curl.get("/api/bare", "Test-User: bob").status()).isEqualTo(200);
        liar.changeRequests(fields -> fields.set("Test-User", "carol"));
        assertThat(curl.get("/api/bare", "Cookie: id=2").status()).isEqualTo(200);

        liar.changeRequests(fields -> fields.set("Test-User", "<b>mallory"));

        curl.get("/api/page").isRejectedAs("wrong-subject");
        curl.get("/api/events", "Cookie: id=2").isRejectedAs("wrong-subject");
        curl.send("POST /api/act", "", "Cookie: id=2").isRejectedAs("wrong-subject");
        assertThat(status().get("subject").text()).isEqualTo("carol");
        assertThat(curl.get("/api/page", "Accept: text/html").body())
                .contains("&quot;&lt;b&gt;mallory")
                .doesNotContain("<b>");
    }

    @Test
    void aNamedSubjectNeedsNoCredentialsAndIsTheOnlyOne() throws IOException {
        Curl strict = site.proxy(liar.url(), client, State.PROVISIONAL, Optional.of("alice"));
        strict.get("/api/bare", "Test-User: bob").isRejectedAs("wrong-subject");
        assertThat(strict.get("/api/bare").status()).isEqualTo(200);

        liar.changeRequests(fields -> fields.set("Test-User", "alice"));

        assertThat(strict.get("/api/bare").field("Sporf-Subject")).containsExactly("alice");
    }

    @ParameterizedTest
    @CsvSource({
        "Cookie: id=ada, Cookie, id=bob, wrong-subject",
        "Accept: */*, Cookie, id=bob, wrong-subject",
        "Authorization: Bearer ada, Authorization, Bearer bob, wrong-subject",
        "Test-User: ada, Test-User, bob, wrong-request",
        "If-Match: one, If-Match, two, wrong-request",
        "If-Match: one, If-Match, , wrong-request",
        "Accept: */*, X-HTTP-Method-Override, DELETE, wrong-request",
    })
    void aRequestThatAHopChangesIsRejectedUnlessTheFieldIsExempt(
            String sent, String name, @Nullable String value, String reason) throws IOException {
        SporfClient lenient =
                SporfClient.builder(site.policy).exemptFields(name).build();
        Curl exempting = site.proxy(liar.url(), lenient, State.PROVISIONAL, Optional.empty());
        assertThat(curl.send("PUT /api/a", "x", sent).status()).isEqualTo(200);

        liar.changeRequests(fields -> fields.compute(name, (same, lines) -> value == null ? null : List.of(value)));

        assertThat(curl.send("PUT /api/a", "x", sent).isRejectedAs(reason).body())
                .containsIgnoringCase("request's " + name);
        assertThat(exempting.send("PUT /api/a", "x", sent).status()).isEqualTo(200);
    }

    @Test
    void theBindingCannotBeTurnedOff() {
        liar.changeRequests(fields -> fields.remove("Sporf-Fields-Bind"));

        curl.get("/api/bare", "X-Account: 7").isRejectedAs("not-covered");
    }

    @ParameterizedTest
    @CsvSource({"501, rejected", "502, unavailable", "503, unavailable", "504, unavailable", "505, rejected"})
    void anUnsignedAnswerOfAGatewayIsAnOutage(int status, String verdict) {
        liar.change("/plain/bare", reply -> reply.status = status);

        assertThat(curl.get("/plain/bare").json().get("verdict").text()).isEqualTo(verdict);
    }

    @ParameterizedTest
    @ValueSource(strings = {"PUT", "OPTIONS"})
    void allThatAPageBindsReachesTheServer(String method) {
        List<String> names = List.of("range", "if-range", "if-none-match", "cache-control", "x-forwarded-user");
        String bind = Binding.of(names, name -> List.of("a, b"), SALT).serialize();
        Stream<String> own = Stream.of(PAGES_NONCE, "Sporf-Bind: " + bind, "Sporf-Bind-Salt: " + SALT, "Cookie: a=b");
        String[] fields =
                Stream.concat(own, names.stream().map(name -> name + ": a, b")).toArray(String[]::new);

        Reply reply = curl.send(method + " /api/a", "", fields);

        assertThat(reply.body()).isEqualTo("hello");
        assertThat(reply.field("Sporf-Unbound")).containsExactly("fields=(\"cookie\")");
        assertThat(reply.field("Signature-Input").get(0)).contains("\"sporf-bind\";req");
    }

    @Test
    void allThatIsBoundForAPageReachesIt() {
        String asking = "Sporf-Nonce: fields-the-pages-own-nonce";
        liar.change("/api/page", reply -> reply.fields.set("ETag", "W/\"1\""));
        Reply page = curl.get("/api/page", asking);

        Binding binding = Binding.parse(page.field("Sporf-Bind").get(0));
        assertThat(binding.names()).containsExactlyInAnyOrder("x-own", "etag");
        assertThat(binding.mismatches(page::field, page.field("Sporf-Bind-Salt").get(0)))
                .isEmpty();

        liar.change("/api/page", reply -> reply.fields.set("ETag", "\"2\""));
        liar.addField("/api/page", "Last-Modified", "planted");
        Reply changed = curl.get("/api/page", asking);
        assertThat(changed.status()).isEqualTo(200);
        assertThat(changed.field("ETag")).isEmpty();
        assertThat(changed.field("Last-Modified")).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "127.0.0.1, Sec-Fetch-Mode: navigate",
        "localhost, Upgrade-Insecure-Requests: 1",
        "127-0-0-1.localhost, Sec-Fetch-Site: cross-site"
    })
    void aBrowserIsSentToTheSitesOwnName(String host, String sign) {
        int port = curl.server().getPort();
        String own = LocalNames.own(Target.of(liar.url())) + ":" + port;

        Reply moved = curl.raw("GET /api/page?a=b", List.of("Host: " + host + ":" + port, sign), "");

        assertThat(moved.status()).isEqualTo(307);
        assertThat(moved.field("Location")).containsExactly("http://" + own + "/api/page?a=b");
        assertThat(liar.requests())
                .as("but for the seals of earlier tests")
                .allMatch(seen -> seen.contains("/sporf/v1/"));
        assertThat(curl.raw("GET /api/page", List.of("Host: " + own, sign), "").body())
                .isEqualTo("<p>Page");
        assertThat(curl.get("/api/page", "Sec-Fetch-Mode: cors").body())
                .as("for Node's fetch")
                .isEqualTo("<p>Page");
    }

    @Test
    void nobodyElseCanAnswerForThatNameOverIpv6() throws IOException {
        InetAddress loopback = InetAddress.getAllByName("::1")[0];
        assumeThat(NetworkInterface.getByInetAddress(loopback)).isNotNull();
        Curl overIpv6 = new Curl(URI.create("http://[::1]:" + curl.server().getPort()));

        assertThat(overIpv6.raw("GET /api/a", List.of("Host: " + curl.server().getAuthority()), "")
                        .body())
                .isEqualTo("hello");
    }

    @Test
    void noTwoSitesShareAName() {
        String longHost = "https://" + "a".repeat(60);
        List<String> names = Stream.of(
                        "https://a.b.example",
                        "https://a-b.example",
                        "https://a.b-example",
                        "https://a.b.example:8443",
                        "http://a.b.example",
                        "https://xn--bcher-kva.example",
                        "http://[::1]:8080",
                        longHost + ".one.example",
                        longHost + ".two.example")
                .map(url -> LocalNames.own(Target.parse(url)))
                .toList();

        assertThat(names)
                .startsWith("a-b-example.localhost")
                .doesNotHaveDuplicates()
                .allMatch(name -> name.matches("(?!xn--|-)[a-z0-9-]{1,63}\\.localhost"));
    }

    @Test
    void aProofIsPassedOnAsBytesThatNothingRendersOrRuns() {
        String seal = curl.get("/api/bare").field("X-Attest-URL").get(0);
        liar.change(site.sealsPath(), reply -> reply.fields.set("Content-Type", "text/html"));
        liar.addField(site.sealsPath(), "Set-Cookie", "a=b");

        Reply proof = curl.get(seal, "Sec-Fetch-Dest: empty");

        assertThat(proof.json().get("leaves").items()).hasSize(1);
        assertThat(proof.field("Content-Type")).containsExactly("application/octet-stream");
        assertThat(proof.field("X-Content-Type-Options")).containsExactly("nosniff");
        assertThat(proof.field("Content-Disposition")).containsExactly("attachment");
        assertThat(proof.field("Set-Cookie")).isEmpty();
        assertThat(curl.get(seal + "&have=").body()).as("a dense seal").startsWith("\0");
        curl.get(seal, "Sec-Fetch-Dest: script").isNotSent(403);
        curl.get(seal, "Sec-Fetch-Dest: empty", "Sec-Fetch-Mode: navigate").isNotSent(403);
        curl.get("/plain" + seal).isRejectedAs("unsigned");
        curl.get("/sporf/v1/keys/../../../plain/bare").isRejectedAs("unsigned");
        liar.change(site.sealsPath(), reply -> reply.status = 302);
        assertThat(curl.get(seal).status()).isEqualTo(503);
    }

    @Test
    void aPageCanFetchTheSignedPolicyAsItDoesAProof() {
        liar.change("/sporf/v1/policy", reply -> reply.status = 200);

        Reply policy = curl.get("/sporf/v1/policy", "Sec-Fetch-Dest: empty");

        assertThat(policy.status()).isEqualTo(200);
        assertThat(policy.field("Content-Type")).containsExactly("application/octet-stream");
        curl.get("/sporf/v1/policy", "Sec-Fetch-Dest: script").isNotSent(403);
    }

    @Test
    void onlyPlainRequestsToItsOwnHostAreSent() {
        String own = curl.server().getAuthority();
        curl.raw("GET /api/a", List.of("Host: rebound.example:" + curl.server().getPort()), "")
                .isNotSent(421);
        curl.raw("GET /api/a", List.of("Host: " + own, "Host: rebound.example"), "")
                .isNotSent(421);
        curl.raw("GET /api/a", List.of(), "").isNotSent(421);
        curl.get(liar.url() + "api/a").isNotSent(400);
        curl.send("CONNECT /api/a", "").isNotSent(405);
        assertThat(curl.send("CONNECT " + liar.url().getAuthority(), "").status())
                .isIn(0, 400, 404);
        curl.get("/api/a", "Service-Worker: script").isNotSent(403);
        curl.get("/api/a", "Upgrade: websocket").isNotSent(403);
        curl.get("/api/a", "Cookie: caf\u00e9").isNotSent(400);
        curl.send("POST /api/a", "x".repeat(ProxiedSite.MAX_BODY + 1)).isNotSent(413);

        assertThat(liar.requests())
                .as("but for the seals of earlier tests")
                .allMatch(seen -> seen.contains("/sporf/v1/"));
        List<String> byName =
                List.of("Host: 127-0-0-1.LocalHost:" + curl.server().getPort());
        assertThat(curl.raw("GET /api/a", byName, "").body()).isEqualTo("hello");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            a=b; domain = .shop.example;SECURE; Path=/ | a=b; Path=/
            secure=1; HttpOnly                         | secure=1; HttpOnly
            domain=x; Domain=x                         | domain=x
            __Host-a=b; Secure; Path=/                 | __Host-a=b; Secure; Path=/
            a=b; Secure; SameSite=None; Domain=x       | a=b; Secure; SameSite=None
            """)
    void aCookieIsMadeToFitLoopback(String sent, String passedOn) {
        assertThat(PassedFields.localCookie(sent)).isEqualTo(passedOn);
    }

    private static CompletableFuture<Reply> inBackground(Supplier<Reply> request) {
        return CompletableFuture.supplyAsync(request, task -> new Thread(task).start());
    }

    private JsonValue status() {
        return curl.get(LocalProxy.STATUS_PATH).json();
    }

    private static void misplaceTheSecondLeaf(String path) {
        liar.change(path, reply -> reply.fields.set("Sporf-Fields-Leaf", "0"));
    }

    private static void changeSignatureInput(UnaryOperator<String> change) {
        liar.change("/api/page", reply -> reply.fields.get("Signature-Input").replaceAll(change));
    }
}
