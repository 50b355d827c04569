package dev.sporf;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sporf.internal.protocol.http.Binding;
import dev.sporf.testing.TestServer;
import jakarta.servlet.Filter;
import jakarta.servlet.ServletContext;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.servlet.http.HttpServletResponseWrapper;
import java.io.IOException;
import java.net.http.HttpClient;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What signing adds to a response's fields, and takes from them. */
class ResponseFieldsTest {
    private static final String NONCE = "0123456789abcdef";
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    private static TestServer server;

    @BeforeAll
    static void start(@TempDir Path directory) throws IOException {
        server = TestServer.start(
                directory, TestServer.settings(directory).build(), ResponseFieldsTest::signBehindWrapper);
    }

    @AfterAll
    static void stop() throws IOException {
        server.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"text/plain", "text/event-stream"})
    void onlyTheResolversSubjectIsSigned(String type) throws Exception {
        handlerSets("Content-Type: " + type, "Sporf-Subject: ada", "Sporf-Bind: copied", "X-Kept: 1");

        HttpResponse<String> anonymous = get("/api/a", "Sporf-Nonce", NONCE);
        assertThat(anonymous.statusCode()).isEqualTo(type.endsWith("stream") ? 200 : 201);
        assertThat(anonymous.headers().map()).doesNotContainKeys("sporf-subject", "sporf-bind");
        assertThat(anonymous.headers().allValues("Content-Type")).containsExactly(type);
        assertThat(anonymous.headers().allValues("X-Kept")).containsExactly("1");
        assertThat(get("/api/a", "Sporf-Nonce", NONCE, "Test-User", "bob")
                        .headers()
                        .allValues("Sporf-Subject"))
                .containsExactly("bob");
    }

    @Test
    void aRouteThatIsNotSignedPassesOnABackEndsSubject() throws Exception {
        handlerSets("Sporf-Subject: ada");
        assertThat(get("/plain/a", "Sporf-Nonce", NONCE).headers().allValues("Sporf-Subject"))
                .containsExactly("ada");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "X-None: 1 | X-None: 1 | false",
                "Cache-Control: max-age=60 | X-None: 1 | false",
                "Cache-Control: no-cache | X-None: 1 | false",
                "Expires: Fri, 01 Jan 2100 00:00:00 GMT | X-None: 1 | false",
                "Cache-Control: private=\"a, private, b\", max-age=60 | X-None: 1 | false",
                "Cache-Control: private | CDN-Cache-Control: max-age=60 | false",
                "Cache-Control: no-store | X-Accel-Expires: 60 | false",
                "Cache-Control: max-age=60, Private | X-None: 1 | true",
                "Cache-Control: no-cache | Cache-Control: no-store | true"
            })
    void noAnswerThatASharedCacheMayStoreNamesItsUser(String one, String other, boolean isNamed) throws Exception {
        handlerSets(one, other);
        HttpHeaders fields = get("/api/a", "Test-User", "ada").headers();

        assertThat(fields.firstValue("Sporf-Subject").isPresent()).isEqualTo(isNamed);
        assertThat(fields.allValues("Vary")).containsExactly("Sporf-Nonce");
    }

    @Test
    void theAnswerToANonceIsStoredByNobodyAndStaysUntouchable() throws Exception {
        handlerSets(
                "Cache-Control: public, no-transform",
                "CDN-Cache-Control: max-age=60",
                "Surrogate-Control: max-age=60",
                "X-Accel-Expires: 60");
        HttpHeaders fields =
                get("/api/a", "Sporf-Nonce", NONCE, "Test-User", "ada").headers();

        assertThat(fields.allValues("Cache-Control")).containsExactly("no-store, no-transform");
        assertThat(fields.allValues("Vary")).containsExactly("Sporf-Nonce");
        assertThat(fields.map())
                .containsKey("sporf-subject")
                .doesNotContainKeys("cdn-cache-control", "surrogate-control", "x-accel-expires");
    }

    @Test
    void theApplicationsFieldsAreBoundForAClientThatAsks() throws Exception {
        handlerSets("X-Total-Count: 7", "ETag: \"1\"", "Set-Cookie: a=1", "X-Frame-Options: DENY", "X-Request-Id: 1");
        assertThat(get("/api/a", "Sporf-Nonce", NONCE).headers().map()).doesNotContainKey("sporf-bind");

        HttpHeaders fields = get("/api/a", "Sporf-Nonce", "fields-" + NONCE, "Origin", "https://a-hop.example")
                .headers();
        Binding binding = Binding.parse(fields.firstValue(Binding.FIELD).orElseThrow());
        assertThat(binding.names()).containsExactlyInAnyOrder("x-total-count", "etag");
        assertThat(binding.mismatches(
                        fields::allValues, fields.firstValue(Binding.SALT).orElseThrow()))
                .isEmpty();
        assertThat(fields.firstValue("Signature-Input").orElseThrow())
                .contains("\"sporf-bind\"")
                .doesNotContain("salt", "x-total-count");
    }

    @ParameterizedTest
    @CsvSource({"X-Total-Count,true,x-total-count", "*,false,x-total-count x-secret", "'*, X-Secret',true,x-secret"})
    void aPageOfAnotherOriginHasOnlyWhatItCanReadBound(String exposed, boolean credentials, String bound)
            throws Exception {
        handlerSets(
                "X-Total-Count: 7",
                "X-Secret: 1",
                "Access-Control-Expose-Headers: " + exposed,
                "Access-Control-Allow-Credentials: " + credentials);
        HttpHeaders fields = get("/api/a", "Sporf-Nonce", "exposed-" + NONCE).headers();

        assertThat(Binding.parse(fields.firstValue(Binding.FIELD).orElseThrow()).names())
                .containsExactlyInAnyOrder(bound.split(" "));
    }

    @Test
    void aBindingThatDoesNotParseIsASigned400() throws Exception {
        handlerSets();
        HttpResponse<String> response = get("/api/a", "Sporf-Nonce", NONCE, "Sporf-Bind", "fields=(\"a\")");

        assertThat(response.statusCode()).isEqualTo(400);
        assertThat(response.body()).contains("Sporf-Bind");
        assertThat(response.headers().map()).containsKey("signature");
    }

    @Test
    void aBackEndsSealIsReplacedAndItsSignatureKept() throws Exception {
        handlerSets("x-attest-url: /copied", "UNENCODED-DIGEST: copied", "Signature: other=:AA==:");
        HttpHeaders fields = get("/api/a", "Sporf-Nonce", NONCE).headers();

        assertThat(fields.allValues("X-Attest-URL")).singleElement().asString().startsWith("/sporf/v1/seals/");
        assertThat(fields.allValues("Unencoded-Digest"))
                .singleElement()
                .asString()
                .startsWith("sha-256=:");
        assertThat(fields.allValues("Signature")).hasSize(2).startsWith("other=:AA==:");
    }

    @Test
    void anEarlierFiltersWrapperSeesTheSignatureAdded() throws Exception {
        handlerSets();
        assertThat(get("/wrapped", "Sporf-Nonce", NONCE).headers().allValues("X-Seen"))
                .contains("Signature", "Signature-Input");
    }

    private static void signBehindWrapper(ServletContext context, Sporf sporf) {
        SporfFilter signing = SporfFilter.builder(sporf).build();
        Filter wrapping = (request, response, chain) -> signing.doFilter(
                request,
                new HttpServletResponseWrapper((HttpServletResponse) response) {
                    @Override
                    public void addHeader(String name, String value) {
                        super.addHeader("X-Seen", name);
                        super.addHeader(name, value);
                    }
                },
                chain);
        context.addFilter("wrapping", wrapping).addMappingForUrlPatterns(null, false, "/wrapped");
        context.getServletRegistration("handler").addMapping("/wrapped");
    }

    private static void handlerSets(String... lines) {
        server.handle((request, response) -> {
            List.of(lines).forEach(line -> response.addHeader(line.split(": ", 2)[0], line.split(": ", 2)[1]));
            response.setStatus("text/event-stream".equals(response.getContentType()) ? 200 : 201);
            response.getOutputStream().print("data: 1\n\n");
        });
    }

    private static HttpResponse<String> get(String path, String... fields) throws Exception {
        return HTTP.send(
                HttpRequest.newBuilder(server.url(path)).headers(fields).build(), HttpResponse.BodyHandlers.ofString());
    }
}
