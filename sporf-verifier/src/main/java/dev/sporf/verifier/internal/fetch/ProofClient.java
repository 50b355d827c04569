package dev.sporf.verifier.internal.fetch;

import dev.sporf.internal.protocol.enrolment.ActivationChallenge;
import dev.sporf.internal.protocol.enrolment.Offer;
import dev.sporf.internal.protocol.http.Protocol;
import dev.sporf.internal.protocol.log.LogClaim;
import dev.sporf.internal.protocol.log.LogReplay;
import dev.sporf.internal.protocol.proof.EpochName;
import dev.sporf.internal.protocol.proof.Identity;
import dev.sporf.internal.protocol.proof.KeyProof;
import dev.sporf.internal.protocol.proof.Lease;
import dev.sporf.internal.protocol.proof.StaticProof;
import dev.sporf.internal.protocol.resource.Resource;
import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.Json;
import dev.sporf.internal.protocol.wire.JsonValue;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.internal.protocol.wire.RunId;
import dev.sporf.internal.protocol.wire.Text;
import java.net.URI;
import java.time.Clock;
import java.time.Duration;
import java.util.Collection;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * One server's proof resources. Redirects are not followed. What cannot be fetched is a {@link FetchException}, and
 * what does not parse a {@link MalformedException}.
 *
 * @param http a sender whose client keeps no cookies and follows no redirects
 * @param base the URL that ends in {@code /sporf/v1/}
 * @param retries how often a log that is unknown is asked for again, since another machine may answer
 */
public record ProofClient(Http http, URI base, ProofCredentials credentials, int retries) {
    /** Room for a seal of 256 leaves in a tree of 2^53, twice over. */
    public static final int MAX_PROOF_BYTES = 2 << 20;

    /** The most that is fetched of one log. */
    private static final int MAX_LOG_BYTES = 64 << 20;

    private static final Duration IDENTITY_TIMEOUT = Duration.ofSeconds(10);
    private static final Duration LOG_TIMEOUT = Duration.ofMinutes(2);

    /** Only a seal has a reason to keep a client waiting for longer. */
    private static final Duration REQUEST_TIMEOUT = Duration.ofSeconds(10);

    private static final String SEND_CREDENTIALS =
            "give credentials for proofs (--proof-header, or proofCredentials in Java)";

    private static final Duration SHORTEST_PAUSE = Duration.ofMillis(100);
    private static final Duration USUAL_PAUSE = Duration.ofSeconds(1);

    public ProofClient(Http http, URI base, ProofCredentials credentials) {
        this(http, base, credentials, 0);
    }

    /** The resources of the application at this URL, which includes its context path. */
    public static ProofClient of(URI application, ProofCredentials credentials) {
        return of(application, credentials, PuzzleSolver.DEFAULT);
    }

    public static ProofClient of(URI application, ProofCredentials credentials, PuzzleSolver puzzles) {
        String path = application.getRawPath().replaceAll("/+$", "");
        URI base =
                URI.create(application.getScheme() + "://" + application.getRawAuthority() + path + Protocol.RESOURCES);
        return new ProofClient(new Http(Http.newClient(), Clock.systemUTC(), puzzles), base, credentials);
    }

    /** The same behind a load balancer, where a log may take this many more requests to find. */
    public ProofClient balanced(int moreRequests) {
        return new ProofClient(http, base, credentials, moreRequests);
    }

    /** The same over a new connection, for a balancer that chooses a machine for each. */
    public ProofClient reconnected() {
        return new ProofClient(http.reconnected(), base, credentials, retries);
    }

    public Identity identity() throws FetchException {
        return identity(Deadline.after(IDENTITY_TIMEOUT));
    }

    public Identity identity(Deadline deadline) throws FetchException {
        return read(get("identity", MAX_PROOF_BYTES, deadline), Identity::read).proof();
    }

    /** The key in a server's identity, which a time server has too. */
    public Bytes attestationKey(Deadline deadline) throws FetchException {
        Fetched answer = get("identity", MAX_PROOF_BYTES, deadline);
        return read(answer, json -> json.get("attestationKey").base64()).proof();
    }

    public Offer offer(Deadline deadline) throws FetchException {
        return read(get(Offer.RESOURCE, MAX_PROOF_BYTES, deadline), Offer::read).proof();
    }

    /** What the server gives as the credential's secret. */
    public Bytes activate(ActivationChallenge challenge, Deadline deadline) throws FetchException {
        Fetched answer = get(ActivationChallenge.RESOURCE + "?" + challenge.toQuery(), MAX_PROOF_BYTES, deadline);
        return read(answer, json -> json.get("secret").base64()).proof();
    }

