package dev.sporf.verifier;

import static dev.sporf.verifier.ScriptedServer.SEALS;
import static dev.sporf.verifier.ScriptedServer.answer;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sporf.verifier.internal.fetch.Deadline;
import dev.sporf.verifier.internal.fetch.Outgoing;
import java.net.CookieManager;
import java.net.CookiePolicy;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SporfClientTest extends OnLineFixture {
    @Test
    void eachRequestGetsANewNonceWhateverTheCallerSet() throws Exception {
        HttpRequest request =
                server.request("/api").header("Sporf-Nonce", "0123456789abcdef").build();
        String first = client().send(request).requestFields().get("sporf-nonce");
        assertThat(client().send(request).requestFields().get("sporf-nonce"))
                .matches("[A-Za-z0-9_-]{24}")
                .isNotEqualTo(first);
    }

    @Test
    void whatWouldNotGoOnTheWireAsWrittenIsRefused() {
        HttpRequest request =
                server.request("/api").header("Content-Type", "caf\u00e9").build();
        assertThatThrownBy(() -> client().send(request)).isInstanceOf(IllegalArgumentException.class);
        assertThat(server.seen("/")).isEmpty();
    }

    @Test
    void aBodyMayHaveExactlyTheMaximumSize() throws Exception {
        HttpRequest request = server.request("/api").build();
        assertThat(builder().maxBodySize(5).build().send(request).body()).hasSize(5);
        assertUnavailable(() -> builder().maxBodySize(4).build().send(request), "limit of 4 bytes");
    }

    @Test
    void proofsAreFetchedWithoutCookiesOrCredentials() throws Exception {
        CookieManager cookies = new CookieManager(null, CookiePolicy.ACCEPT_ALL);
        HttpClient http = HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .cookieHandler(cookies)
                .build();
        SporfClient client = builder().httpClient(http).build();
        server.onDraft = draft -> draft.responseFields.put("set-cookie", "id=1; Path=/");
        HttpRequest request =
                server.request("/api").header("Authorization", "Bearer 1").build();
        client.send(request).awaitSeal();
        client.send(request).awaitSeal();
        assertThat(server.seen("/api").get(1).fields().find("cookie")).contains("id=1");
        assertThat(server.seen("/sporf/"))
                .isNotEmpty()
                .noneMatch(seen -> seen.fields().has("cookie") || seen.fields().has("authorization"));
    }

    @Test
    void anHttpClientThatFollowsRedirectsIsRefused() {
        HttpClient http = HttpClient.newBuilder()
                .followRedirects(HttpClient.Redirect.NORMAL)
                .build();
        assertThatThrownBy(() -> builder().httpClient(http)).hasMessageContaining("followRedirects(true)");
    }

    @Test
    void aRedirectIsReturnedByDefault() throws Exception {
        redirect("/api", 302, "/next");
        assertThat(get().fields()).containsEntry("location", "/next");
        assertThat(server.seen("/next")).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"301,GET,hello", "303,GET,hello", "307,POST,hello!", "308,POST,hello!"})
    void eachHopIsVerifiedAndSealed(int status, String method, String body) throws Exception {
        redirect("/old/a", status, "../new?x=1");
        HttpRequest post = server.request("/old/a")
                .POST(HttpRequest.BodyPublishers.ofString("!"))
                .build();
        VerifiedResponse response = following().send(post).awaitSeal();
        assertThat(response.body()).asString().isEqualTo(body);
        assertThat(response.url()).endsWith("/new?x=1");
        assertThat(server.seen("/new")).extracting(ScriptedServer.Seen::method).containsExactly(method);
        assertThat(server.seen(SEALS)).hasSize(2);
    }

    @Test
    void anUnsignedRedirectIsNotFollowed() {
        server.script("/api", exchange -> {
            exchange.getResponseHeaders().set("Location", "/next");
            answer(exchange, 302, "");
        });
        assertRejected(() -> following().send(server.request("/api").build()), Reason.UNSIGNED);
        assertThat(server.seen("/next")).isEmpty();
    }

    @Test
    void anotherOriginGetsNoCredentials() throws Exception {
        try (ScriptedServer other = new ScriptedServer(site)) {
            redirect("/api", 307, "/same");
            redirect("/same", 307, "http://" + other.authority() + "/other");
            following()
                    .send(server.request("/api")
                            .headers("Authorization", "1", "X-Key", "2", "Accept", "a/b")
                            .build());
            assertThat(server.seen("/same").get(0).fields().byName()).containsKeys("authorization", "x-key");
            assertThat(other.seen("/other").get(0).fields().byName())
                    .containsKey("accept")
                    .doesNotContainKeys("authorization", "x-key");
        }
    }

    @Test
    void httpsIsNotLeftForHttp() throws Exception {
        HttpRequest request =
                HttpRequest.newBuilder(URI.create("https://shop.example/")).build();
        Outgoing outgoing = Outgoing.of(request, 0, Deadline.after(Duration.ZERO));
        assertThat(outgoing.redirect(302, "http://shop.example/")).isEmpty();
        assertThat(outgoing.redirect(302, "https://other.example/")).isPresent();
    }

    @Test
    void aLoopOfRedirectsEnds() {
        redirect("/api", 302, "/api");
        assertUnavailable(() -> following().send(server.request("/api").build()), "more than 10 times");
    }

    @Test
    void anInterruptEndsTheWaitAndStaysSet() throws Exception {
        VerifiedResponse response = get();
        server.script(SEALS, exchange -> server.stall());
        Thread.currentThread().interrupt();
        assertUnavailable(response::awaitSeal, "interrupted");
        assertThat(Thread.interrupted()).isTrue();
    }

    private SporfClient following() {
        return builder().followRedirects(true).build();
    }

    private void redirect(String from, int status, String to) {
        server.script(
                from,
                exchange ->
                        server.signed(exchange, draft -> draft.status(status).field("location", to)));
    }
}
