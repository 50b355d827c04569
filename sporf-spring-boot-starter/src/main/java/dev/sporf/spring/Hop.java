package dev.sporf.spring;

import dev.sporf.internal.protocol.http.Binding;
import dev.sporf.internal.protocol.http.Protocol;
import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.verifier.Verifier;
import dev.sporf.verifier.internal.fetch.Outgoing;
import dev.sporf.verifier.internal.message.Target;
import java.net.URI;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpMethod;
import org.springframework.http.MediaType;

/** One request of a call: the caller's own, or one that a redirect asks for. */
@SuppressWarnings("ArrayRecordComponent") // Spring's clients take the body as an array, and it may be large.
record Hop(HttpMethod method, URI uri, HttpHeaders headers, byte[] body) {
    /**
     * This request with a nonce and digests of its own, and nothing left for an HTTP client to fill in that is signed.
     * This one is not changed, so that a retry starts afresh.
     */
    Hop verifiable(Verifier verifier) {
        HttpHeaders wire = new HttpHeaders();
        headers.forEach((name, values) -> {
            // A gateway may pass on the binding of the request that it got.
            if (!name.equalsIgnoreCase(Binding.FIELD) && !name.equalsIgnoreCase(Binding.SALT)) {
                values.forEach(value -> wire.add(name, value));
            }
        });
        verifier.leaseFields(uri).forEach(wire::set);
        wire.set(HttpHeaders.ACCEPT_ENCODING, "gzip");
        if (body.length > 0) {
            wire.setContentLength(body.length);
            if (wire.getFirst(HttpHeaders.CONTENT_TYPE) == null) {
                wire.set(HttpHeaders.CONTENT_TYPE, MediaType.APPLICATION_OCTET_STREAM_VALUE);
            }
        }
        verifier.freshFields(method.name(), toMap(wire), body).forEach(wire::set);
        return new Hop(method, uri, wire, body);
    }

    /** The request that an answer to this one asks for, by the rules of Sporf's own client. */
    Optional<Hop> redirect(int status, @Nullable String location) {
        if (location == null) {
            return Optional.empty();
        }
        java.net.http.HttpHeaders fields = java.net.http.HttpHeaders.of(
                toMap(headers),
                (name, value) -> !name.equalsIgnoreCase(HttpHeaders.CONTENT_LENGTH)
                        && !name.equalsIgnoreCase(Protocol.CONTENT_DIGEST));
        return new Outgoing(method.name(), Target.of(uri), fields, Bytes.of(body), Optional.empty())
                .redirect(status, location)
                .map(Hop::of);
    }

    private static Hop of(Outgoing next) {
        HttpHeaders headers = new HttpHeaders();
        next.headers().map().forEach((name, values) -> values.forEach(value -> headers.add(name, value)));
        return new Hop(
                HttpMethod.valueOf(next.method()),
                next.target().toUri(),
                headers,
                next.body().toArray());
    }

    // HttpHeaders is a Map in Spring 6 and not in Spring 7.
    static Map<String, List<String>> toMap(HttpHeaders headers) {
        Map<String, List<String>> fields = new LinkedHashMap<>();
        headers.forEach((name, values) -> fields.put(name.toLowerCase(Locale.ROOT), List.copyOf(values)));
        return fields;
    }
}
