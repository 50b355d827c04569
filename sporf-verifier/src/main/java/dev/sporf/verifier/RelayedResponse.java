package dev.sporf.verifier;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What a {@link Relay} may pass on: a response, a static file, or the head of a stream. */
public final class RelayedResponse {
    private final VerifiedResponse verified;
    private final Map<String, List<String>> fields;
    private final Map<String, List<String>> received;
    private final List<SealClaim> claims;
    private final Optional<RelayedStream> stream;

    RelayedResponse(
            VerifiedResponse verified,
            Map<String, List<String>> fields,
            Map<String, List<String>> received,
            List<SealClaim> claims,
            Optional<RelayedStream> stream) {
        this.verified = verified;
        this.fields = Map.copyOf(fields);
        this.received = received;
        this.claims = claims;
        this.stream = stream;
    }

    /** The status. An error is verified like any other response. */
    public int status() {
        return verified.status();
    }

    /** The lines of the verified fields, by lower-case name. A static file has those that confine it. */
    public Map<String, List<String>> fields() {
        return fields;
    }

    /** The lines of a field as it came, which anyone on the way may have written. */
    public List<String> unverifiedField(String name) {
        return received.getOrDefault(name, List.of());
    }

    /** A copy of the body, without content coding; empty for a stream. */
    public byte[] body() {
        return verified.body();
    }

    /** The principal for whom the server made the response, decoded. */
    public Optional<String> subject() {
        return verified.subject();
    }

    /** The report of its verification so far. */
    public Verdict verdict() {
        return verified.verdict();
    }

    /** What must be sealed before the response is; nothing for a static file. */
    public List<SealClaim> claims() {
        return claims;
    }

    /** The blocks that follow, if this is the head of a stream. The caller must close it. */
    public Optional<RelayedStream> stream() {
        return stream;
    }
}
