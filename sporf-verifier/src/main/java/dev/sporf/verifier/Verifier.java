package dev.sporf.verifier;

import static java.util.Objects.requireNonNull;

import dev.sporf.internal.protocol.http.Protocol;
import dev.sporf.internal.protocol.proof.Lease;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.verifier.internal.fetch.FetchException;
import dev.sporf.verifier.internal.fetch.Http;
import dev.sporf.verifier.internal.fetch.ProofCredentials;
import dev.sporf.verifier.internal.fetch.PuzzleSolver;
import dev.sporf.verifier.internal.fetch.Rounds;
import dev.sporf.verifier.internal.message.Target;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpHeaders;
import java.time.Clock;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/**
 * Verifies exchanges against a policy, by the numbered steps of the protocol. Safe for any number of threads. Keep
 * one: it remembers the keys, epochs and logs that have passed, so that most responses cost one signature check.
 */
public final class Verifier {
    private final PolicyInForce policies;
    private final ReleaseDemand demand;
    private final Clock clock;
    private final Binder binder;
    private final ExchangeCheck exchanges;
    private final Prefetcher prefetcher;
    private final PuzzleSolver puzzles;

    private Verifier(Builder settings, Set<String> exempted) {
        Supplier<HttpClient> client = settings.client;
        this.policies = new PolicyInForce(settings.policy);
        this.demand = settings.demand;
        this.clock = settings.clock;
        this.binder = new Binder(exempted, settings.anySubject);
        this.puzzles = settings.puzzles;
        ServerProofs proofs = new ServerProofs(policies, demand, () -> http(client.get()), settings.credentials);
        this.prefetcher = new Prefetcher(proofs, clock, settings.leaseSize);
        this.exchanges = new ExchangeCheck(policies, proofs, prefetcher, binder, clock);
    }

    /** A verifier with the system's clock, which makes its own HTTP client when it first needs a proof. */
    public static Verifier of(Policy policy) {
        return builder(policy).build();
    }

    /** The same for a policy of either kind, such as a {@link PublishedPolicy}. */
    public static Verifier of(PolicySource policy) {
        return builder(policy).build();
    }

    /** Starts a verifier that has another clock or HTTP client. */
    public static Builder builder(Policy policy) {
        return new Builder(policy);
    }

    /** The same for a policy of either kind. */
    public static Builder builder(PolicySource policy) {
        return new Builder(policy);
    }

    /**
     * Verifies a receipt off-line, as of the time at which its response was signed. It must stand by itself: nothing
     * that this verifier remembers counts. A seal that it holds is always checked.
     *
     * <p>With a {@link PublishedPolicy}, the receipt's own policy judges it. That must be those publishers', and what
     * their newest policy revokes is revoked. The newest is fetched if it is due, and done without if it cannot be had.
     *
     * @return the sealed response
     * @throws UnavailableException if the receipt has no seal, and so is no evidence
     */
    public VerifiedResponse verify(Receipt receipt) throws VerificationException {
        return verify(receipt, State.SEALED);
    }

    /**
     * As {@link #verify(Receipt)}. With {@link State#PROVISIONAL} a receipt needs no seal, and its signer may then have
     * chosen its time.
     */
    public VerifiedResponse verify(Receipt receipt, State until) throws VerificationException {
        VerifiedResponse response = attempt(
                () -> new ReceiptCheck(receipt, ReceiptPolicy.of(receipt, policies.source()), demand, clock).verify());
        return requireNonNull(until) == State.SEALED ? response.awaitSeal() : response;
    }

    /**
     * Verifies an exchange that has just taken place. Proofs are fetched from the request's origin.
     *
     * @return the provisional response, or a static file, which is sealed at once
     */
    public VerifiedResponse verify(Exchange exchange) throws VerificationException {
        return exchanges.verify(exchange);
    }

