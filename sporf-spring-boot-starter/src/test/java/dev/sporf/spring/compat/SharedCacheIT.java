package dev.sporf.spring.compat;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.sporf.testing.Nginx;
import dev.sporf.testing.Programs;
import dev.sporf.verifier.Policy;
import dev.sporf.verifier.Reason;
import dev.sporf.verifier.RejectedException;
import dev.sporf.verifier.SporfClient;
import dev.sporf.verifier.VerifiedResponse;
import java.net.URI;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.nio.file.Path;
import java.util.Base64;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Behind nginx's cache, which obeys {@code X-Accel-Expires} over {@code Cache-Control}, and stores by default. */
@EveryStack
class SharedCacheIT extends StackTest {
    private static final String CACHE = """
            proxy_cache_path cache keys_zone=answers:1m;
            server {
                listen 127.0.0.1:%d;
                location / {
                    proxy_pass http://127.0.0.1:%d;
                    proxy_set_header Host $http_host;
                    proxy_cache answers;
                    proxy_cache_valid 1m;
                    add_header X-Cache $upstream_cache_status;
                }
            }
            """;

    private static final String CACHED = "/account/signed/relay?X-Accel-Expires=60";

    private String origin;
    private Nginx nginx;
    private SporfClient client;

    @BeforeEach
    void start(@TempDir Path directory) throws Exception {
        int upstream = app().port();
        int port = Programs.freePort();
        origin = "http://127.0.0.1:" + port;
        nginx = Nginx.start(directory, CACHE.formatted(port, upstream));
        client = SporfClient.of(Policy.trustOnFirstUse(URI.create(origin)));
    }

    @AfterEach
    void stop() {
        if (nginx != null) {
            nginx.close();
        }
    }

    @Test
    void eachClientIsSealedAndNoStrangerLearnsAName() throws Exception {
        assertThat(sealedFor("bob").fields()).containsEntry("sporf-subject", "bob");
        assertThat(sealedFor("zoë").fields()).containsEntry("sporf-subject", "zo%C3%AB");
        assertThat(app().raw(request(CACHED)).statusCode())
                .as("nothing is stored yet")
                .isIn(302, 401);

        String other = CACHED + "&Other=1";
        app().raw(as("bob", request(other)));
        HttpHeaders strangers = app().raw(request(other)).headers();
        assertThat(strangers.allValues("X-Cache")).containsExactly("HIT");
        assertThat(strangers.map()).containsKey("signature").doesNotContainKey("sporf-subject");

        assertThat(client.send(as("zoë", request(other)).build()).awaitSeal().fields())
                .containsEntry("sporf-subject", "zo%C3%AB");
    }

    @Test
    void aHeadThatTheCacheTurnsIntoAGetIsRejectedWithItsCause() {
        HttpRequest head = request("/mvc/signed/json")
                .method("HEAD", HttpRequest.BodyPublishers.noBody())
                .build();

        assertThatExceptionOfType(RejectedException.class)
                .isThrownBy(() -> client.send(head))
                .withMessageContaining("turned this HEAD into a GET")
                .satisfies(rejected -> assertThat(rejected.reason()).isEqualTo(Reason.BAD_SIGNATURE));
    }

    private VerifiedResponse sealedFor(String user) throws Exception {
        return client.send(as(user, request(CACHED)).build()).awaitSeal();
    }

    private HttpRequest.Builder request(String target) {
        return HttpRequest.newBuilder(URI.create(origin + target));
    }

    private static HttpRequest.Builder as(String user, HttpRequest.Builder request) {
        return request.header(
                "Authorization", "Basic " + Base64.getEncoder().encodeToString((user + ":secret").getBytes(UTF_8)));
    }
}
