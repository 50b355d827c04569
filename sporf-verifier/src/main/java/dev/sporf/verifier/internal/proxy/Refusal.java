package dev.sporf.verifier.internal.proxy;

import dev.sporf.verifier.Reason;
import dev.sporf.verifier.Verdict;
import dev.sporf.verifier.VerificationException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Why the proxy answers in the upstream's place. */
final class Refusal extends Exception {
    private static final long serialVersionUID = 1L;

    private final int status;
    private final Verdict.@Nullable Outcome outcome;
    private final @Nullable Reason reason;

    private Refusal(int status, String detail, Verdict.@Nullable Outcome outcome, @Nullable Reason reason) {
        super(detail, null, false, false);
        this.status = status;
        this.outcome = outcome;
        this.reason = reason;
    }

    /** Of a request that never left the proxy. */
    static Refusal notSent(int status, String detail) {
        return new Refusal(status, detail, null, null);
    }

    static Refusal rejected(Reason reason, String detail) {
        return new Refusal(502, detail, Verdict.Outcome.REJECTED, reason);
    }

    static Refusal unavailable(String detail) {
        return new Refusal(503, detail, Verdict.Outcome.UNAVAILABLE, null);
    }

    static Refusal of(VerificationException failure) {
        Verdict verdict = failure.verdict();
        String advice = verdict.reason().equals(Optional.of(Reason.UNSIGNED))
                ? ". To sign a whole site for this proxy, set sporf.verifier-paths=/** and sporf.static.enabled=true"
                : "";
        return new Refusal(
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