    /**
     * Verifies a page with its objects, or any other exchanges, and fails if one does. A server's static files share
     * one request for their proof.
     *
     * @return the responses, in the same order
     */
    public List<VerifiedResponse> verifyAll(List<Exchange> exchanges) throws VerificationException {
        return this.exchanges.verifyAll(exchanges);
    }

    /**
     * The fields to set on a request just before it is sent: those of {@link Exchange#freshFields}, and the binding of
     * the ones that it already has. Each request needs its own.
     *
     * @throws IllegalArgumentException if there are more than 128 fields to bind
     */
    public Map<String, String> freshFields(String method, Map<String, ? extends List<String>> fields, byte[] body) {
        Map<String, String> fresh = new HashMap<>(Exchange.freshFields(body));
        Map<String, List<String>> wire = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        fields.forEach((name, lines) ->
                wire.computeIfAbsent(name, any -> new ArrayList<>()).addAll(lines));
        fresh.forEach((name, value) -> wire.put(name, List.of(value)));
        fresh.putAll(binder.bind(method, fields.keySet(), HttpHeaders.of(wire, (name, value) -> true)));
        return Map.copyOf(fresh);
    }

    /**
     * The fields to set on one request so that its response needs no key proof. That is {@code Sporf-Lease} if this
     * verifier has lately seen the server use one of the paper's schemes, and nothing otherwise. When a lease is spent,
     * this call fetches the next, which takes two seconds at most and never fails.
     *
     * @param uri where the request will go
     */
    public Map<String, String> leaseFields(URI uri) {
        try {
            return leaseFields(Target.of(uri));
        } catch (MalformedException e) {
            return Map.of();
        }
    }

    Map<String, String> leaseFields(Target request) {
        return prefetcher
                .leaseFor(request)
                .map(token -> Map.of(Protocol.LEASE, token))
                .orElse(Map.of());
    }

    /**
     * Starts to answer the puzzles that a server under pressure may set for one request.
     *
     * @param request as it is first sent, with the fields of {@link #freshFields}
     */
    public PuzzleRounds puzzleRounds(Exchange.Builder request) {
        return new PuzzleRounds(new Rounds(puzzles, request.sent()));
    }

    Http http(HttpClient client) {
        return new Http(client, clock, puzzles);
    }

    /**
     * The policy in force, to learn before a request is sent whether any answer could pass. It may wait for a fetch.
     *
     * @throws UnavailableException if none could be had, or the newest has expired
     */
    public Policy policyInForce() throws UnavailableException {
        return policies.source().current();
    }

    /** The clock that says how old a response is, for {@link Exchange.Builder#arrivedAt}. */
    public Clock clock() {
        return clock;
    }

    PolicyInForce policies() {
        return policies;
    }

    ExchangeCheck exchanges() {
        return exchanges;
    }

    Binder binder() {
        return binder;
    }

    interface Attempt<T> {
        T run() throws VerificationException, FetchException;
    }

    static <T> T attempt(Attempt<T> attempt) throws VerificationException {
        try {
            return attempt.run();
        } catch (MalformedException e) {
            throw RejectedException.malformed(e);
        } catch (FetchException e) {
            throw new UnavailableException(e);
        }
    }

    /** A verifier's settings. */
    public static final class Builder {
        private static final Pattern FIELD_NAME = Pattern.compile("[\\w!#$%&'+.^`|~-]+");

        private final PolicySource policy;
        private Clock clock = Clock.systemUTC();
        private Supplier<HttpClient> client = Http::newClient;
        private ProofCredentials credentials = ProofCredentials.NONE;
        private final Set<String> exempted = new HashSet<>();
        private boolean anySubject;
        private ReleaseDemand demand = ReleaseDemand.NONE;
        private int leaseSize = 25;
        private PuzzleSolver puzzles = PuzzleSolver.DEFAULT;

        private Builder(PolicySource policy) {
            this.policy = policy;
        }

        /** The clock that says how old a response or proof is. Time-outs do not depend on it. */
        public Builder clock(Clock clock) {
            this.clock = requireNonNull(clock);
            return this;
        }

