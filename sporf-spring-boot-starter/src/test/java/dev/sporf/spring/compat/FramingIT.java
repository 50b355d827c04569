package dev.sporf.spring.compat;

import static dev.sporf.spring.compat.Twins.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.net.http.HttpClient;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Whatever a handler says of how its answer travels, that has one true framing, and seals. */
@EveryStack
class FramingIT extends StackTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "Transfer-Encoding=chunked",
                "transfer-encoding=Chunked&Content-Length=5",
                "Transfer-Encoding=identity",
                "Content-Length=5&content-length=5",
                "Connection=keep-alive&Keep-Alive=timeout%3D5",
                "Unencoded-Digest=sha-256%3D:AA%3D%3D:"
            })
    void aRelayedFieldLeavesOneFraming(String fields) throws Exception {
        Wire answer = signed("GET", "/relay?" + fields);

        assertThat(answer.head.fields()).doesNotContainKey("transfer-encoding");
        assertThat(text(answer.sealed(app()))).isEqualTo("hello");
    }

    @Test
    void aRelayedFramingDoesNotReachHttp2() throws Exception {
        var request = new Twins(app()).signed("/relay?Transfer-Encoding=chunked");
        Observed answer = Observed.get(HttpClient.newHttpClient(), request.version(HttpClient.Version.HTTP_2));

        assertThat(answer.wire().version()).isEqualTo(HttpClient.Version.HTTP_2);
        assertThat(answer.field("Transfer-Encoding")).isEmpty();
        assertThat(answer.wire().body()).asString().isEqualTo("hello");
    }

    @Test
    void aStreamIsChunkedOnce() throws Exception {
        Wire answer = signed("GET", "/relay?Transfer-Encoding=chunked&Content-Type=text/event-stream&Event=1");

        assertThat(answer.field("sporf-stream")).isNotEmpty();
        assertThat(answer.body).contains("data:a");
    }

    @Test
    void aBodyCodedForOneHopIsNotSignedAsContent() throws Exception {
        var answer = signed("GET", "/relay?Transfer-Encoding=gzip,chunked").sealed(app());

        assertThat(answer.status()).isEqualTo(500);
        assertThat(text(answer)).contains("Transfer-Encoding");
    }

    @ParameterizedTest
    @CsvSource({
        "204, ''",
        "204, &Content-Length=5",
        "204, &Content-Length=5&No-Body=1&Transfer-Encoding=chunked&Content-Type=text/plain",
        "205, ''",
        "205, &Content-Length=5&Transfer-Encoding=chunked"
    })
    void aStatusWithoutContentLosesItsBody(int status, String fields) throws Exception {
        Wire answer = signed("GET", "/relay?Status=" + status + fields);

        assertThat(answer.sealed(app()).status()).isEqualTo(status);
        assertThat(answer.field("content-length")).isEqualTo(status == 204 ? "" : "0");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "&Content-Length=5", "&Transfer-Encoding=chunked"})
    void soDoesA304(String fields) throws Exception {
        var answer = app().raw(new Twins(app()).signed("/relay?Status=304" + fields));

        assertThat(answer.statusCode()).isEqualTo(304);
        assertThat(answer.headers().map()).doesNotContainKey("transfer-encoding");
    }

    @ParameterizedTest
    @CsvSource({
        "Transfer-Encoding=chunked, 5",
        "Content-Length=9, 9",
        "Content-Length=9&No-Body=1&Sporf-Subject=ada&Unencoded-Digest=x, 9"
    })
    void headLosesItsBodyAndKeepsItsLength(String fields, String length) throws Exception {
        Wire answer = signed("HEAD", "/relay?" + fields);

        assertThat(answer.sealed(app()).status()).isEqualTo(200);
        assertThat(answer.field("content-length")).isEqualTo(length);
        assertThat(answer.head.fields()).doesNotContainKeys("transfer-encoding", "sporf-subject", "unencoded-digest");
    }

    /** With a field that Sporf removes, since that must take nothing else with it. */
    @Test
    void trailersAndTheLocaleStay() throws Exception {
        String route = "/relay?Trailer=server-timing&Sporf-Subject=ada";
        Wire answer = signed("GET", route);

        assertThat(answer.trailers)
                .isEqualTo(plain(route).trailers)
                .isEqualTo(Map.of("server-timing", List.of("last")));
        assertThat(answer.field("content-language")).isEqualTo("de-DE");
        assertThat(answer.head.fields()).doesNotContainKey("sporf-subject");
        assertThat(text(answer.sealed(app()))).isEqualTo("hello");
    }

    @Test
    void earlyHintsComeBeforeTheSignedPage() throws Exception {
        assertInterim("/interim?status=103", 103);
    }

    @Test
    void soDoesJettys102() throws Exception {
        assumeTrue(stack.isJetty());
        assertInterim("/interim?status=102", 102);
    }

    @Test
    void soDoTheHintsOfTomcatsOwnMethod() throws Exception {
        assumeFalse(stack.isJetty());
        assertInterim("/early-hints", 103);
    }

    @Test
    void theJavaClientSkipsEarlyHints() throws Exception {
        assertThat(text(app().sealed(new Twins(app()).signed("/interim?status=103"))))
                .isEqualTo("hello");
    }

    @ParameterizedTest
    @ValueSource(strings = {"length", "length-field", "redirect", "error", "reset"})
    void anIncludedHandlerHasNoSay(String how) throws Exception {
        assertThat(text(new Twins(app()).agree("/include-meddler?how=" + how))).isEqualTo("[in]");
    }

    private void assertInterim(String route, int status) throws Exception {
        Wire answer = signed("GET", route);
        Wire twin = plain(route);

        assertThat(answer.interim).singleElement().satisfies(hints -> {
            assertThat(hints.status()).isEqualTo(status);
            assertThat(hints.fields().get("link"))
                    .isEqualTo(twin.interim.get(0).fields().get("link"));
        });
        assertThat(answer.field("later")).isEqualTo(twin.field("later"));
        assertThat(text(answer.sealed(app()))).isEqualTo(twin.body).isEqualTo("hello");
    }

    private Wire signed(String method, String route) throws IOException {
        return new Wire(app(), method, "/mvc/signed" + route);
    }

    private Wire plain(String route) throws IOException {
        return new Wire(app(), "GET", "/mvc/plain" + route);
    }
}
