package dev.sporf.spring;

import dev.sporf.internal.protocol.http.Binding;
import dev.sporf.verifier.Verifier;
import java.net.URI;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpRequest;
import org.springframework.http.MediaType;
import org.springframework.http.client.support.HttpRequestWrapper;

/**
 * A request with a nonce and digests of its own, and nothing left for a request factory to fill in that is signed. The
 * original is not changed, so that a retry starts afresh.
 */
final class VerifiableRequest extends HttpRequestWrapper {
    private final HttpHeaders headers = new HttpHeaders();
    private final URI uri;

    VerifiableRequest(HttpRequest original, byte[] body, Verifier verifier) {
        super(original);
        // Request factories differ in how they send what is not ASCII.
        uri = URI.create(original.getURI().toASCIIString());
        original.getHeaders().forEach((name, values) -> {
            // A gateway may pass on the binding of the request that it got.
            if (!name.equalsIgnoreCase(Binding.FIELD) && !name.equalsIgnoreCase(Binding.SALT)) {
                values.forEach(value -> headers.add(name, value));
            }
        });
        verifier.leaseFields(uri).forEach(headers::set);
        headers.set(HttpHeaders.ACCEPT_ENCODING, "gzip");
        if (body.length > 0 && headers.getFirst(HttpHeaders.CONTENT_TYPE) == null) {
            headers.set(HttpHeaders.CONTENT_TYPE, MediaType.APPLICATION_OCTET_STREAM_VALUE);
        }
        verifier.freshFields(original.getMethod().name(), VerifyingInterceptor.toMap(headers), body)
                .forEach(headers::set);
    }

    @Override
    public URI getURI() {
        return uri;
    }

    @Override
    public HttpHeaders getHeaders() {
        return headers;
    }
}
