package dev.sporf.spring.compat;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sporf.verifier.State;
import java.net.http.HttpRequest;
import java.util.Base64;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Static files in a fat jar, and behind Spring Security. */
@EveryStack
class StaticIT extends StackTest {
    @Test
    void aPageAndSporfJsAreSealed() throws Exception {
        List<HttpRequest> page = Stream.of("/", "/index.html", "/site%20style.css", "/sporf/v1/sporf.js")
                .map(path -> app().request(path).build())
                .toList();

        assertThat(app().client().sendAll(page)).hasSize(4).allMatch(file -> file.state() == State.SEALED);
    }

    @Test
    void aGuardedFileNeedsItsLogin() throws Exception {
        var stranger = app().raw(app().request("/account/terms.txt"));
        assertThat(stranger.statusCode()).isIn(302, 401);
        assertThat(stranger.body()).asString(UTF_8).doesNotContain("members");

        String login = "Basic " + Base64.getEncoder().encodeToString("bob:secret".getBytes(UTF_8));
        HttpRequest.Builder request = app().request("/account/terms.txt").header("Authorization", login);
        assertThat(app().sealed(request).body()).asString(UTF_8).contains("members");
        assertThat(app().raw(request).headers().firstValue("Cache-Control").orElseThrow())
                .contains("no-store");
    }
}