    public Arrived<KeyProof> keyProof(String keyId, Deadline deadline) throws FetchException {
        return read(get("keys/" + keyId, MAX_PROOF_BYTES, deadline), KeyProof::read);
    }

    /** Asks only once, since a client can do without a lease. */
    public Arrived<Lease> lease(int keys, Deadline deadline) throws FetchException {
        String resource = Lease.RESOURCE + "?keys=" + keys;
        Fetched answer = http.send(credentials.request(URI.create(base + resource)), MAX_PROOF_BYTES, deadline);
        if (answer.status() != 200) {
            throw refusal(resource, answer);
        }
        return read(answer, Lease::read);
    }

    public Arrived<StaticProof> staticProof(String query, Deadline deadline) throws FetchException {
        return read(get(StaticProof.RESOURCE + "?" + query, MAX_PROOF_BYTES, deadline), StaticProof::read);
    }

    /** The entries that a claim counts, or as many as the server has. */
    public LogReplay log(RunId run, LogClaim claim) throws FetchException {
        return log(run, claim, LogReplay.EMPTY, Deadline.after(LOG_TIMEOUT));
    }

    /** The same, for a caller that already has some of them. */
    public LogReplay log(RunId run, LogClaim claim, LogReplay known, Deadline deadline) throws FetchException {
        return known.download(run, claim, MAX_LOG_BYTES, (resource, room) -> block(resource, room, deadline));
    }

    private byte[] block(String resource, int limit, Deadline deadline) throws FetchException {
        for (int retry = 0; ; retry++) {
            try {
                ProofClient server = retry == 0 ? this : reconnected();
                return server.get(resource, limit, deadline).body().toArray();
            } catch (FetchException e) {
                if (e.status() != 404 || retry == retries) {
                    throw e;
                }
            }
        }
    }

    /** The answer to a request for a seal, whatever its status. */
    Fetched askForSeal(RunId run, Collection<Long> leaves, EpochName had, Deadline deadline) throws FetchException {
        return ask(Resource.OfSeal.target(run, leaves, Optional.of(had)), MAX_PROOF_BYTES, deadline, () -> deadline);
    }

    static <T> Arrived<T> read(Fetched answer, Function<JsonValue, T> reader) {
        return new Arrived<>(reader.apply(Json.parse(answer.body().toArray())), answer.arrival());
    }

    FetchException refusal(String resource, Fetched answer) {
        String message = "GET " + Http.show(base.resolve(resource)) + " answered " + answer.status();
        return new FetchException(message + explanation(answer), answer.status(), null);
    }

    private Fetched get(String resource, int limit, Deadline deadline) throws FetchException {
        Fetched answer = ask(resource, limit, deadline, () -> deadline.orAfter(REQUEST_TIMEOUT));
        if (answer.status() != 200) {
            throw refusal(resource, answer);
        }
        return answer;
    }

    private Fetched ask(String resource, int limit, Deadline deadline, Supplier<Deadline> eachTry)
            throws FetchException {
        while (true) {
            Fetched answer = http.send(credentials.request(URI.create(base + resource)), limit, eachTry.get());
            Optional<Duration> pause = retryAfter(answer);
            if (pause.isEmpty() || !deadline.pause(pause.get())) {
                return answer;
            }
        }
    }

    private static Optional<Duration> retryAfter(Fetched answer) {
        return answer.status() == 503
                ? answer.headers().firstValue("Retry-After").map(ProofClient::pauseOf)
                : Optional.empty();
    }

    private static Duration pauseOf(String retryAfter) {
        try {
            long seconds = Text.parseNumber(retryAfter);
            return seconds == 0 ? SHORTEST_PAUSE : Duration.ofSeconds(seconds);
        } catch (MalformedException e) {
            return USUAL_PAUSE; // A date would rest on the server's clock.
        }
    }

    private static String explanation(Fetched answer) {
        if (answer.status() / 100 == 3) {
            return ", and a redirect is not followed for a proof; let /sporf/v1/ be answered without a login, or "
                    + SEND_CREDENTIALS;
        }
        if (answer.status() == 401 || answer.status() == 403) {
            return "; if the server has sporf.proofs.access=application, " + SEND_CREDENTIALS;
        }
        try {
            return ": "
                    + Text.printable(
                            Json.parse(answer.body().toArray()).get("detail").text());
        } catch (MalformedException e) {
            return "";
        }
    }
}