        /** Fetches proofs with this client's TLS and proxy settings, but without its cookies and redirects. */
        public Builder httpClient(HttpClient httpClient) {
            requireNonNull(httpClient);
            this.client = () -> Http.plain(httpClient);
            return this;
        }

        /**
         * Lets these fields of a request be added, changed or dropped on the way, as your own proxy or HTTP client may.
         * Where one is a credential, a response for a user passes only if you name that user.
         *
         * @throws IllegalArgumentException if one is not the name of a field
         */
        public Builder exemptFields(String... names) {
            for (String name : names) {
                if (!FIELD_NAME.matcher(name).matches()) {
                    throw new IllegalArgumentException(
                            "expected the whole name of one field, without a colon or value");
                }
                exempted.add(name.toLowerCase(Locale.ROOT));
            }
            return this;
        }

        /**
         * Whether a response may be for any user, where you name none. By default, one for a user must rest on
         * credentials among the request's own fields.
         */
        public Builder anySubject(boolean accept) {
            this.anySubject = accept;
            return this;
        }

        /**
         * Rejects whatever is not from the release of this name, as {@link Reason#WRONG_RELEASE}.
         *
         * @throws IllegalArgumentException if the name is blank
         */
        public Builder release(String name) {
            this.demand = new ReleaseDemand(Optional.of(name), demand.least());
            return this;
        }

        /**
         * Rejects whatever is not from this release or a later one. Names are compared as versions: {@code 1.10} is after
         * {@code 1.9}, and {@code 1.5-rc1} before {@code 1.5}. One that cannot be compared with this is rejected too.
         *
         * @throws IllegalArgumentException if the name is blank
         */
        public Builder minRelease(String name) {
            this.demand = new ReleaseDemand(demand.exact(), Optional.of(name));
            return this;
        }

        /**
         * Sends these header fields with the requests for one server's proofs, which needs them if it has {@code
         * sporf.proofs.access=application}. No other origin gets them. Call it once for each such server.
         *
         * @param server any URL of that origin
         * @param fields is asked for each request, so that a token can be renewed, and on any thread
         * @throws IllegalArgumentException if {@code server} is not an absolute http or https URL
         */
        public Builder proofCredentials(URI server, Supplier<Map<String, String>> fields) {
            this.credentials = credentials.with(server, requireNonNull(fields));
            return this;
        }

        /**
         * How many keys to lease at a time from a server with one of the paper's schemes: 25 by default, 0 for none.
         *
         * @throws IllegalArgumentException if it is not from 0 to 256
         */
        public Builder leaseSize(int keys) {
            if (keys < 0 || keys > Lease.MAX_KEYS) {
                throw new IllegalArgumentException("A lease has 0 to " + Lease.MAX_KEYS + " keys, not " + keys);
            }
            this.leaseSize = keys;
            return this;
        }

        /**
         * The hardest puzzle to solve for a server under pressure: 24 bits by default. Each bit doubles the work. A
         * harder one is an {@link UnavailableException}.
         *
         * @throws IllegalArgumentException if it is not from 0 to 32
         */
        public Builder maxPuzzleBits(int bits) {
            this.puzzles = puzzles.upTo(bits);
            return this;
        }

        /**
         * Answers one server's puzzles as a client that it knows. No other origin sees the key. Call it once for each
         * such server.
         *
         * @param server any URL of that origin
         * @throws IllegalArgumentException if {@code server} is not an absolute http or https URL
         */
        public Builder clientKey(URI server, ClientKey key) {
            this.puzzles = puzzles.with(server, key.key());
            return this;
        }

        /** Makes the verifier. */
        public Verifier build() {
            return build(Set.of());
        }

        Verifier build(Set<String> alsoExempt) {
            Set<String> all = new HashSet<>(exempted);
            all.addAll(alsoExempt);
            return new Verifier(this, Set.copyOf(all));
        }
    }
}
