package dev.sporf.verifier.internal.proxy;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import dev.sporf.internal.protocol.http.SignedFields;
import dev.sporf.internal.protocol.wire.Text;
import dev.sporf.verifier.RelayedResponse;
import dev.sporf.verifier.RelayedStream;
import dev.sporf.verifier.SealClaim;
import dev.sporf.verifier.State;
import dev.sporf.verifier.Verdict;
import dev.sporf.verifier.VerificationException;
import dev.sporf.verifier.internal.message.Target;
import java.io.IOException;
import java.io.OutputStream;
import java.net.http.HttpRequest;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Sends a request to the upstream, and passes its response on once that has verified. */
final class SiteRoute {
    /** Long enough for a long poll. */
    private static final Duration TIMEOUT = Duration.ofMinutes(5);

    private final ProxySettings settings;
    private final Target upstream;
    private final SealLedger ledger;
    private final Subjects subjects;
    private volatile @Nullable Verdict newest;

    SiteRoute(ProxySettings settings, Target upstream, SealLedger ledger, Subjects subjects) {
        this.settings = settings;
        this.upstream = upstream;
        this.ledger = ledger;
        this.subjects = subjects;
    }

    void relay(LocalRequest request) throws IOException, BlockedException, InterruptedException {
        HttpRequest outgoing = request.toUpstream(upstream, settings.maxBodySize())
                .timeout(TIMEOUT)
                .build();
        if (request.mayChangeState()) {
            ledger.awaitEarlier();
        }
        Subjects.Asked asked = subjects.ask(
                request.target(),
                request.mayChangeState(),
                SentCredentials.of(outgoing.headers().map()));
        try {
            passOn(request, asked, send(outgoing));
        } catch (VerificationException e) {
            throw BlockedException.of(e);
        }
    }

    /** That of the last response to be passed on. */
    Optional<Verdict> newest() {
        return Optional.ofNullable(newest);
    }

    private RelayedResponse send(HttpRequest outgoing) throws VerificationException, BlockedException {
        try {
            return settings.relay().send(outgoing);
        } catch (IllegalArgumentException e) {
            throw BlockedException.notSent(400, Text.printable(String.valueOf(e.getMessage())));
        }
    }

    private void passOn(LocalRequest request, Subjects.Asked asked, RelayedResponse response)
            throws IOException, BlockedException, VerificationException {
        try (RelayedStream stream = response.stream().orElse(null)) {
            List<String> cookies = response.fields().getOrDefault(SignedFields.SET_COOKIE, List.of());
            subjects.check(asked, response.status(), cookies, response.subject());
            writeFields(request, response);
            newest = response.verdict();
            if (stream == null) {
                Pages.sendWhole(request.exchange(), response.status(), response.body());
            } else {
                passOn(request, stream);
            }
        }
    }

    private void writeFields(LocalRequest request, RelayedResponse response) throws VerificationException {
        Headers fields = request.exchange().getResponseHeaders();
        PassedFields.write(response, upstream, request.origin(), fields);
        // A page waits for its seal. If that failed once it was out, so would its scripts, and nothing could say why.
        boolean isPage = request.isNavigation() && response.status() / 100 != 3;
        State state = isPage ? seal(response.claims()) : release(request, response.claims());
        fields.set(PassedFields.VERDICT, state.toString());
        PassedFields.redirectAway(response, upstream)
                .ifPresent(away -> settings.warnings()
                        .accept("A redirect leaves the proxy, and nothing is verified there: "
                                + Text.printable(away.split("[?#]", 2)[0])));
    }

    /** Only a signed end ends the response. After a failure the caller breaks the connection, which shows as a cut. */
    private void passOn(LocalRequest request, RelayedStream stream) throws IOException, VerificationException {
        HttpExchange exchange = request.exchange();
        exchange.sendResponseHeaders(200, 0);
        OutputStream out = exchange.getResponseBody();
        RelayedStream.Blocks blocks;
        do {
            out.flush();
            blocks = stream.next();
            var unused = release(request, blocks.claims());
            out.write(blocks.wire());
        } while (!blocks.areLast());
        exchange.close();
    }

    /** Leaves the seals to the ledger, or waits for them. */
    private State release(LocalRequest request, List<SealClaim> claims) throws VerificationException {
        var passed = new SealLedger.Passed(Text.printable(request.method() + " " + request.path()), Instant.now());
        boolean isLeft = !claims.isEmpty() && settings.until() == State.PROVISIONAL && ledger.add(claims, passed);
        return isLeft ? State.PROVISIONAL : seal(claims);
    }

    private State seal(List<SealClaim> claims) throws VerificationException {
        settings.relay().awaitSeals(claims);
        ledger.noteServerIsUp();
        return State.SEALED;
    }
}
