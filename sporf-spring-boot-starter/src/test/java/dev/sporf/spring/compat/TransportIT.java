package dev.sporf.spring.compat;

import static java.net.http.HttpClient.Version.HTTP_1_1;
import static java.net.http.HttpClient.Version.HTTP_2;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sporf.verifier.SporfClient;
import dev.sporf.verifier.VerifiedResponse;
import dev.sporf.verifier.Verifier;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpClient.Version;
import java.net.http.HttpRequest;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What the container does to a message on its way, over both versions of HTTP. */
@EveryStack
class TransportIT extends StackTest {
    static final String LONG_TEXT = "Grüße. ".repeat(20_000);

    /** Targets under {@code /net/say/}, each with what it says once decoded. */
    static final Map<String, String> SPELLINGS = Map.of(
            "caf%C3%A9", "café",
            "caf%c3%a9?q=%c3%A9", "caféé",
            "žluť?q=日本😀", "žluť日本😀",
            "%41%7e", "A~",
            "a+b%20c?q=d+e%2Bf", "a+b cd e+f",
            "a%3Fb%23c?q=%2F%25%26", "a?b#c/%&",
            "a:b@c,d%2C?q=//x/../?y", "a:b@c,d,//x/../?y",
            "empty?", "empty",
            "twice?q=1&q=2&", "twice1,2");

    private static final List<String> CONTENT_TYPES = List.of(
            "application/json",
            "application/json; charset=utf-8",
            "application/json;charset=UTF-8",
            "Application/JSON;Charset=Utf-8",
            "text/html",
            "text/plain; charset=\"iso-8859-1\"",
            "text/plain;  charset=utf-8 ; format=flowed");

    private static final Map<Version, HttpClient> CLIENTS = Map.of(
            HTTP_1_1, HttpClient.newBuilder().version(HTTP_1_1).build(),
            HTTP_2, HttpClient.newBuilder().version(HTTP_2).build());

    @ParameterizedTest
    @EnumSource
    void theContainerCompressesASignedBody(Version version) throws Exception {
        assertGzippedAndSealed(version, "/net/long");
    }

    @ParameterizedTest
    @EnumSource
    void aControllerGzipsItsOwnBody(Version version) throws Exception {
        assertGzippedAndSealed(version, "/net/gzipped");
    }

    @ParameterizedTest
    @EnumSource
    void aTargetIsSignedAsItWasSpelt(Version version) throws Exception {
        SporfClient client = client(version);
        for (Map.Entry<String, String> spelling : SPELLINGS.entrySet()) {
            VerifiedResponse response =
                    client.send(request("/net/say/" + spelling.getKey()).build());

            assertThat(response.awaitSeal().body()).asString(UTF_8).isEqualTo(spelling.getValue());
        }
    }

    @ParameterizedTest
    @EnumSource
    void aResponsesContentTypeIsSignedAsTheContainerSpellsIt(Version version) throws Exception {
        SporfClient client = client(version);
        Set<String> received = new HashSet<>();
        for (String how : List.of("stream", "writer", "header")) {
            for (String type : CONTENT_TYPES) {
                String target = "/net/typed/" + how + "?type=" + URLEncoder.encode(type, UTF_8);
                VerifiedResponse response = client.send(request(target).build());

                assertThat(response.body()).as(target).asString(UTF_8).isEqualTo("typed");
                received.add(response.fields().get("content-type"));
            }
        }
        assertThat(received).doesNotContainNull().anyMatch(type -> !CONTENT_TYPES.contains(type));
    }

    @ParameterizedTest
    @EnumSource
    void aRequestsContentTypeIsSignedAsTheClientSpeltIt(Version version) throws Exception {
        SporfClient client = client(version);
        for (String type : CONTENT_TYPES) {
            VerifiedResponse response = client.send(request("/net/echo")
                    .header("Content-Type", type)
                    .POST(HttpRequest.BodyPublishers.ofString("{}"))
                    .build());

            assertThat(response.requestFields()).containsEntry("content-type", type);
            assertThat(response.body()).asString(UTF_8).isEqualTo("{}");
        }
    }

    @Test
    void bodiesLargerThanAnHttp2WindowGoBothWays() throws Exception {
        HttpRequest request = request("/net/echo")
                .POST(HttpRequest.BodyPublishers.ofString(LONG_TEXT.repeat(8)))
                .build();

        assertThat(client(HTTP_2).send(request).awaitSeal().body())
                .isEqualTo(LONG_TEXT.repeat(8).getBytes(UTF_8));
    }

    @Test
    void anErrorPageIsSignedOverHttp2() throws Exception {
        HttpRequest request = request("/net/missing").build();

        assertThat(client(HTTP_2).send(request).awaitSeal().status()).isEqualTo(404);
    }

    private void assertGzippedAndSealed(Version version, String target) throws Exception {
        HttpClient client = connected(version);
        Observed answer = Observed.get(client, request(target).header("Accept-Encoding", "gzip"));
        Verifier verifier = Verifier.builder(app().policy()).httpClient(client).build();

        assertThat(answer.wire().version()).isEqualTo(version);
        assertThat(answer.field("Content-Encoding")).isEqualTo("gzip");
        assertThat(answer.sealed(verifier).body()).isEqualTo(LONG_TEXT.getBytes(UTF_8));
    }

    /** A request that leaves the version to its client. */
    private HttpRequest.Builder request(String target) {
        return HttpRequest.newBuilder(app().url(target));
    }

    private SporfClient client(Version version) throws Exception {
        return SporfClient.builder(app().policy())
                .httpClient(connected(version))
                .build();
    }

    /** Without TLS, HTTP/2 begins as an upgrade of a first request. */
    private HttpClient connected(Version version) throws Exception {
        HttpClient client = CLIENTS.get(version);
        assertThat(Observed.get(client, request("/net/say/hello")).wire().version())
                .isEqualTo(version);
        return client;
    }
}
