package dev.sporf.verifier;

import static java.util.Objects.requireNonNull;

import dev.sporf.verifier.Sender.Call;
import dev.sporf.verifier.Sender.Sent;
import dev.sporf.verifier.internal.fetch.BodyLimit;
import dev.sporf.verifier.internal.fetch.FetchException;
import dev.sporf.verifier.internal.fetch.Http;
import dev.sporf.verifier.internal.fetch.Outgoing;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.time.Clock;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/**
 * Sends requests over java.net.http, and returns only responses that have been verified. Safe for any number of
 * threads. Keep one, since it remembers the proofs that have passed.
 *
 * <pre>{@code
 * SporfClient client = SporfClient.of(Policy.read(Path.of("policy.json")));
 * byte[] body = client.send(HttpRequest.newBuilder(uri).build()).awaitSeal().body();
 * }</pre>
 */
public final class SporfClient {

    private final Verifier verifier;
    private final Sender sender;
    private final boolean followRedirects;

    private SporfClient(Builder settings) {
        HttpClient client = settings.httpClient.orElseGet(Http::newClient);
        this.verifier =
                settings.verifier.clock(settings.clock).httpClient(client).build(fieldsSetBy(client));
        this.sender = new Sender(verifier, verifier.http(client), settings.maxBodySize);
        this.followRedirects = settings.followRedirects;
    }

    /** What a client adds where we cannot see it. */
    private static Set<String> fieldsSetBy(HttpClient client) {
        Set<String> unseen = new HashSet<>();
        client.cookieHandler().ifPresent(any -> unseen.add("cookie"));
        client.authenticator().ifPresent(any -> unseen.add("authorization"));
        return unseen;
    }

    /** A client with the default settings. */
    public static SporfClient of(Policy policy) {
        return builder(policy).build();
    }

    /** The same for a policy of either kind, such as a {@link PublishedPolicy}. */
    public static SporfClient of(PolicySource policy) {
        return builder(policy).build();
    }

    /** Starts a client with other settings. */
    public static Builder builder(Policy policy) {
        return new Builder(policy);
    }

    /** The same for a policy of either kind. */
    public static Builder builder(PolicySource policy) {
        return new Builder(policy);
    }

    /**
     * Sends a request with a new nonce and digests of its body and fields, and verifies the response. The request's
     * time-out, 30 seconds by default, covers the response's body too.
     *
     * @return the provisional response, or a static file, which is sealed at once
     * @throws IllegalArgumentException if the request sets {@code Host}, or has a field that is not ASCII
     */
    public VerifiedResponse send(HttpRequest request) throws VerificationException {
        return send(request, Optional.empty());
    }

    /**
     * As {@link #send(HttpRequest)}, and requires that the server made the response for this principal. That is
     * needed where the credentials are not among the request's fields, as with a cookie handler or a login form.
     */
    public VerifiedResponse send(HttpRequest request, String expectedSubject) throws VerificationException {
        return send(request, Optional.of(expectedSubject));
    }

    /**
     * Gets a page and its objects, and verifies them all. A server's static files share one request for their proof.
     * A redirect is returned, and not followed.
     *
     * @return the responses, in the same order
     * @throws IllegalArgumentException if a request is not a GET, or as {@link #send(HttpRequest)}
     */
    public List<VerifiedResponse> sendAll(List<HttpRequest> requests) throws VerificationException {
        if (!requests.stream().allMatch(request -> request.method().equals("GET"))) {
            throw new IllegalArgumentException("sendAll takes GET requests only");
        }
        return Verifier.attempt(() -> {
            List<Call> calls = new ArrayList<>();
            for (HttpRequest request : requests) {
                calls.add(sender.call(request, Optional.empty()));
            }
            return exchange(calls);
        });
    }

    /**
     * Sends a request for server-sent events, and verifies the head of the stream. The request's time-out covers only
     * that head. Redirects are not followed.
     *
     * @throws UnavailableException also if the answer has another status than 200
     * @throws IllegalArgumentException as {@link #send(HttpRequest)}
     */
    public VerifiedStream subscribe(HttpRequest request) throws VerificationException {
        return subscribe(request, Optional.empty());
    }

    /** As {@link #subscribe(HttpRequest)}, and requires that the server made the stream for this principal. */
    public VerifiedStream subscribe(HttpRequest request, String expectedSubject) throws VerificationException {
        return subscribe(request, Optional.of(expectedSubject));
    }

    /** This client, for passing responses on to another, with their cookies and security fields verified too. */
    public Relay relay() {
        return new Relay(verifier, sender);
    }

    private VerifiedStream subscribe(HttpRequest request, Optional<String> subject) throws VerificationException {
        return Verifier.attempt(() -> new StreamRequest(verifier, sender, sender.call(request, subject)).open());
    }

