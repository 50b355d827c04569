package dev.sporf.verifier.internal.proxy;

import dev.sporf.internal.protocol.http.Nonces;
import dev.sporf.verifier.Reason;
import dev.sporf.verifier.Verdict.Outcome;
import dev.sporf.verifier.internal.fetch.Deadline;
import java.time.Duration;
import java.util.Optional;

/**
 * Why the ledger's oldest signatures have no seal.
 *
 * @param last the number of the newest signature whose seal it may be about
 * @param patience until when an outage may be a blip, and a 404 only another node's answer
 * @param token a secret that names this setback to the user, and changes with its reason
 */
record Setback(BlockedException cause, long last, Deadline patience, String token) {
    static final Duration PATIENCE = Duration.ofSeconds(3);

    static Setback of(BlockedException cause, long last) {
        return new Setback(cause, last, Deadline.after(PATIENCE), Nonces.next());
    }

    /** After another try has failed. A server cannot make a rejection look like a crash by losing its proofs. */
    Setback then(BlockedException next, long nextLast) {
        BlockedException worse = gravity(next) >= gravity(cause) ? next : cause;
        String same = worse.reason().equals(cause.reason()) ? token : Nonces.next();
        return new Setback(worse, Math.max(last, nextLast), patience, same);
    }

    /** Whether it is more than a delay. */
    boolean stands() {
        return cause.reason().isPresent() || patience.nanosLeft() == 0;
    }

    /** Empty in an outage. A server that was killed knows nothing of its last run, so its 404 is as good as a 410. */
    Optional<Reason> reason() {
        boolean isLost =
                stands() && cause.fetch().filter(fetch -> fetch.status() == 404).isPresent();
        return isLost ? Optional.of(Reason.EXPIRED) : cause.reason();
    }

    String inPlainWords() {
        return reason().map(PlainWords::of).orElseGet(() -> PlainWords.of(cause));
    }

    private static int gravity(BlockedException failure) {
        if (failure.outcome().equals(Optional.of(Outcome.REJECTED))) {
            return 2;
        }
        return failure.reason().isPresent() ? 1 : 0;
    }
}
