package dev.sporf.spring;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sporf.internal.protocol.envelope.P256PrivateKey;
import dev.sporf.internal.protocol.envelope.PolicyTerm;
import dev.sporf.testing.TestServer;
import dev.sporf.verifier.Policy;
import dev.sporf.verifier.PublishedPolicy;
import dev.sporf.verifier.Reason;
import dev.sporf.verifier.State;
import dev.sporf.verifier.Verdict;
import dev.sporf.verifier.VerifiedResponse;
import dev.sporf.verifier.Verifier;
import dev.sporf.verifier.internal.publishing.PolicyEnvelope;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.zip.GZIPOutputStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.http.HttpMethod;
import org.springframework.http.ResponseEntity;
import org.springframework.http.client.ClientHttpRequestFactory;
import org.springframework.http.client.ClientHttpRequestInterceptor;
import org.springframework.http.client.ClientHttpResponse;
import org.springframework.http.client.JdkClientHttpRequestFactory;
import org.springframework.http.client.SimpleClientHttpRequestFactory;
import org.springframework.mock.http.client.MockClientHttpResponse;
import org.springframework.web.client.HttpClientErrorException;
import org.springframework.web.client.RestClient;
import org.springframework.web.client.RestTemplate;

@ParameterizedClass
@ValueSource(strings = {"jdk", "simple"})
@Tag("slow")
class VerifyingInterceptorTest {
    private static TestServer server;
    private static Policy policy;
    private static Verifier verifier;

    @Parameter
    String factory;

    @BeforeAll
    static void start(@TempDir Path directory) throws Exception {
        server = TestServer.start(directory).handle(VerifyingInterceptorTest::answer);
        policy = Policy.trustOnFirstUse(server.url(""));
        verifier = Verifier.of(policy);
    }

    @AfterAll
    static void stop() throws IOException {
        server.close();
    }

    @Test
    void aResponseIsSealedUnlessProvisionalWillDo() {
        List<VerifiedResponse> seen = new ArrayList<>();
        assertThat(get(settings().onVerified(seen::add), "/api/a?q=%2F+é").getBody())
                .isEqualTo("hello");
        get(settings().until(State.PROVISIONAL).onVerified(seen::add), "/api/a");

        assertThat(seen).extracting(VerifiedResponse::state).containsExactly(State.SEALED, State.PROVISIONAL);
        assertThat(seen)
                .extracting(seal -> seal.requestFields().get("sporf-nonce"))
                .doesNotContainNull()
                .doesNotHaveDuplicates();
    }

    @Test
    void aBodyIsBoundEvenWithoutAContentType() {
        List<VerifiedResponse> seen = new ArrayList<>();
        String answer = client(settings().onVerified(seen::add).build())
                .post()
                .uri(server.url("/api/a"))
                .body(out -> out.write('!'))
                .retrieve()
                .body(String.class);

        assertThat(answer).isEqualTo("hello!");
        assertThat(seen.get(0).requestFields()).containsKey("content-digest");
    }

    @Test
    void aRestTemplateVerifiesToo() {
        RestTemplate template = new RestTemplate(requestFactory());
        template.getInterceptors().add(VerifyingInterceptor.of(policy));

        assertThat(template.postForObject(server.url("/api/a"), "!", String.class))
                .isEqualTo("hello!");
        assertThat(template.exchange(server.url("/api/a"), HttpMethod.HEAD, null, String.class)
                        .getBody())
                .isNull();
        assertRejected(() -> template.getForObject(server.url("/plain/a"), String.class), Reason.UNSIGNED);
    }

    @Test
    void aPublishedPolicyIsFollowed(@TempDir Path directory) throws Exception {
        P256PrivateKey key = P256PrivateKey.generate();
        Path file = directory.resolve("signed.json");
        Files.write(file, sign(policy.toJson().replace("ecdsa-p256-sha256", "another"), 1, key));
        PublishedPolicy followed =
                PublishedPolicy.signedBy(key.publicKey().pem()).at(file).build();
        RestClient.RequestHeadersSpec<?> request =
                client(VerifyingInterceptor.of(followed)).get().uri(server.url("/api/a"));
        assertThat(followed.current().sequence()).hasValue(1L);

        Files.write(file, sign(policy.toJson(), 2, key));

        assertThat(request.retrieve().body(String.class)).isEqualTo("hello");
    }

    @Test
    void aVerifiedErrorIsSpringsUsualException() {
        assertThatThrownBy(() -> get(settings(), "/api/absent")).isInstanceOf(HttpClientErrorException.NotFound.class);
    }

    @Test
    void onlyCoveredFieldsArePassedOnUnlessNamed() {
        assertThat(get(settings(), "/api/a").getHeaders().keySet())
                .contains("content-type")
                .doesNotContain("etag", "date");
        assertThat(get(settings().passUnverified("ETag"), "/api/a").getHeaders().getETag())
                .isEqualTo("\"1\"");
        assertThatThrownBy(() -> settings().passUnverified("Content-Encoding"))
                .isInstanceOf(IllegalArgumentException.class);
    }

