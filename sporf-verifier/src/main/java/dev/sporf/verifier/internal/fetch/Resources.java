package dev.sporf.verifier.internal.fetch;

import dev.sporf.internal.enrolment.Challenge;
import dev.sporf.internal.enrolment.Offer;
import dev.sporf.internal.http.Protocol;
import dev.sporf.internal.measurement.LogEntry;
import dev.sporf.internal.measurement.LogName;
import dev.sporf.internal.measurement.LogReader;
import dev.sporf.internal.measurement.ServedLog;
import dev.sporf.internal.proof.Identity;
import dev.sporf.internal.proof.KeyProof;
import dev.sporf.internal.proof.Lease;
import dev.sporf.internal.proof.StaticProof;
import dev.sporf.internal.wire.Bytes;
import dev.sporf.internal.wire.Json;
import dev.sporf.internal.wire.JsonValue;
import dev.sporf.internal.wire.MalformedException;
import dev.sporf.internal.wire.RunId;
import dev.sporf.internal.wire.Text;
import java.net.URI;
import java.time.Clock;
import java.time.Duration;
import java.util.Collection;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * One server's proof resources. Redirects are not followed. What cannot be fetched is a {@link FetchException}, and
 * what does not parse a {@link MalformedException}.
 *
 * @param http a sender whose client keeps no cookies and follows no redirects
 * @param base the URL that ends in {@code /sporf/v1/}
 * @param retries how often a log that is unknown is asked for again, since another machine may answer
 */
public record Resources(Http http, URI base, Credentials credentials, int retries) {
    /** Room for a seal of 256 leaves in a tree of 2^53, twice over. */
    public static final int MAX_PROOF_BYTES = 2 << 20;

    /** The most that is fetched of one log. */
    public static final int MAX_LOG_BYTES = 64 << 20;

    /** Only a seal has a reason to keep a client waiting for longer. */
    private static final Duration REQUEST_TIMEOUT = Duration.ofSeconds(10);

    private static final String SEND_CREDENTIALS =
            "give credentials for proofs (--proof-header, or proofCredentials in Java)";

    private static final Duration SHORTEST_PAUSE = Duration.ofMillis(100);
    private static final Duration USUAL_PAUSE = Duration.ofSeconds(1);

    public Resources(Http http, URI base, Credentials credentials) {
        this(http, base, credentials, 0);
    }

    /** The resources of the application at this URL, which includes its context path. */
    public static Resources of(URI application, Credentials credentials) {
        return of(application, credentials, PuzzleSolver.DEFAULT);
    }

    public static Resources of(URI application, Credentials credentials, PuzzleSolver puzzles) {
        String path = application.getRawPath().replaceAll("/+$", "");
        URI base =
                URI.create(application.getScheme() + "://" + application.getRawAuthority() + path + Protocol.RESOURCES);
        return new Resources(new Http(Http.newClient(), Clock.systemUTC(), puzzles), base, credentials);
    }

    /** The same behind a load balancer, where a log may take this many more requests to find. */
    public Resources balanced(int moreRequests) {
        return new Resources(http, base, credentials, moreRequests);
    }

    /** The same over a new connection, for a balancer that chooses a machine for each. */
    public Resources reconnected() {
        return new Resources(http.reconnected(), base, credentials, retries);
    }

    public Identity identity(Deadline deadline) throws FetchException {
        return read(get("identity", MAX_PROOF_BYTES, deadline), Identity::read).proof();
    }

    /** The key in a server's identity, which a time server has too. */
    public Bytes attestationKey(Deadline deadline) throws FetchException {
        Answer answer = get("identity", MAX_PROOF_BYTES, deadline);
        return read(answer, json -> json.get("attestationKey").base64()).proof();
    }

    public Offer offer(Deadline deadline) throws FetchException {
        return read(get(Offer.RESOURCE, MAX_PROOF_BYTES, deadline), Offer::read).proof();
    }

    /** What the server gives as the credential's secret. */
    public Bytes activate(Challenge challenge, Deadline deadline) throws FetchException {
        Answer answer = get(Challenge.RESOURCE + "?" + challenge.toQuery(), MAX_PROOF_BYTES, deadline);
        return read(answer, json -> json.get("secret").base64()).proof();
    }

