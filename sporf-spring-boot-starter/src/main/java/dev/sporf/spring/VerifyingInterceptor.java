package dev.sporf.spring;

import static java.util.Objects.requireNonNull;

import dev.sporf.verifier.Exchange;
import dev.sporf.verifier.Policy;
import dev.sporf.verifier.PolicySource;
import dev.sporf.verifier.PuzzleRounds;
import dev.sporf.verifier.Reason;
import dev.sporf.verifier.State;
import dev.sporf.verifier.VerificationException;
import dev.sporf.verifier.VerifiedResponse;
import dev.sporf.verifier.Verifier;
import dev.sporf.verifier.internal.fetch.BodyLimit;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.springframework.http.HttpHeaders;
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
 * factory that does not follow redirects.
 */
public final class VerifyingInterceptor implements ClientHttpRequestInterceptor {
    /** The request attribute that names the principal for whom this one response must be made, as a string. */
    public static final String EXPECTED_SUBJECT = "dev.sporf.expectedSubject";

    /** What the answer to another request fails as. A request factory does not say that it has followed a redirect. */
    private static final Set<Reason> AFTER_A_REDIRECT =
            EnumSet.of(Reason.UNSIGNED, Reason.NOT_COVERED, Reason.BAD_SIGNATURE);

    private static final String REDIRECT_ADVICE = " (This also happens when the request factory has followed a"
            + " redirect, since the answer is then to another request. Use one that does not follow redirects.)";

    private record Received(int status, Map<String, List<String>> fields, Exchange exchange) {}

    private final Verifier verifier;
    private final State until;
    private final Optional<String> subject;
    private final int maxBodySize;
    private final Set<String> passedUnverified;
    private final Consumer<VerifiedResponse> onVerified;

    private VerifyingInterceptor(Builder settings) {
        this.verifier = settings.verifier;
        this.until = settings.until;
        this.subject = settings.subject;
        this.maxBodySize = settings.maxBodySize;
        this.passedUnverified = Set.copyOf(settings.passedUnverified);
        this.onVerified = settings.onVerified;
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
        HttpRequest request = new VerifiableRequest(original, body, verifier);
        Exchange.Builder sent =
                Exchange.request(request.getMethod().name(), request.getURI(), toMap(request.getHeaders()));
        expectedSubject(request).ifPresent(sent::expectSubject);
        PuzzleRounds puzzles = verifier.puzzleRounds(sent);
        try {
            while (true) {
                Received received = receive(execution.execute(request, body), sent);
                Map<String, String> solution = puzzles.next(received.status(), received.fields());
                if (solution.isEmpty()) {
                    return release(verifier.verify(received.exchange()), received.fields());
                }
                solution.forEach(request.getHeaders()::set);
            }
        } catch (VerificationException e) {
            throw new UnverifiedResponseException(describe(request, e), e);
        }
    }

    private Received receive(ClientHttpResponse response, Exchange.Builder sent)
            throws IOException, VerificationException {
        // The stream closes first: closing a response drains it, and a body that is too large may have no end.
        try (response;
                InputStream wire = response.getBody()) {
            sent.arrivedAt(verifier.clock().instant());
            int status = response.getStatusCode().value();
            Map<String, List<String>> fields = toMap(response.getHeaders());
            return new Received(status, fields, sent.readResponse(status, fields, wire, maxBodySize));
        }
    }

    private ClientHttpResponse release(VerifiedResponse provisional, Map<String, List<String>> received)
            throws VerificationException {
        VerifiedResponse verified = until == State.SEALED ? provisional.awaitSeal() : provisional;
        onVerified.accept(verified);
        Map<String, List<String>> unverified = new LinkedHashMap<>(received);
        unverified.keySet().retainAll(passedUnverified);
        return new ReleasedResponse(verified, unverified);
    }

    private Optional<String> expectedSubject(HttpRequest request) {
        Object named = request.getAttributes().get(EXPECTED_SUBJECT);
        if (named == null) {
            return subject;
        }
        if (named instanceof String name) {
            return Optional.of(name);
        }
        throw new IllegalArgumentException(
                "The attribute EXPECTED_SUBJECT must be a String, not a " + named.getClass());
    }

    /** Without the query and the user info, which may be secret. */
    private static String describe(HttpRequest request, VerificationException failure) {
        URI uri = request.getURI();
        String where = String.valueOf(uri.getRawAuthority()).replaceFirst(".*@", "") + uri.getRawPath();
        boolean maybeRedirected =
                failure.verdict().reason().filter(AFTER_A_REDIRECT::contains).isPresent();
        return "The answer to " + request.getMethod() + " " + uri.getScheme() + "://" + where + " is "
                + failure.verdict() + (maybeRedirected ? REDIRECT_ADVICE : "");
    }

    // HttpHeaders is a Map in Spring 6 and not in Spring 7.
    static Map<String, List<String>> toMap(HttpHeaders headers) {
        Map<String, List<String>> fields = new LinkedHashMap<>();
        headers.forEach((name, values) -> fields.put(name.toLowerCase(Locale.ROOT), List.copyOf(values)));
        return fields;
    }

    /** An interceptor's settings. */
    public static final class Builder {
        private static final Set<String> OF_THE_WIRE =
                Set.of("content-encoding", "content-length", "transfer-encoding");

        private final Verifier verifier;
        private final Set<String> passedUnverified = new HashSet<>();
        private State until = State.SEALED;
        private Optional<String> subject = Optional.empty();
        private int maxBodySize = BodyLimit.DEFAULT;
        private Consumer<VerifiedResponse> onVerified = response -> {};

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
                if (OF_THE_WIRE.contains(lowerCase)) {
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

        /** {@return the interceptor} */
        public VerifyingInterceptor build() {
            return new VerifyingInterceptor(this);
        }
    }
}
