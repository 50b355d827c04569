package dev.sporf.verifier.internal.proxy;

import dev.sporf.internal.protocol.wire.Text;
import dev.sporf.verifier.Reason;
import dev.sporf.verifier.Verdict;
import dev.sporf.verifier.Verdict.Outcome;
import dev.sporf.verifier.VerificationException;
import dev.sporf.verifier.internal.fetch.FetchException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Why the proxy answers in the upstream's place. */
final class BlockedException extends Exception {
    private static final long serialVersionUID = 1L;

    private final int status;
    private final @Nullable Outcome outcome;
    private final @Nullable Reason reason;
    private final boolean wasSent;

    private BlockedException(
            int status,
            String detail,
            @Nullable Outcome outcome,
            @Nullable Reason reason,
            boolean wasSent,
            @Nullable Throwable cause) {
        super(detail, cause, false, false);
        this.status = status;
        this.outcome = outcome;
        this.reason = reason;
        this.wasSent = wasSent;
    }

    /** Of a request that never left the proxy. The detail is in plain sentences, which a page may show. */
    static BlockedException notSent(int status, String detail) {
        return notSent(status, detail, null);
    }

    /** The same, with the reason for which an earlier response has no seal. */
    static BlockedException notSent(int status, String detail, @Nullable Reason reason) {
        return new BlockedException(status, detail, null, reason, false, null);
    }

    static BlockedException rejected(Reason reason, String detail) {
        return new BlockedException(502, detail, Outcome.REJECTED, reason, true, null);
    }

    static BlockedException unavailable(String detail) {
        return new BlockedException(503, detail, Outcome.UNAVAILABLE, null, true, null);
    }

    static BlockedException ofFault(RuntimeException fault) {
        return unavailable("a fault in the verifier: " + Text.printable(fault.toString()));
    }

    static BlockedException of(VerificationException failure) {
        Verdict verdict = failure.verdict();
        String advice = verdict.reason().equals(Optional.of(Reason.UNSIGNED))
                ? ". To sign a whole site for this proxy, set sporf.verifier-paths=/** and sporf.static.enabled=true"
                : "";
        return new BlockedException(
                verdict.outcome() == Outcome.REJECTED ? 502 : 503,
                verdict.detail().orElse("") + advice,
                verdict.outcome(),
                verdict.reason().orElse(null),
                !(failure.getCause() instanceof FetchException fetch && fetch.isUnsent()),
                failure.getCause());
    }

    /** The same failure, as that of a request which it kept from leaving. */
    BlockedException holdingBack(String detail) {
        return new BlockedException(status, detail, outcome, reason, false, getCause());
    }

    int status() {
        return status;
    }

    /** Whether the request may have reached the upstream. */
    boolean wasSent() {
        return wasSent;
    }

    /** Empty if the proxy refused by itself. */
    Optional<Outcome> outcome() {
        return Optional.ofNullable(outcome);
    }

    String verdict() {
        return outcome == null ? "refused" : outcome.toString();
    }

    Optional<Reason> reason() {
        return Optional.ofNullable(reason);
    }

    /** The request to the upstream that failed, if that is the cause. */
    Optional<FetchException> fetch() {
        return getCause() instanceof FetchException fetch ? Optional.of(fetch) : Optional.empty();
    }

    String detail() {
        return String.valueOf(getMessage());
    }

    /** As the command line prints a verdict. */
    String summary() {
        return verdict() + (reason == null ? "" : " (" + reason + ")") + ": " + detail();
    }
}
