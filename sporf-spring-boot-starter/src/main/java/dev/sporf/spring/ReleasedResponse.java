package dev.sporf.spring;

import dev.sporf.verifier.VerifiedResponse;
import dev.sporf.verifier.internal.fetch.ContentCoding;
import dev.sporf.verifier.internal.fetch.FetchException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.HttpStatusCode;
import org.springframework.http.client.ClientHttpResponse;

/** A response that has been let through, as Spring's clients read one. */
final class ReleasedResponse implements ClientHttpResponse {
    /** These describe the body as it was sent. */
    static final Set<String> OF_THE_WIRE = Set.of("content-encoding", "content-length", "transfer-encoding");

    private final HttpStatusCode status;
    private final HttpHeaders headers = new HttpHeaders();
    private final byte[] body;

    private ReleasedResponse(
            int status,
            Map<String, String> covered,
            Map<String, List<String>> received,
            Predicate<String> shown,
            byte[] body) {
        this.status = HttpStatusCode.valueOf(status);
        this.body = body;
        received.forEach((name, values) -> {
            if (shown.test(name) && !OF_THE_WIRE.contains(name)) {
                values.forEach(value -> headers.add(name, value));
            }
        });
        covered.forEach(headers::set);
        if (body.length > 0) {
            headers.setContentLength(body.length);
        }
    }

    /** Shows the covered fields, and of the others only those that the caller has asked for. */
    static ReleasedResponse of(VerifiedResponse verified, Map<String, List<String>> received, Predicate<String> shown) {
        return new ReleasedResponse(verified.status(), verified.fields(), received, shown, verified.body());
    }

    /** For report-only mode. */
    static ReleasedResponse unverified(int status, Map<String, List<String>> received, InputStream wire, int limit)
            throws IOException {
        try {
            byte[] body = ContentCoding.read(received.getOrDefault("content-encoding", List.of()), wire, limit);
            return new ReleasedResponse(status, Map.of(), received, name -> true, body);
        } catch (FetchException e) {
            throw new IOException(e.getMessage(), e);
        }
    }

    byte[] bytes() {
        return body;
    }

    @Override
    public HttpStatusCode getStatusCode() {
        return status;
    }

    /** The standard phrase, since the one that was sent is not signed. */
    @Override
    public String getStatusText() {
        return status instanceof HttpStatus known ? known.getReasonPhrase() : "";
    }

    @Override
    public HttpHeaders getHeaders() {
        return headers;
    }

    @Override
    public InputStream getBody() {
        return new ByteArrayInputStream(body);
    }

    @Override
    public void close() {}
}
