package dev.sporf.spring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sporf.verifier.Verifier;
import jakarta.servlet.Filter;
import jakarta.servlet.http.HttpServletResponse;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.context.annotation.Bean;

/** sporf.js, in an application that has a context path and turns everyone away. */
@Tag("slow")
class ScriptsTest {
    private static final String BASE = "/shop/sporf/v1/";
    private static final HttpClient CLIENT = HttpClient.newHttpClient();

    private static RunningApp app;

    static class Login {
        @Bean
        Filter login() {
            return (request, response, chain) -> ((HttpServletResponse) response).setStatus(401);
        }
    }

    @BeforeAll
    static void start(@TempDir Path directory) {
        app = RunningApp.start(
                directory, Login.class, "server.servlet.context-path=/shop", "sporf.proofs.access=application");
    }

    @AfterAll
    static void stop() {
        app.close();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"gzip, deflate, br, zstd | br", "br;q=0, GZIP;q=0.5 | gzip", "gzip;q=0.0, brick |", "identity |"})
    void itComesInTheSmallestCodingThatIsAccepted(String accepted, @Nullable String coding) throws Exception {
        HttpResponse<byte[]> response = CLIENT.send(
                request("sporf.js").header("Accept-Encoding", accepted).build(),
                HttpResponse.BodyHandlers.ofByteArray());

        assertThat(response.headers().firstValue("Content-Encoding").orElse(null))
                .isEqualTo(coding);
        assertThat(response.headers().allValues("Vary")).containsExactly("Accept-Encoding");
        InputStream body = new ByteArrayInputStream(response.body());
        String inJar = "/META-INF/sporf/js/sporf.js" + ("br".equals(coding) ? ".br" : "");
        assertThat("gzip".equals(coding) ? new GZIPInputStream(body) : body)
                .hasSameContentAs(Verifier.class.getResourceAsStream(inJar));
    }

    @Test
    void aPartIsCachedForGoodAndEachFileHasASourceMap() throws Exception {
        String first = app.get(BASE + "sporf.js").body();
        Matcher name = Pattern.compile("streams\\.\\w+\\.js").matcher(first);
        assertThat(name.find()).isTrue();
        HttpResponse<String> part = app.get(BASE + name.group());

        assertThat(part.headers().firstValue("Cache-Control")).contains("public, max-age=31536000, immutable");
        assertThat(first).endsWith("sourceMappingURL=sporf.js.map\n");
        assertThat(app.get(BASE + "sporf.js.map").body()).contains("export function createSporf");
        assertThat(part.body()).endsWith("sourceMappingURL=streams.js.map\n");
        assertThat(app.get(BASE + "streams.js.map").body()).contains("export class Connector");
    }

    @Test
    void aPageOfAnyOriginMayImportIt() throws Exception {
        HttpResponse<String> response = send(request("sporf.js?v=2").header("Origin", "https://pages.example"));

        assertThat(response.headers().firstValue("Content-Type")).contains("text/javascript;charset=UTF-8");
        assertThat(response.headers().allValues("Access-Control-Allow-Origin")).containsExactly("*");
    }

    @Test
    void aCopyIsRevalidatedByItsOwnTag() throws Exception {
        HttpResponse<String> first = app.get(BASE + "sporf.js");
        String etag = first.headers().firstValue("ETag").orElseThrow();

        assertThat(first.headers().firstValue("Cache-Control")).contains("no-cache");
        assertThat(status(request("sporf.js").header("If-None-Match", etag))).isEqualTo(304);
        assertThat(status(request("sporf.js.map").header("If-None-Match", etag)))
                .isEqualTo(200);
    }

    @Test
    void onlyReadsAreAnswered() throws Exception {
        assertThat(status(request("sporf.js").method("HEAD", HttpRequest.BodyPublishers.noBody())))
                .isEqualTo(200);
        assertThat(status(request("sporf.js").DELETE())).isEqualTo(401);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"identity", "absent.js", "sporf.js.br", "wire/../sporf.js", "wire/%2e%2e/sporf.js", "./sporf.js"
            })
    void allElseIsLeftToTheApplication(String name) throws Exception {
        assertThat(status(request(name))).isEqualTo(401);
    }

    @Test
    void itIsServedBesidePublicProofsAndNeverSigned(@TempDir Path directory) throws Exception {
        try (RunningApp open = RunningApp.start(directory, Login.class, "sporf.paths=/**")) {
            HttpResponse<String> response = open.get("/sporf/v1/sporf.js");

            assertThat(response.body()).contains("verifyReceipt");
            assertThat(response.headers().firstValue("Signature")).isEmpty();
            assertThat(open.get("/sporf/v1/absent.js").statusCode()).isEqualTo(404);
        }
    }

    private static HttpRequest.Builder request(String name) {
        return HttpRequest.newBuilder(app.url(BASE + name));
    }

    private static int status(HttpRequest.Builder request) throws Exception {
        return send(request).statusCode();
    }

    private static HttpResponse<String> send(HttpRequest.Builder request) throws Exception {
        return CLIENT.send(request.build(), HttpResponse.BodyHandlers.ofString());
    }
}
