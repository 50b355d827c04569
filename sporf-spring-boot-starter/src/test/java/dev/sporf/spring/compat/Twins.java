package dev.sporf.spring.compat;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sporf.verifier.VerifiedResponse;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;

/** Asks the same handler on its signed route and on its unsigned twin, and holds the two answers against each other. */
final class Twins {
    private static final Set<String> SIGNATURE_FIELDS =
            Set.of("signature", "signature-input", "unencoded-digest", "x-attest-url");

    // A held body's length is known, so it is never chunked. Containers vary on the coding by that length.
    private static final Set<String> TRANSPORT_FIELDS =
            Set.of("date", "content-length", "transfer-encoding", "connection");
    private static final Set<String> ADDED_VARY = Set.of("accept-encoding", "sporf-nonce");

    private record Answer(int status, Map<String, List<String>> fields, String body) {}

    private final ConsumerApp app;
    private final Set<String> ignoredFields;

    Twins(ConsumerApp app, String... ignoredFields) {
        this.app = app;
        this.ignoredFields = Set.of(ignoredFields);
    }

    static String text(VerifiedResponse response) {
        return new String(response.body(), UTF_8);
    }

    static boolean isSigned(HttpResponse<?> response) {
        return SIGNATURE_FIELDS.stream()
                .anyMatch(name -> response.headers().firstValue(name).isPresent());
    }

    VerifiedResponse agree(String route) throws Exception {
        return agree(route, request -> request);
    }

    /** Asserts that signing changes nothing else and that the same answer seals, and returns that. */
    VerifiedResponse agree(String route, UnaryOperator<HttpRequest.Builder> customizer) throws Exception {
        HttpResponse<byte[]> plain = app.raw(customizer.apply(plain(route)));
        HttpResponse<byte[]> signed = app.raw(customizer.apply(signed(route)));
        assertThat(isSigned(plain)).as("the twin of " + route + " is signed").isFalse();
        assertThat(answer(signed)).as(route).isEqualTo(answer(plain));

        VerifiedResponse sealed = app.sealed(customizer.apply(signed(route)));
        assertThat(sealed.status()).as(route).isEqualTo(plain.statusCode());
        assertThat(comparable(sealed.body())).as(route).isEqualTo(comparable(plain.body()));
        return sealed;
    }

    HttpRequest.Builder signed(String route) {
        return app.request("/mvc/signed" + route).timeout(Duration.ofSeconds(30));
    }

    HttpRequest.Builder plain(String route) {
        return app.request("/mvc/plain" + route).timeout(Duration.ofSeconds(30));
    }

    private Answer answer(HttpResponse<byte[]> response) {
        Map<String, List<String>> fields = new TreeMap<>();
        response.headers().map().forEach((name, values) -> fields.put(name.toLowerCase(Locale.ROOT), values));
        fields.keySet().removeAll(SIGNATURE_FIELDS);
        fields.keySet().removeAll(TRANSPORT_FIELDS);
        fields.keySet().removeAll(ignoredFields);
        fields.put("vary", varies(response));
        fields.computeIfPresent(
                "location",
                (name, values) -> values.stream().map(Twins::comparable).toList());
        return new Answer(response.statusCode(), fields, comparable(response.body()));
    }

    private static List<String> varies(HttpResponse<?> response) {
        return response.headers().allValues("Vary").stream()
                .flatMap(line -> Arrays.stream(line.toLowerCase(Locale.ROOT).split("\\s*,\\s*")))
                .filter(name -> !ADDED_VARY.contains(name))
                .toList();
    }

    private static String comparable(byte[] body) {
        return comparable(new String(body, ISO_8859_1));
    }

    private static String comparable(String text) {
        return text.replace("/mvc/signed", "/mvc/plain")
                .replaceAll("\"timestamp\":\"[^\"]+\"", "timestamp")
                .replaceAll("<div id='created'>[^<]+", "timestamp");
    }
}
