package dev.sporf.verifier.internal.watch;

import dev.sporf.internal.protocol.http.Protocol;
import dev.sporf.internal.protocol.proof.StaticProof;
import dev.sporf.internal.protocol.wire.JsonObject;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.internal.protocol.wire.Text;
import dev.sporf.verifier.Exchange;
import dev.sporf.verifier.Reason;
import dev.sporf.verifier.Verdict;
import dev.sporf.verifier.VerificationException;
import dev.sporf.verifier.VerifiedResponse;
import dev.sporf.verifier.Verifier;
import dev.sporf.verifier.internal.fetch.BodyLimit;
import dev.sporf.verifier.internal.fetch.Deadline;
import dev.sporf.verifier.internal.fetch.FetchException;
import dev.sporf.verifier.internal.fetch.Fetched;
import dev.sporf.verifier.internal.fetch.ProofClient;
import dev.sporf.verifier.internal.message.Target;
import java.net.http.HttpRequest;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Fetches one URL and seals the answer. It sends the request itself, since a client would not give up a response that
 * it has rejected.
 *
 * @param server for its HTTP client and the credentials of its proofs
 */
public record Probe(HttpRequest request, Verifier verifier, ProofClient server) {
    private static final Duration TIMEOUT = Duration.ofSeconds(30);

    /** @param evidence fetches proofs, so it is asked only if they will be kept */
    record Result(Check check, Supplier<JsonObject> evidence, boolean isOfStaticFile) {}

    String url() {
        return Target.of(request.uri()).url();
    }

    Result run() {
        Result result = runOnce();
        // A static file may have been replaced between the answer and its proof.
        return result.isOfStaticFile() && result.check().reason().equals(Optional.of(Reason.NOT_INCLUDED))
                ? runOnce()
                : result;
    }

    private Result runOnce() {
        Instant at = verifier.clock().instant();
        long start = System.nanoTime();
        HttpRequest.Builder wire = HttpRequest.newBuilder(request, (name, value) -> true);
        verifier.freshFields("GET", request.headers().map(), new byte[0]).forEach(wire::setHeader);
        HttpRequest sent = wire.build();
        Fetched answer;
        try {
            answer = server.http().send(wire, BodyLimit.DEFAULT, Deadline.after(TIMEOUT));
        } catch (FetchException | MalformedException e) {
            Verdict.Outcome outcome = Verdict.Outcome.UNAVAILABLE;
            String summary = outcome + ": " + Text.printable(String.valueOf(e.getMessage()));
            Check check = new Check(url(), at, since(start), outcome, Optional.empty(), summary, Optional.empty());
            return new Result(check, JsonObject::new, false);
        }

        Optional<VerifiedResponse> response = Optional.empty();
        Verdict verdict;
        try {
            response = Optional.of(verifier.verify(
                    Exchange.request("GET", sent.uri(), sent.headers().map())
                            .arrivedAt(answer.arrival())
                            .response(
                                    answer.status(),
                                    answer.headers().map(),
                                    answer.body().toArray())));
            response = Optional.of(response.get().awaitSeal());
            verdict = response.get().verdict();
        } catch (VerificationException e) {
            verdict = e.verdict();
        }
        Check check = new Check(
                url(),
                at,
                since(start),
                verdict.outcome(),
                verdict.reason(),
                verdict.toString(),
                response.map(Check.Answerer::of));
        boolean isOfStaticFile = answer.headers()
                .firstValue(Protocol.ATTEST_URL)
                .filter(where -> where.contains(Protocol.RESOURCES + StaticProof.RESOURCE))
                .isPresent();
        return new Result(check, () -> Evidence.gather(sent, answer, server), isOfStaticFile);
    }

    private static Duration since(long start) {
        return Duration.ofNanos(System.nanoTime() - start);
    }
}