    public Arrived<KeyProof> keyProof(String keyId, Deadline deadline) throws FetchException {
        return read(get("keys/" + keyId, MAX_PROOF_BYTES, deadline), KeyProof::read);
    }

    /** Asks only once, since a client can do without a lease. */
    public Arrived<Lease> lease(int keys, Deadline deadline) throws FetchException {
        String resource = Lease.RESOURCE + "?keys=" + keys;
        Answer answer = http.send(credentials.request(URI.create(base + resource)), MAX_PROOF_BYTES, deadline);
        if (answer.status() != 200) {
            throw refusal(resource, answer);
        }
        return read(answer, Lease::read);
    }

    public Arrived<StaticProof> staticProof(String query, Deadline deadline) throws FetchException {
        return read(get(StaticProof.RESOURCE + "?" + query, MAX_PROOF_BYTES, deadline), StaticProof::read);
    }

    /** Where a request that starts at {@code from} ends, so that it stays within a block that caches can share. */
    public static long blockEnd(long from, long count) {
        return Math.min(count, (from / ServedLog.BLOCK_ENTRIES + 1) * ServedLog.BLOCK_ENTRIES);
    }

    /** What the server gives as entries {@code [from, to)} of a log, in up to {@code limit} bytes. */
    public byte[] measurements(RunId run, LogName log, long from, long to, int limit, Deadline deadline)
            throws FetchException {
        String resource = "measurements/" + run + "/" + log + "?from=" + from + "&to=" + to;
        for (int retry = 0; ; retry++) {
            try {
                Resources server = retry == 0 ? this : reconnected();
                return server.get(resource, limit, deadline).body().toArray();
            } catch (FetchException e) {
                if (e.status() != 404 || retry == retries) {
                    throw e;
                }
            }
        }
    }

    /** Passes on the first {@code count} entries of a log, or fewer if the server has no more. */
    public void readLog(RunId run, LogName log, long count, Deadline deadline, Consumer<LogEntry> each)
            throws FetchException {
        int room = MAX_LOG_BYTES;
        long read = 0;
        for (long end = 0; read == end && end < count; ) {
            end = blockEnd(read, count);
            LogReader block = new LogReader(measurements(run, log, read, end, room, deadline));
            for (; read < end && block.hasNext(); read++) {
                each.accept(block.next());
            }
            room -= block.position();
        }
    }

    /** The answer to a request for a seal, whatever its status. */
    Answer askForSeal(RunId run, Collection<Long> leaves, Deadline deadline) throws FetchException {
        String query = leaves.stream().map(leaf -> "leaf=" + leaf).collect(Collectors.joining("&"));
        return ask("seals/" + run + "?" + query, MAX_PROOF_BYTES, deadline, () -> deadline);
    }

    static <T> Arrived<T> read(Answer answer, Function<JsonValue, T> reader) {
        return new Arrived<>(reader.apply(Json.parse(answer.body().toArray())), answer.arrival());
    }

    FetchException refusal(String resource, Answer answer) {
        String message = "GET " + Http.show(base.resolve(resource)) + " answered " + answer.status();
        return new FetchException(message + explanation(answer), answer.status(), null);
    }

    private Answer get(String resource, int limit, Deadline deadline) throws FetchException {
        Answer answer = ask(resource, limit, deadline, () -> deadline.orAfter(REQUEST_TIMEOUT));
        if (answer.status() != 200) {
            throw refusal(resource, answer);
        }
        return answer;
    }

    private Answer ask(String resource, int limit, Deadline deadline, Supplier<Deadline> eachTry)
            throws FetchException {
        while (true) {
            Answer answer = http.send(credentials.request(URI.create(base + resource)), limit, eachTry.get());
            Optional<Duration> pause = retryAfter(answer);
            if (pause.isEmpty() || !deadline.pause(pause.get())) {
                return answer;
            }
        }
    }

    private static Optional<Duration> retryAfter(Answer answer) {
        return answer.status() == 503
                ? answer.headers().firstValue("Retry-After").map(Resources::pauseOf)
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

    private static String explanation(Answer answer) {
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
