package dev.sporf.spring;

import static java.util.Objects.requireNonNull;

import dev.sporf.verifier.Policy;
import dev.sporf.verifier.PolicySource;
import dev.sporf.verifier.State;
import dev.sporf.verifier.VerifiedResponse;
import dev.sporf.verifier.Verifier;
import dev.sporf.verifier.internal.fetch.BodyLimit;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.time.Instant;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpMethod;
import org.springframework.http.HttpRequest;
import org.springframework.http.client.ClientHttpRequestExecution;
import org.springframework.http.client.ClientHttpRequestInterceptor;
import org.springframework.http.client.ClientHttpResponse;

/**
 * Makes a {@code RestClient} or {@code RestTemplate} accept only verified responses from another Sporf service. Any
 * other is an {@link UnverifiedResponseException}, and none of it is released. Of a response's fields, only those that
 * the signature covers are passed on. Safe for any number of threads.
 *
 * <pre>{@code
 * RestClient bank = RestClient.builder()
 *         .baseUrl("https://bank.example")
 *         .requestInterceptor(VerifyingInterceptor.of(Policy.read(Path.of("bank-policy.json"))))
 *         .build();
 * }</pre>
 *
 * <p>It answers a busy server's puzzles by sending the request again. Add it as the last interceptor, and use a request
 * factory that does not follow redirects. The clients of {@code sporf.clients.*} see to both.
 */
public final class VerifyingInterceptor implements ClientHttpRequestInterceptor {
    /** The request attribute that names the principal for whom this one response must be made, as a string. */
    public static final String EXPECTED_SUBJECT = "dev.sporf.expectedSubject";

    private final CallTerms terms;

    private VerifyingInterceptor(CallTerms terms) {
        this.terms = terms;
    }

    /** {@return an interceptor that waits for each response's seal} */
    public static VerifyingInterceptor of(Policy policy) {
        return builder(Verifier.of(policy)).build();
    }

    /** {@return the same for a policy of either kind, such as a published one} */
    public static VerifyingInterceptor of(PolicySource policy) {
        return builder(Verifier.of(policy)).build();
    }

    /**
     * Starts an interceptor with other settings.
     *
     * @param verifier holds the policy, fetches proofs with its own HTTP client and credentials, and solves puzzles
     */
    public static Builder builder(Verifier verifier) {
        return new Builder(verifier);
    }

    @Override
    public ClientHttpResponse intercept(HttpRequest original, byte[] body, ClientHttpRequestExecution execution)
            throws IOException {
        ClientCall call = new ClientCall(terms, original.getMethod(), original.getURI(), original.getAttributes());
        try {
            call.requirePolicy();
            call.open(original.getHeaders(), body);
            Optional<ReleasedResponse> released = Optional.empty();
            while (released.isEmpty()) {
                Hop hop = call.next();
                released = receive(call, execution.execute(new Sent(hop, original.getAttributes()), hop.body()));
            }
            return released.get();
        } catch (IOException | RuntimeException e) {
            call.abandon(e);
            throw e;
        }
    }

    CallTerms terms() {
        return terms;
    }

    private Optional<ReleasedResponse> receive(ClientCall call, ClientHttpResponse response) throws IOException {
        // The stream closes first: closing a response drains it, and a body that is too large may have no end.
        try (response;
                InputStream wire = response.getBody()) {
            Instant arrival = terms.verifier().clock().instant();
            return call.receive(response.getStatusCode().value(), response.getHeaders(), wire, arrival);
        }
    }

    private record Sent(Hop hop, Map<String, Object> attributes) implements HttpRequest {
        @Override
        public HttpMethod getMethod() {
            return hop.method();
        }

        @Override
        public URI getURI() {
            return hop.uri();
        }

        @Override
        public HttpHeaders getHeaders() {
            return hop.headers();
        }

        @Override
        public Map<String, Object> getAttributes() {
            return attributes;
        }
    }

    /** An interceptor's settings. */
    public static final class Builder {
        private final Verifier verifier;
        private final Set<String> passedUnverified = new HashSet<>();
        private State until = State.SEALED;
        private Optional<String> subject = Optional.empty();
        private int maxBodySize = BodyLimit.DEFAULT;
        private Consumer<VerifiedResponse> onVerified = response -> {};
        private Function<Map<String, Object>, Consumer<CheckedExchange>> onCall = attributes -> exchange -> {};
        private boolean followRedirects;
        private boolean reportOnly;

        private Builder(Verifier verifier) {
            this.verifier = requireNonNull(verifier);
        }

        /** How far a response is verified before it is released. By default it is sealed, which waits for a quote. */
        public Builder until(State state) {
            this.until = requireNonNull(state);
            return this;
        }

        /**
         * Requires that the server made each response for this principal. That is needed where the credentials
         * are not among a request's fields. {@link VerifyingInterceptor#EXPECTED_SUBJECT} overrides it for one request.
         */
        public Builder expectSubject(String name) {
            this.subject = Optional.of(name);
            return this;
        }

        /** The largest response body, before and after gzip, in bytes: 64 MiB by default, and 1 GiB at most. */
        public Builder maxBodySize(int bytes) {
            this.maxBodySize = BodyLimit.check(bytes);
            return this;
        }

        /**
         * Passes on these fields, such as {@code ETag} or {@code Retry-After}, although anyone on the way can forge
         * them.
         *
         * @throws IllegalArgumentException for a field that describes the body as it was on the wire
         */
        public Builder passUnverified(String... names) {
            for (String name : names) {
                String lowerCase = name.toLowerCase(Locale.ROOT);
                if (ReleasedResponse.OF_THE_WIRE.contains(lowerCase)) {
                    throw new IllegalArgumentException(name + " does not describe the body that is released");
                }
                passedUnverified.add(lowerCase);
            }
            return this;
        }

        /** Is shown each verified response just before its release, to keep its receipt or to await its seal later. */
        public Builder onVerified(Consumer<VerifiedResponse> listener) {
            this.onVerified = requireNonNull(listener);
            return this;
        }

        /**
         * Follows up to ten redirects, each only once it has passed. Another origin gets none of the caller's
         * credentials, and none leads from https to http. By default a redirect is returned.
         */
        public Builder followRedirects(boolean follow) {
            this.followRedirects = follow;
            return this;
        }

        /**
         * Releases every response with all its fields, <b>also one that fails</b>. It is for rolling out, and of use
         * only with {@link #onCall}. A body that cannot be decoded within {@link #maxBodySize} is still refused.
         */
        public Builder reportOnly(boolean releaseAll) {
            this.reportOnly = releaseAll;
            return this;
        }

        /**
         * Is given each call's attributes as it begins, on the caller's thread. What it returns is told how each of
         * the call's requests has ended, before the caller is.
         */
        public Builder onCall(Function<Map<String, Object>, Consumer<CheckedExchange>> listener) {
            this.onCall = requireNonNull(listener);
            return this;
        }

        /** {@return the interceptor} */
        public VerifyingInterceptor build() {
            return new VerifyingInterceptor(new CallTerms(
                    verifier,
                    until,
                    subject,
                    maxBodySize,
                    Set.copyOf(passedUnverified),
                    followRedirects,
                    reportOnly,
                    onVerified,
                    onCall));
        }
    }
}
