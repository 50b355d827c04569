package dev.sporf;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sporf.internal.protocol.proof.KeyProof;
import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.Json;
import dev.sporf.internal.protocol.wire.JsonValue;
import dev.sporf.internal.protocol.wire.Sha256;
import dev.sporf.testing.JdkVerifier;
import dev.sporf.testing.TestServer;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Base64;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** A plain HTTP client for the tests, which checks signatures with none of the code that made them. */
final class Wire {
    static final String NONCE = "0123456789abcdef";

    private static final HttpClient CLIENT =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    private final TestServer server;

    Wire(TestServer server) {
        this.server = server;
    }

    static String digest(byte[] body) {
        return "sha-256=:" + Base64.getEncoder().encodeToString(Sha256.of(body).bytes()) + ":";
    }

    static String text(HttpResponse<byte[]> response) {
        return new String(response.body(), UTF_8);
    }

    static String header(HttpResponse<?> response, String name) {
        return response.headers().firstValue(name).orElse(null);
    }

    HttpResponse<byte[]> get(String target, String... headers) throws Exception {
        return send("GET", target, new byte[0], headers);
    }

    HttpResponse<byte[]> post(String target, String contentType, byte[] body) throws Exception {
        return send(
                "POST",
                target,
                body,
                "Sporf-Nonce",
                NONCE,
                "Content-Type",
                contentType,
                "Content-Digest",
                digest(body));
    }

    HttpResponse<byte[]> send(String method, String target, byte[] body, String... headers) throws Exception {
        return sendAsync(method, target, body, headers).get();
    }

    CompletableFuture<HttpResponse<byte[]>> getAsync(String target) {
        return sendAsync("GET", target, new byte[0]);
    }

    JsonValue json(String target) throws Exception {
        return Json.parse(get(target).body());
    }

    /** Checks the digest and the signature, for the request as it was sent, and returns the response. */
    HttpResponse<byte[]> verified(HttpResponse<byte[]> response) throws Exception {
        return verified(response, response.request().uri(), response.body());
    }

    HttpResponse<byte[]> verified(HttpResponse<byte[]> response, URI asSeen, byte[] decodedBody) throws Exception {
        assertThat(header(response, "Signature-Input"))
                .as("Signature-Input of " + response)
                .startsWith("sporf=(");
        boolean bodiless =
                response.request().method().equals("HEAD") || Set.of(204, 205).contains(response.statusCode());
        assertThat(header(response, "Unencoded-Digest")).isEqualTo(bodiless ? null : digest(decodedBody));

        String parameters = header(response, "Signature-Input").substring("sporf=".length());
        StringBuilder base = new StringBuilder();
        for (String component : parameters.substring(1, parameters.indexOf(')')).split(" ", -1)) {
            base.append(component + ": " + value(component, response, asSeen) + "\n");
        }
        base.append("\"@signature-params\": " + parameters);

        String keyId = parameters.replaceFirst(".*keyid=\"([^\"]+)\".*", "$1");
        Bytes key = KeyProof.read(json("/sporf/v1/keys/" + keyId))
                .keys()
                .get(0)
                .leaf()
                .publicKey();
        byte[] signature =
                Base64.getDecoder().decode(header(response, "Signature").split(":", -1)[1]);
        assertThat(JdkVerifier.verifies(key, base.toString().getBytes(ISO_8859_1), signature))
                .as(base.toString())
                .isTrue();
        return response;
    }

    CompletableFuture<HttpResponse<byte[]>> sendAsync(String method, String target, byte[] body, String... headers) {
        HttpRequest.Builder request =
                HttpRequest.newBuilder(server.url(target)).method(method, HttpRequest.BodyPublishers.ofByteArray(body));
        if (headers.length > 0) {
            request.headers(headers);
        }
        return CLIENT.sendAsync(request.build(), HttpResponse.BodyHandlers.ofByteArray());
    }

    private static String value(String component, HttpResponse<?> response, URI uri) {
        String name = component.split("\"", -1)[1];
        return switch (name) {
            case "@status" -> String.valueOf(response.statusCode());
            case "@method" -> response.request().method();
            case "@authority" -> uri.getRawAuthority();
            case "@path" -> uri.getRawPath();
            case "@query" -> "?" + Objects.requireNonNullElse(uri.getRawQuery(), "");
            default ->
                String.join(
                        ", ",
                        (component.endsWith(";req") ? response.request().headers() : response.headers())
                                .allValues(name));
        };
    }
}