    private VerifiedResponse send(HttpRequest request, Optional<String> subject) throws VerificationException {
        return Verifier.attempt(() -> follow(sender.call(request, subject)));
    }

    private VerifiedResponse follow(Call first) throws VerificationException, FetchException {
        Call call = first;
        VerifiedResponse response = exchange(List.of(call)).get(0);
        for (int redirects = 0; followRedirects; redirects++) {
            Optional<Outgoing> next = call.outgoing()
                    .redirect(response.status(), response.fields().get("location"));
            if (next.isEmpty()) {
                break;
            }
            if (redirects == Outgoing.MAX_REDIRECTS) {
                throw new FetchException("the server redirected more than " + Outgoing.MAX_REDIRECTS + " times");
            }
            call = new Call(next.get(), call.subject(), call.timeout());
            response = exchange(List.of(call)).get(0).reachedThrough(response);
        }
        return response;
    }

    private List<VerifiedResponse> exchange(List<Call> calls) throws VerificationException, FetchException {
        List<Sent> sent = new ArrayList<>();
        for (Call call : calls) {
            if (!sent.isEmpty()) {
                verifier.exchanges().lookAhead(sent.get(sent.size() - 1).exchange());
            }
            sent.add(sender.send(call, verifier.leaseFields(call.outgoing().target())));
        }
        try {
            return verify(sent);
        } catch (RejectedException e) {
            return verify(Sender.retryStatic(sent, e, (index, fields) -> sender.send(calls.get(index), fields)));
        }
    }

    private List<VerifiedResponse> verify(List<Sent> sent) throws VerificationException {
        return verifier.verifyAll(sent.stream().map(Sent::exchange).toList());
    }

    /** A client's settings. */
    public static final class Builder {
        private final Verifier.Builder verifier;
        private Optional<HttpClient> httpClient = Optional.empty();
        private Clock clock = Clock.systemUTC();
        private boolean followRedirects;
        private int maxBodySize = BodyLimit.DEFAULT;

        private Builder(PolicySource policy) {
            this.verifier = Verifier.builder(policy);
        }

        /**
         * Sends requests with this client. Proofs are fetched without its cookies.
         *
         * @throws IllegalArgumentException if it follows redirects, which would hide hops from verification
         */
        public Builder httpClient(HttpClient client) {
            if (client.followRedirects() != HttpClient.Redirect.NEVER) {
                throw new IllegalArgumentException("The HttpClient must not follow redirects, since each hop has to be"
                        + " verified. Use followRedirects(true) on this builder instead");
            }
            this.httpClient = Optional.of(client);
            return this;
        }

        /** The clock that says how old a response or proof is. Time-outs do not depend on it. */
        public Builder clock(Clock clock) {
            this.clock = requireNonNull(clock);
            return this;
        }

        /**
         * Whether to follow up to 10 redirects, verifying each. By default a redirect is returned, as is always one from
         * https to http. Another origin gets none of the request's fields that could be a credential.
         */
        public Builder followRedirects(boolean follow) {
            this.followRedirects = follow;
            return this;
        }

        /**
         * The largest body of a request or a response, and the most of a stream that may wait unread, in bytes: 64 MiB
         * by default, and 1 GiB at most.
         */
        public Builder maxBodySize(int bytes) {
            this.maxBodySize = BodyLimit.check(bytes);
            return this;
        }

        /** As {@link Verifier.Builder#exemptFields}. */
        public Builder exemptFields(String... names) {
            verifier.exemptFields(names);
            return this;
        }

        /** As {@link Verifier.Builder#anySubject}. */
        public Builder anySubject(boolean accept) {
            verifier.anySubject(accept);
            return this;
        }

        /** As {@link Verifier.Builder#release}. */
        public Builder release(String name) {
            verifier.release(name);
            return this;
        }

        /** As {@link Verifier.Builder#minRelease}. */
        public Builder minRelease(String name) {
            verifier.minRelease(name);
            return this;
        }

        /** As {@link Verifier.Builder#proofCredentials}. A request's own fields never go with its proofs. */
        public Builder proofCredentials(URI server, Supplier<Map<String, String>> fields) {
            verifier.proofCredentials(server, fields);
            return this;
        }

        /** As {@link Verifier.Builder#leaseSize}. */
        public Builder leaseSize(int keys) {
            verifier.leaseSize(keys);
            return this;
        }

        /** As {@link Verifier.Builder#maxPuzzleBits}. A request's time-out covers its puzzles. */
        public Builder maxPuzzleBits(int bits) {
            verifier.maxPuzzleBits(bits);
            return this;
        }

        /** As {@link Verifier.Builder#clientKey}. */
        public Builder clientKey(URI server, ClientKey key) {
            verifier.clientKey(server, key);
            return this;
        }

        /** Makes the client. */
        public SporfClient build() {
            return new SporfClient(this);
        }
    }
}
