package dev.sporf.spring.compat;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The verifying interceptor and the clients from properties, against the Spring of each Boot line. */
@EveryStack
class RestClientIT extends StackTest {
    @ParameterizedTest
    @ValueSource(strings = {"jdk", "simple"})
    void verifiedAnswersAreReleased(String factory) throws Exception {
        assertThat(call(factory, "/ops/hello")).isEqualTo("200 hello");
        assertThat(call(factory, "/ops/echo&body=ping")).isEqualTo("200 ping");
        assertThat(call(factory, "/ops/absent")).isEqualTo("404 null");
        assertThat(call(factory, "/account/name&subject=bob")).isEqualTo("200 bob");
    }

    @ParameterizedTest
    @ValueSource(strings = {"jdk", "simple"})
    void gzipIsUndoneOnce(String factory) throws Exception {
        var wire = app().raw(app().request("/ops/compressible").header("Accept-Encoding", "gzip"));
        assertThat(wire.headers().firstValue("Content-Encoding")).hasValue("gzip");

        assertThat(call(factory, "/ops/compressible")).isEqualTo("200 " + "z".repeat(5000));
    }

    @ParameterizedTest
    @ValueSource(strings = {"jdk", "simple"})
    void otherAnswersAreNot(String factory) throws Exception {
        assertThat(call(factory, "/ops/pid")).contains("rejected (unsigned)");
        assertThat(call(factory, "/account/name&subject=ada")).contains("rejected (wrong-subject)");
        assertThat(call(factory, "/ops/moved")).contains("rejected (bad-signature)", "followed a redirect");
    }

    @Test
    void propertiesAloneGiveAVerifiedClient(@TempDir Path directory) throws Exception {
        Path policy = Files.writeString(
                directory.resolve("policy.json"), app().policy().toJson());
        ConsumerApp client = app("sporf.clients.peer.url=" + app().url(""), "sporf.clients.peer.policy=" + policy);

        assertThat(get(client, "/ops/peer/echo")).isEqualTo("ping");
        assertThat(get(client, "/ops/peer/compressible")).isEqualTo("z".repeat(5000));
        assertThat(get(client, "/ops/peer/moved")).isEqualTo("hello");
        assertThat(get(client, "/ops/peer/pid")).contains("rejected (unsigned)");

        assertThat(get(client, "/actuator/health/sporfClients/peer")).contains("DOWN", "unsigned");
        assertThat(get(client, "/actuator/metrics/sporf.client.verdicts?tag=verdict:sealed"))
                .contains("\"value\":4.0");
        assertThat(get(client, "/actuator/metrics/http.client.requests")).contains("/ops/{route}");
    }

    private static String get(ConsumerApp app, String target) throws Exception {
        return new String(app.raw(app.request(target)).body(), UTF_8);
    }

    private String call(String factory, String target) throws Exception {
        return get(app(), "/ops/call/" + factory + "?target=" + target);
    }
}
