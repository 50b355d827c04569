package dev.sporf.spring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sporf.testing.TestData;
import jakarta.servlet.Filter;
import jakarta.servlet.http.HttpServletResponse;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.context.annotation.Bean;

/** sporf.js, in an application that has a context path and turns everyone away. */
@Tag("slow")
class ScriptsTest {
    private static final Path SOURCES = TestData.root().resolve("sporf-verifier/src/main/js");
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

    @Test
    void everyModuleIsServedAsItWasWritten() throws Exception {
        List<Path> modules;
        try (Stream<Path> files = Files.walk(SOURCES)) {
            modules = files.filter(Files::isRegularFile).toList();
        }
        assertThat(modules).contains(SOURCES.resolve("sporf.js"));
        for (Path module : modules) {
            String name = SOURCES.toUri().relativize(module.toUri()).toString();
            assertThat(app.get(BASE + name).body()).as(name).isEqualTo(Files.readString(module));
        }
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
        assertThat(status(request("wire/json.js").header("If-None-Match", etag)))
                .isEqualTo(200);
    }

    @Test
    void onlyReadsAreAnswered() throws Exception {
        assertThat(status(request("sporf.js").method("HEAD", HttpRequest.BodyPublishers.noBody())))
                .isEqualTo(200);
        assertThat(status(request("sporf.js").DELETE())).isEqualTo(401);
    }

    @ParameterizedTest
    @ValueSource(strings = {"identity", "absent.js", "wire/", "wire/../sporf.js", "wire/%2e%2e/sporf.js", "./sporf.js"})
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
