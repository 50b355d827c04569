package dev.sporf.spring;

import dev.sporf.verifier.Reason;
import dev.sporf.verifier.Verdict;
import dev.sporf.verifier.VerifiedResponse;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * How one request of a verifying client ended. A call that is redirected has one for each hop.
 *
 * @param method of the request
 * @param uri where the request went
 * @param outcome unavailable also if no answer came, or the caller gave up
 * @param reason of a rejection
 * @param detail the verdict in words, for people
 * @param verified the response, if it passed
 * @param fields all of the response's fields by lower-case name, <b>unverified</b>; empty if none came
 * @param released whether the answer was used. One that failed is used in report-only mode
 */
public record CheckedExchange(
        String method,
        URI uri,
        Verdict.Outcome outcome,
        Optional<Reason> reason,
        String detail,
        Optional<VerifiedResponse> verified,
        Map<String, List<String>> fields,
        boolean released) {

    /** Without the URL and the fields, which may be secret. */
    @Override
    public String toString() {
        return detail;
    }
}
