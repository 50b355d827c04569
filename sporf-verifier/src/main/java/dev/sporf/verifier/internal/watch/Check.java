package dev.sporf.verifier.internal.watch;

import dev.sporf.internal.protocol.wire.JsonObject;
import dev.sporf.verifier.Reason;
import dev.sporf.verifier.Release;
import dev.sporf.verifier.Verdict;
import dev.sporf.verifier.VerifiedResponse;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Optional;

/**
 * What came of one request for a URL. It holds no body.
 *
 * @param summary the verdict, as one printable line
 * @param answerer absent unless the response was at least provisional
 */
record Check(
        String url,
        Instant at,
        Duration took,
        Verdict.Outcome outcome,
        Optional<Reason> reason,
        String summary,
        Optional<Answerer> answerer) {

    record Answerer(String machine, Optional<String> release, int status) {
        static Answerer of(VerifiedResponse response) {
            return new Answerer(response.machine(), response.release().map(Release::name), response.status());
        }
    }

    boolean isSealed() {
        return outcome == Verdict.Outcome.SEALED;
    }

    Optional<String> machine() {
        return answerer.map(Answerer::machine);
    }

    Optional<String> release() {
        return answerer.flatMap(Answerer::release);
    }

    /** The machine is no part of the state, since a load balancer picks another each time. */
    boolean hasStateOf(Check other) {
        return outcome == other.outcome
                && reason.equals(other.reason)
                && (!isSealed() || release().equals(other.release()));
    }

    JsonObject toJson() {
        return new JsonObject()
                .put("url", url)
                .put("at", at.toString())
                .put("verdict", outcome.toString())
                .put("reason", reason.map(Reason::toString).orElse(null))
                .put("summary", summary)
                .put("machine", machine().orElse(null))
                .put("release", release().orElse(null));
    }

    @Override
    public String toString() {
        return at.truncatedTo(ChronoUnit.SECONDS) + " " + url + " " + summary;
    }
}
