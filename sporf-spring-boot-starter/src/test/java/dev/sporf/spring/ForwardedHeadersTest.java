package dev.sporf.spring;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sporf.verifier.Policy;
import dev.sporf.verifier.Reason;
import dev.sporf.verifier.SporfClient;
import dev.sporf.verifier.VerifiedResponse;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.servlet.support.ServletUriComponentsBuilder;

/** Spring's forwarded-header filter, in an application that has no {@code sporf.public-url}. */
class ForwardedHeadersTest {
    private static RunningApp app;

    @RestController
    static class Links {
        @SporfSigned
        @GetMapping("/signed-link")
        String signed() {
            return plain();
        }

        @GetMapping("/plain-link")
        String plain() {
            return ServletUriComponentsBuilder.fromCurrentContextPath()
                    .path("/next")
                    .toUriString();
        }
    }

    @BeforeAll
    static void start(@TempDir Path directory) {
        app = RunningApp.start(directory, Links.class, "server.forward-headers-strategy=framework");
    }

    @AfterAll
    static void stop() {
        app.close();
    }

    @Test
    void aForgedPrefixReachesNeitherTheSignatureNorASignedLink() throws Exception {
        SporfClient client = SporfClient.of(Policy.trustOnFirstUse(app.url("")));

        VerifiedResponse response = client.send(withPrefix("/signed-link")).awaitSeal();

        assertThat(response.body()).asString(UTF_8).isEqualTo(app.url("/next").toString());
    }

    @Test
    void aRouteThatIsNotSignedKeepsSpringsHandling() throws Exception {
        HttpResponse<String> response =
                HttpClient.newHttpClient().send(withPrefix("/plain-link"), HttpResponse.BodyHandlers.ofString());

        assertThat(response.body()).isEqualTo(app.url("/forged/next").toString());
    }

    @Test
    void theForwardedHostIsTheOneThatIsSigned() throws Exception {
        SporfClient client = SporfClient.of(Policy.trustOnFirstUse(app.url("")));
        HttpRequest.Builder request = HttpRequest.newBuilder(app.url("/signed-link"));

        assertThat(client.send(request.setHeader("X-Forwarded-Host", app.url("").getAuthority())
                                .build())
                        .status())
                .isEqualTo(200);
        assertThatThrownBy(() -> client.send(
                        request.setHeader("X-Forwarded-Host", "other.example").build()))
                .hasFieldOrPropertyWithValue("reason", Reason.BAD_SIGNATURE);
    }

    private static HttpRequest withPrefix(String target) {
        return HttpRequest.newBuilder(app.url(target))
                .header("X-Forwarded-Prefix", "/forged")
                .build();
    }
}
