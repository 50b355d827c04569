package dev.sporf.verifier;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class ProofCredentialsTest extends OnLineFixture {
    private static final String PROOFS = "/sporf/v1/";

    @Test
    void eachRequestForAProofGetsThemAsTheyAreThen() throws Exception {
        AtomicInteger token = new AtomicInteger();
        send(url("/other/path"), () -> Map.of("Authorization", "Bearer " + token.incrementAndGet()))
                .awaitSeal();

        for (String kind : List.of(ScriptedServer.KEYS, ScriptedServer.LOGS, ScriptedServer.SEALS)) {
            assertThat(authorizations(kind)).isNotEmpty().allMatch(Optional::isPresent);
        }
        assertThat(authorizations(PROOFS)).doesNotHaveDuplicates();
        assertThat(authorizations("/api")).containsExactly(Optional.empty());
    }

    @Test
    void noOtherOriginGetsThem() throws Exception {
        int port = url("").getPort();
        for (String other : List.of("https://localhost:" + port, "http://127.0.0.1:" + port, "http://localhost")) {
            send(URI.create(other), () -> Map.of("Authorization", "secret")).awaitSeal();
        }
        assertThat(authorizations(PROOFS)).isNotEmpty().allMatch(Optional::isEmpty);
    }

    @Test
    void aRefusalSaysHowToGiveThem() {
        server.script(PROOFS, exchange -> ScriptedServer.answer(exchange, 401, ""));
        assertUnavailable(this::get, "proofCredentials");
    }

    @Test
    void badOnesAreNamedAndNotShown() {
        assertThatThrownBy(() -> send(url(""), () -> Map.of("Authorization", "secret\n!")))
                .isInstanceOf(UnavailableException.class)
                .hasMessageContaining("\"Authorization\" cannot be sent")
                .hasMessageNotContaining("secret");
        assertUnavailable(
                () -> send(url(""), () -> Optional.<Map<String, String>>empty().orElseThrow()), "could not be had");
        assertThatThrownBy(() -> builder().proofCredentials(URI.create("bank.example"), Map::of))
                .isInstanceOf(IllegalArgumentException.class);
    }

    private URI url(String path) {
        return server.request(path).build().uri();
    }

    private VerifiedResponse send(URI origin, Supplier<Map<String, String>> fields) throws VerificationException {
        return builder()
                .proofCredentials(origin, fields)
                .build()
                .send(server.request("/api").build());
    }

    private List<Optional<String>> authorizations(String prefix) {
        return server.seen(prefix).stream()
                .map(seen -> seen.fields().find("authorization"))
                .toList();
    }
}
