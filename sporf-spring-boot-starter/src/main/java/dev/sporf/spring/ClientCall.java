package dev.sporf.spring;

import static java.util.Objects.requireNonNull;

import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.verifier.Exchange;
import dev.sporf.verifier.PuzzleRounds;
import dev.sporf.verifier.Reason;
import dev.sporf.verifier.State;
import dev.sporf.verifier.UnavailableException;
import dev.sporf.verifier.Verdict;
import dev.sporf.verifier.VerificationException;
import dev.sporf.verifier.VerifiedResponse;
import dev.sporf.verifier.Verifier;
import dev.sporf.verifier.internal.fetch.Outgoing;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.time.Instant;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpMethod;

/**
 * One call of a verifying client, through its puzzles and redirects. It says what to send and judges what comes back,
 * and leaves the sending to a blocking or a reactive client. Its steps may block, and are taken one at a time.
 */
final class ClientCall {
    /** What the answer to another request fails as. An HTTP client does not say that it has followed a redirect. */
    private static final Set<Reason> AFTER_A_REDIRECT =
            EnumSet.of(Reason.UNSIGNED, Reason.NOT_COVERED, Reason.BAD_SIGNATURE);

    private static final String REDIRECT_ADVICE = " (This also happens when the request factory has followed a"
            + " redirect, since the answer is then to another request. Use one that does not follow redirects.)";

    private record Attempt(Hop wire, Exchange.Builder sent, PuzzleRounds puzzles) {}

    private final CallTerms terms;
    private final Verifier verifier;
    private final Optional<String> subject;
    private final Consumer<CheckedExchange> listener;

    /** A caller that gives up does so on a thread of its own. */
    private final AtomicBoolean reported = new AtomicBoolean();

    private volatile Hop hop;
    private @Nullable Attempt attempt;
    private int redirects;

    /** On the caller's thread. It does not block. */
    ClientCall(CallTerms terms, HttpMethod method, URI uri, Map<String, Object> attributes) {
        this.terms = terms;
        this.verifier = terms.verifier();
        this.subject = expectedSubject(attributes).or(terms::subject);
        // HTTP clients differ in how they send what is not ASCII.
        this.hop = new Hop(method, URI.create(uri.toASCIIString()), new HttpHeaders(), new byte[0]);
        this.listener = terms.onCall().apply(attributes);
    }

    URI uri() {
        return hop.uri();
    }

    /** Nothing is sent while no answer could pass. */
    void requirePolicy() {
        try {
            if (!terms.reportOnly()) {
                verifier.policyInForce();
            }
        } catch (UnavailableException e) {
            throw refuse(e, Map.of());
        }
    }

    /** Takes the rest of the caller's request. */
    void open(HttpHeaders headers, byte[] body) {
        aim(new Hop(hop.method(), hop.uri(), headers, body));
    }

    /** What to send now. */
    Hop next() {
        return requireNonNull(attempt).wire();
    }

    /** {@return the caller's response; empty if {@link #next} must be sent first} */
    Optional<ReleasedResponse> receive(int status, HttpHeaders headers, InputStream wire, Instant arrival)
            throws IOException {
        Attempt current = requireNonNull(attempt);
        Map<String, List<String>> fields = Hop.toMap(headers);
        InputStream body = terms.reportOnly() ? rereadable(wire) : wire;
        Exchange exchange;
        try {
            exchange = current.sent().arrivedAt(arrival).readResponse(status, fields, body, terms.maxBodySize());
        } catch (VerificationException e) {
            throw refuse(e, fields);
        }
        try {
            Map<String, String> solution = current.puzzles().next(status, fields);
            if (!solution.isEmpty()) {
                solution.forEach(current.wire().headers()::set);
                return Optional.empty();
            }
            return follow(release(verifier.verify(exchange), fields));
        } catch (VerificationException e) {
            if (!terms.reportOnly()) {
                throw refuse(e, fields);
            }
            body.reset();
            ReleasedResponse unverified = ReleasedResponse.unverified(status, fields, body, terms.maxBodySize());
            report(e.verdict(), Optional.empty(), fields, true);
            return follow(unverified);
        }
    }