    @Test
    void gzipIsUndoneWithinTheLimit() {
        ResponseEntity<String> response = get(settings().maxBodySize(5000), "/api/gzip");
        assertThat(response.getBody()).isEqualTo("z".repeat(5000));
        assertThat(response.getHeaders().getContentLength()).isEqualTo(5000);

        assertUnavailable(() -> get(settings().maxBodySize(4999), "/api/gzip"), "limit of 4999 bytes");
    }

    @Test
    void anEndlessBodyIsGivenUp() {
        assertUnavailable(() -> get(settings().maxBodySize(1000), "/plain/endless"), "limit of 1000 bytes");
    }

    @Test
    void aBodyChangedOnTheWayIsNotReleased() {
        ClientHttpRequestInterceptor meddler = (request, body, execution) -> {
            try (ClientHttpResponse real = execution.execute(request, body)) {
                MockClientHttpResponse changed = new MockClientHttpResponse("jello".getBytes(UTF_8), 200);
                changed.getHeaders().addAll(real.getHeaders());
                return changed;
            }
        };
        List<VerifiedResponse> seen = new ArrayList<>();
        RestClient client = client(settings().onVerified(seen::add).build(), meddler);

        assertRejected(
                () -> client.get().uri(server.url("/api/a")).retrieve().toBodilessEntity(), Reason.DIGEST_MISMATCH);
        assertThat(seen).isEmpty();
    }

    @Test
    void theSubjectIsTheRequestsOrElseTheInterceptors() {
        RestClient client = client(settings().expectSubject("ada").build());
        Supplier<RestClient.RequestHeadersSpec<?>> asBob =
                () -> client.get().uri(server.url("/api/a")).header("Test-User", "bob");

        assertRejected(() -> asBob.get().retrieve().toBodilessEntity(), Reason.WRONG_SUBJECT);
        assertThat(asBob.get()
                        .attribute(VerifyingInterceptor.EXPECTED_SUBJECT, "bob")
                        .retrieve()
                        .body(String.class))
                .isEqualTo("hello");
        assertThatThrownBy(() -> asBob.get()
                        .attribute(VerifyingInterceptor.EXPECTED_SUBJECT, 7)
                        .retrieve()
                        .toBodilessEntity())
                .isInstanceOf(IllegalArgumentException.class);
    }

    @Test
    void aRedirectIsVerifiedUnlessTheFactoryFollowsIt() {
        if (factory.equals("jdk")) {
            assertThat(get(settings(), "/api/moved").getHeaders().getLocation()).hasPath("/api/a");
        } else {
            assertThatThrownBy(() -> get(settings(), "/api/moved?token=secret"))
                    .isInstanceOf(UnverifiedResponseException.class)
                    .hasMessageContaining("has followed a redirect")
                    .hasMessageNotContaining("secret");
        }
    }

    private static void answer(HttpServletRequest request, HttpServletResponse response) throws IOException {
        response.setContentType("text/plain");
        switch (request.getPathInfo()) {
            case "/absent" -> response.setStatus(404);
            case "/moved" -> response.sendRedirect("/api/a");
            case "/gzip" -> {
                response.setHeader("Content-Encoding", "gzip");
                try (OutputStream out = new GZIPOutputStream(response.getOutputStream())) {
                    out.write("z".repeat(5000).getBytes(UTF_8));
                }
            }
            case "/endless" -> {
                while (!Thread.currentThread().isInterrupted()) {
                    response.getOutputStream().write(new byte[8192]);
                }
            }
            default -> {
                response.setHeader("ETag", "\"1\"");
                response.getOutputStream().print("hello");
                request.getInputStream().transferTo(response.getOutputStream());
            }
        }
    }

    private static byte[] sign(String json, long sequence, P256PrivateKey key) {
        Instant now = Instant.now();
        PolicyTerm term = new PolicyTerm(sequence, now, now.plusSeconds(3600));
        return PolicyEnvelope.unsigned(term, json, List.of()).signedBy(key).write();
    }

    private static VerifyingInterceptor.Builder settings() {
        return VerifyingInterceptor.builder(verifier);
    }

    private ResponseEntity<String> get(VerifyingInterceptor.Builder settings, String target) {
        return client(settings.build()).get().uri(server.url(target)).retrieve().toEntity(String.class);
    }

    private RestClient client(ClientHttpRequestInterceptor... interceptors) {
        return RestClient.builder()
                .requestFactory(requestFactory())
                .requestInterceptors(all -> all.addAll(List.of(interceptors)))
                .build();
    }

    private ClientHttpRequestFactory requestFactory() {
        return factory.equals("jdk") ? new JdkClientHttpRequestFactory() : new SimpleClientHttpRequestFactory();
    }

    private static void assertRejected(ThrowingCallable call, Reason reason) {
        assertThatThrownBy(call)
                .isInstanceOfSatisfying(
                        UnverifiedResponseException.class,
                        e -> assertThat(e.verdict().reason()).hasValue(reason));
    }

    private static void assertUnavailable(ThrowingCallable call, String detail) {
        assertThatThrownBy(call)
                .hasMessageContaining(detail)
                .isInstanceOfSatisfying(
                        UnverifiedResponseException.class,
                        e -> assertThat(e.verdict().outcome()).isEqualTo(Verdict.Outcome.UNAVAILABLE));
    }
}
