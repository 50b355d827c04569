package dev.sporf.spring;

import dev.sporf.verifier.VerifiedResponse;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.HttpStatusCode;
import org.springframework.http.client.ClientHttpResponse;

/** A verified response, as Spring's clients read one. */
final class ReleasedResponse implements ClientHttpResponse {
    private final HttpStatusCode status;
    private final HttpHeaders headers = new HttpHeaders();
    private final byte[] body;

    /** Shows the covered fields, and of the others only those that the caller has asked for. */
    ReleasedResponse(VerifiedResponse verified, Map<String, List<String>> unverified) {
        status = HttpStatusCode.valueOf(verified.status());
        body = verified.body();
        unverified.forEach((name, values) -> values.forEach(value -> headers.add(name, value)));
        verified.fields().forEach(headers::set);
        if (body.length > 0) {
            headers.setContentLength(body.length);
        }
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
