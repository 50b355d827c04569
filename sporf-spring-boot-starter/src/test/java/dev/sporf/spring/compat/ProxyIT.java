package dev.sporf.spring.compat;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.sporf.verifier.Reason;
import dev.sporf.verifier.RejectedException;
import dev.sporf.verifier.SporfClient;
import dev.sporf.verifier.VerifiedResponse;
import dev.sporf.verifier.Verifier;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Behind nginx, which ends TLS and HTTP/2, changes the host, strips a prefix and compresses. */
@EveryStack
class ProxyIT extends StackTest {
    private static ProxiedApp proxied;
    private static SporfClient client;
    private static Verifier verifier;

    @BeforeParameterizedClassInvocation
    static void start(Stack stack, @TempDir Path directory) throws Exception {
        proxied = ProxiedApp.start(stack, directory);
        client = SporfClient.builder(proxied.policy())
                .httpClient(proxied.client())
                .followRedirects(true)
                .build();
        verifier =
                Verifier.builder(proxied.policy()).httpClient(proxied.client()).build();
    }

    @AfterParameterizedClassInvocation(injectArguments = false)
    static void stop() {
        if (proxied != null) {
            proxied.close();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"/net/long", "/net/gzipped"})
    void aCompressedBodyIsSealedOverTlsAndHttp2(String target) throws Exception {
        Observed answer = Observed.get(proxied.client(), request(target).header("Accept-Encoding", "gzip"));

        assertThat(answer.wire().sslSession()).isPresent();
        assertThat(answer.wire().version()).isEqualTo(HttpClient.Version.HTTP_2);
        assertThat(answer.field("Content-Encoding")).isEqualTo("gzip");
        assertThat(answer.field("X-Attest-URL")).startsWith("/shop/app/sporf/v1/seals/");
        assertThat(answer.sealed(verifier).body()).isEqualTo(TransportIT.LONG_TEXT.getBytes(UTF_8));
    }

    @Test
    void aTargetKeepsItsSpelling() throws Exception {
        for (Map.Entry<String, String> spelling : TransportIT.SPELLINGS.entrySet()) {
            assertThat(sealed(request("/net/say/" + spelling.getKey())).body())
                    .asString(UTF_8)
                    .isEqualTo(spelling.getValue());
        }
    }

    @Test
    void aPrefixThatIsSpeltOtherwiseDoesNotReachTheApplication() throws Exception {
        URI respelt = URI.create(proxied.url("/net/long").toString().replace("/shop/", "/%73hop/"));
        Observed answer = Observed.get(proxied.client(), HttpRequest.newBuilder(respelt));

        assertThat(answer.wire().statusCode()).isEqualTo(404);
        assertThat(answer.wire().body()).asString(UTF_8).contains("nginx");
    }

    @Test
    void aLargePostComesBackWithItsContentTypeUntouched() throws Exception {
        byte[] body = TransportIT.LONG_TEXT.repeat(8).getBytes(UTF_8);
        VerifiedResponse response = sealed(request("/net/echo")
                .header("Content-Type", "application/json; charset=utf-8")
                .POST(HttpRequest.BodyPublishers.ofByteArray(body)));

        assertThat(response.body()).isEqualTo(body);
        assertThat(response.fields().get("content-type")).doesNotContain("koi8");
    }

    @Test
    void anErrorPageIsTheApplicationsOwn() throws Exception {
        assertThat(sealed(request("/net/missing")).status()).isEqualTo(404);
    }

    @Test
    void aRedirectLeadsBackThroughTheProxy() throws Exception {
        VerifiedResponse response = sealed(request("/net/redirect"));

        assertThat(response.url()).isEqualTo(proxied.url("/net/say/arrived").toString());
        assertThat(response.body()).asString(UTF_8).isEqualTo("arrived");
    }

    @ParameterizedTest
    @ValueSource(strings = {"/net/links", "/net/links/later"})
    void linksArePublicWhateverTheClientClaims(String target) throws Exception {
        VerifiedResponse response = sealed(request(target)
                .header("Forwarded", "host=forged.example;proto=http")
                .header("X-Forwarded-Host", "forged.example")
                .header("X-Forwarded-Port", "81")
                .header("X-Forwarded-Prefix", "/forged"));

        assertThat(response.fields())
                .containsEntry("location", proxied.url(target).toString());
        assertThat(response.body()).asString(UTF_8).isEqualTo(proxied.url("").toString());
    }

    @ParameterizedTest
    @ValueSource(strings = {"/net/redirect", "/net/links", "/net/links/later", "/net/missing"})
    void aForgedPrefixThatReachesTheApplicationChangesNothingSigned(String target) throws Exception {
        VerifiedResponse honest = pastTheProxy(target, "/shop/app").sealed(verifier, proxied.url(target));

        for (String prefix : List.of("/forged", "/shop/app/forged", "/")) {
            VerifiedResponse forged = pastTheProxy(target, prefix).sealed(verifier, proxied.url(target));

            assertThat(forged.status()).as(prefix).isEqualTo(honest.status()).isIn(201, 302, 303, 404);
            assertThat(forged.fields().get("location"))
                    .isEqualTo(honest.fields().get("location"));
            assertThat(timeless(forged)).isEqualTo(timeless(honest));
        }
    }

    @Test
    void aForgedHostThatReachesTheApplicationLeadsNoRedirectAway() throws Exception {
        HttpRequest.Builder request = HttpRequest.newBuilder(proxied.directUrl("/net/redirect"))
                .version(HttpClient.Version.HTTP_1_1)
                .header("X-Forwarded-Host", "forged.example")
                .header("X-Forwarded-Prefix", "/shop/app");

        assertThat(Observed.get(proxied.client(), request)
                        .sealed(verifier, proxied.url("/net/redirect"))
                        .fields())
                .containsEntry("location", "/shop/app/net/say/arrived");
    }

    @Test
    void aForgedPrefixDoesNotMakeTheAnswerFitAnotherPath() throws Exception {
        Observed answer = pastTheProxy("/net/long", "/forged");
        URI elsewhere = proxied.url("").resolve("/forged/net/long");

        assertThatExceptionOfType(RejectedException.class)
                .isThrownBy(() -> answer.sealed(verifier, elsewhere))
                .satisfies(rejected -> assertThat(rejected.reason()).isEqualTo(Reason.BAD_SIGNATURE));
    }

    private static Observed pastTheProxy(String target, String prefix) throws Exception {
        HttpRequest.Builder request = HttpRequest.newBuilder(proxied.directUrl(target))
                .version(HttpClient.Version.HTTP_1_1)
                .header("X-Forwarded-Proto", "https")
                .header("X-Forwarded-Host", proxied.url("").getAuthority())
                .header("X-Forwarded-Prefix", prefix);
        return Observed.get(proxied.client(), request);
    }

    private static String timeless(VerifiedResponse response) {
        return new String(response.body(), UTF_8).replaceFirst("\"timestamp\":\"[^\"]*\"", "");
    }

    private static HttpRequest.Builder request(String target) {
        return HttpRequest.newBuilder(proxied.url(target));
    }

    private static VerifiedResponse sealed(HttpRequest.Builder request) throws Exception {
        return client.send(request.build()).awaitSeal();
    }
}
