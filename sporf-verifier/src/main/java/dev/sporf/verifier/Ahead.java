package dev.sporf.verifier;

import java.time.Duration;
import java.time.Instant;

/** Refuses what is dated in the future, since it would stay fresh for that much longer. */
final class Ahead {
    /** For a verifier whose clock is slow. */
    static final Duration ALLOWANCE = Duration.ofSeconds(5);

    private Ahead() {}

    static void check(String what, Instant dated, Instant clock) throws RejectedException {
        if (dated.isAfter(clock.plus(ALLOWANCE))) {
            throw new RejectedException(
                    Reason.STALE,
                    what + " is dated " + dated + ", more than " + ALLOWANCE.toSeconds() + " s after " + clock
                            + ". Check this machine's clock and the time server's");
        }
    }
}