    /** Ends a call that has no verdict. One that has is left as it is. */
    void abandon(Throwable cause) {
        String detail = Verdict.Outcome.UNAVAILABLE + ": " + NestedExceptionUtils.getMostSpecificCause(cause);
        report(new CheckedExchange(
                hop.method().name(),
                hop.uri(),
                Verdict.Outcome.UNAVAILABLE,
                Optional.empty(),
                detail,
                Optional.empty(),
                Map.of(),
                false));
    }

    private void aim(Hop request) {
        hop = request;
        Hop wire = request.verifiable(verifier);
        Exchange.Builder sent = Exchange.request(wire.method().name(), wire.uri(), Hop.toMap(wire.headers()));
        subject.ifPresent(sent::expectSubject);
        attempt = new Attempt(wire, sent, verifier.puzzleRounds(sent));
    }

    private ReleasedResponse release(VerifiedResponse provisional, Map<String, List<String>> fields)
            throws VerificationException {
        VerifiedResponse verified = terms.until() == State.SEALED ? provisional.awaitSeal() : provisional;
        terms.onVerified().accept(verified);
        report(verified.verdict(), Optional.of(verified), fields, true);
        return ReleasedResponse.of(
                verified,
                fields,
                name -> terms.reportOnly() || terms.passedUnverified().contains(name));
    }

    private Optional<ReleasedResponse> follow(ReleasedResponse response) throws IOException {
        if (!terms.followRedirects()) {
            return Optional.of(response);
        }
        Optional<Hop> next;
        try {
            next = hop.redirect(
                    response.getStatusCode().value(), response.getHeaders().getFirst(HttpHeaders.LOCATION));
        } catch (MalformedException e) {
            throw unfollowed("The redirect's Location is of no use: " + e.getMessage());
        }
        if (next.isEmpty()) {
            return Optional.of(response);
        }
        if (redirects++ == Outgoing.MAX_REDIRECTS) {
            throw unfollowed("The server redirected more than " + Outgoing.MAX_REDIRECTS + " times");
        }
        reported.set(false);
        aim(next.get());
        return Optional.empty();
    }

    /** The hop has passed, but the call fails, and its listener must hear that too. */
    private IOException unfollowed(String why) {
        reported.set(false);
        return new IOException(why);
    }

    private InputStream rereadable(InputStream wire) {
        InputStream body = new BufferedInputStream(wire);
        body.mark(terms.maxBodySize() + 1);
        return body;
    }

    private UnverifiedResponseException refuse(VerificationException failure, Map<String, List<String>> fields) {
        report(failure.verdict(), Optional.empty(), fields, false);
        return new UnverifiedResponseException(describe(failure.verdict()), failure);
    }

    private void report(
            Verdict verdict, Optional<VerifiedResponse> verified, Map<String, List<String>> fields, boolean released) {
        report(new CheckedExchange(
                hop.method().name(),
                hop.uri(),
                verdict.outcome(),
                verdict.reason(),
                verdict.toString(),
                verified,
                fields,
                released));
    }

    private void report(CheckedExchange exchange) {
        if (!reported.getAndSet(true)) {
            listener.accept(exchange);
        }
    }

    /** Without the query and the user info, which may be secret. */
    private String describe(Verdict verdict) {
        URI uri = hop.uri();
        String where = String.valueOf(uri.getRawAuthority()).replaceFirst(".*@", "") + uri.getRawPath();
        boolean maybeRedirected = !terms.followRedirects()
                && verdict.reason().filter(AFTER_A_REDIRECT::contains).isPresent();
        return "The answer to " + hop.method() + " " + uri.getScheme() + "://" + where + " is " + verdict
                + (maybeRedirected ? REDIRECT_ADVICE : "");
    }

    private static Optional<String> expectedSubject(Map<String, Object> attributes) {
        Object named = attributes.get(VerifyingInterceptor.EXPECTED_SUBJECT);
        if (named == null || named instanceof String) {
            return Optional.ofNullable((String) named);
        }
        throw new IllegalArgumentException(
                "The attribute EXPECTED_SUBJECT must be a String, not a " + named.getClass());
    }
}
