package dev.sporf.verifier.internal.proxy;

import dev.sporf.verifier.Reason;
import dev.sporf.verifier.Verdict;
import dev.sporf.verifier.VerificationException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Why the proxy answers in the upstream's place. */
final class BlockedException extends Exception {
    private static final long serialVersionUID = 1L;

    private final int status;
    private final Verdict.@Nullable Outcome outcome;
    private final @Nullable Reason reason;

    private BlockedException(int status, String detail, Verdict.@Nullable Outcome outcome, @Nullable Reason reason) {
        super(detail, null, false, false);
        this.status = status;
        this.outcome = outcome;
        this.reason = reason;
    }

    /** Of a request that never left the proxy. */
    static BlockedException notSent(int status, String detail) {
        return new BlockedException(status, detail, null, null);
    }

    static BlockedException rejected(Reason reason, String detail) {
        return new BlockedException(502, detail, Verdict.Outcome.REJECTED, reason);
    }

    static BlockedException unavailable(String detail) {
        return new BlockedException(503, detail, Verdict.Outcome.UNAVAILABLE, null);
    }

    static BlockedException of(VerificationException failure) {
        Verdict verdict = failure.verdict();
        String advice = verdict.reason().equals(Optional.of(Reason.UNSIGNED))
                ? ". To sign a whole site for this proxy, set sporf.verifier-paths=/** and sporf.static.enabled=true"
                : "";
        return new BlockedException(
                verdict.outcome() == Verdict.Outcome.REJECTED ? 502 : 503,
                verdict.detail().orElse("") + advice,
                verdict.outcome(),
                verdict.reason().orElse(null));
    }

    int status() {
        return status;
    }

    /** Whether the request may have reached the upstream. */
    boolean wasSent() {
        return outcome != null;
    }

    String verdict() {
        return outcome == null ? "refused" : outcome.toString();
    }

    @Nullable
    String reason() {
        return reason == null ? null : reason.toString();
    }

    String detail() {
        return String.valueOf(getMessage());
    }

    /** As the command line prints a verdict. */
    String summary() {
        return verdict() + (reason == null ? "" : " (" + reason + ")") + ": " + detail();
    }
}
