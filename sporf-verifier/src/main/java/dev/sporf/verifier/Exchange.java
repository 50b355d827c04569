package dev.sporf.verifier;

import dev.sporf.internal.protocol.http.Nonces;
import dev.sporf.internal.protocol.http.Protocol;
import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.internal.protocol.wire.Sha256;
import dev.sporf.verifier.internal.fetch.BodyLimit;
import dev.sporf.verifier.internal.fetch.ContentCoding;
import dev.sporf.verifier.internal.fetch.FetchException;
import dev.sporf.verifier.internal.fetch.Fetched;
import dev.sporf.verifier.internal.fetch.Outgoing;
import dev.sporf.verifier.internal.message.Fields;
import dev.sporf.verifier.internal.message.Request;
import dev.sporf.verifier.internal.message.Response;
import dev.sporf.verifier.internal.message.Target;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpRequest;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** A request as it was sent and its response as it was received, for {@link Verifier#verify(Exchange)}. Immutable. */
public final class Exchange {
    private final Request request;
    private final Set<String> setByCaller;
    private final Response response;
    private final Optional<String> subject;
    private final Optional<Instant> arrival;

    Exchange(Request request, Response response, Optional<String> subject, Optional<Instant> arrival) {
        this(request, request.fields().byName().keySet(), response, subject, arrival);
    }

    private Exchange(
            Request request,
            Set<String> setByCaller,
            Response response,
            Optional<String> subject,
            Optional<Instant> arrival) {
        this.request = request;
        this.setByCaller = setByCaller;
        this.response = response;
        this.subject = subject;
        this.arrival = arrival;
    }

    /** What our own client sent and received. */
    static Exchange of(Outgoing outgoing, HttpRequest wire, Fetched answer, Optional<String> subject) {
        Request sent = new Request(
                outgoing.method(), outgoing.target(), Fields.of(wire.headers().map()));
        Response received =
                new Response(answer.status(), Fields.of(answer.headers().map()), answer.body());
        return new Exchange(sent, outgoing.fieldNames(), received, subject, Optional.of(answer.arrival()));
    }

    /**
     * The fields to set on a request before it is sent: a new {@code Sporf-Nonce}, and {@code Content-Digest} if it has
     * a body. They tie the response to this one request, so each request needs its own. For a request that has other fields
     * than the type of its body, use {@link Verifier#freshFields}, which binds those too.
     */
    public static Map<String, String> freshFields(byte[] requestBody) {
        String nonce = Nonces.next();
        return requestBody.length == 0
                ? Map.of(Protocol.NONCE, nonce)
                : Map.of(Protocol.NONCE, nonce, Protocol.CONTENT_DIGEST, Protocol.digestField(Sha256.of(requestBody)));
    }

    /**
     * Starts with the request.
     *
     * @param uri with the path and query exactly as they went on the wire
     * @throws IllegalArgumentException if that is not an absolute http or https URL
     */
    public static Builder request(String method, URI uri, Map<String, ? extends List<String>> fields) {
        try {
            return new Builder(new Request(method, Target.of(uri), Fields.of(fields)));
        } catch (MalformedException e) {
            throw new IllegalArgumentException("The request's URL cannot be verified: " + e.getMessage(), e);
        }
    }

    Request sent() {
        return request;
    }

    /** The lower-case names of the request's fields, without those that our own client added. */
    Set<String> setByCaller() {
        return setByCaller;
    }

    Response received() {
        return response;
    }

    Optional<String> subject() {
        return subject;
    }

    Optional<Instant> arrival() {
        return arrival;
    }

    /** An exchange that still lacks its response. */
    public static final class Builder {
        private final Request request;
        private Optional<String> subject = Optional.empty();
        private Optional<Instant> arrival = Optional.empty();

        private Builder(Request request) {
            this.request = request;
        }

        Request sent() {
            return request;
        }

        /** Requires that the server made the response for this principal. The name is not encoded. */
        public Builder expectSubject(String name) {
            subject = Optional.of(name);
            return this;
        }

        /** When the response's headers came. By default, that is when verification starts. */
        public Builder arrivedAt(Instant instant) {
            arrival = Optional.of(instant);
            return this;
        }

        /**
         * Ends with the response.
         *
         * @param fields with one character for each byte on the wire
         * @param body without content coding
         */
        public Exchange response(int status, Map<String, ? extends List<String>> fields, byte[] body) {
            return new Exchange(request, new Response(status, Fields.of(fields), Bytes.of(body)), subject, arrival);
        }

        /**
         * Ends with a response that is still to be read. Reads its body, and undoes gzip if {@code
         * Content-Encoding} names it. The stream is left open.
         *
         * @param maxBodySize in bytes, before and after gzip; 1 GiB at most
         * @throws VerificationException if the body is too large, or its content coding is broken or another one
         */
        public Exchange readResponse(
                int status, Map<String, ? extends List<String>> fields, InputStream body, int maxBodySize)
                throws IOException, VerificationException {
            Fields received = Fields.of(fields);
            List<String> coding = received.find("content-encoding").stream().toList();
            try {
                byte[] decoded = ContentCoding.read(coding, body, BodyLimit.check(maxBodySize));
                return new Exchange(request, new Response(status, received, Bytes.of(decoded)), subject, arrival);
            } catch (MalformedException e) {
                throw RejectedException.malformed(e);
            } catch (FetchException e) {
                throw new UnavailableException(e);
            }
        }
    }
}
