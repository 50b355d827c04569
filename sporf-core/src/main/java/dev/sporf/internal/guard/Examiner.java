package dev.sporf.internal.guard;

import dev.sporf.internal.guard.Standing.Rank;
import dev.sporf.internal.protocol.puzzle.AuraSolution;
import dev.sporf.internal.protocol.puzzle.Challenge;
import dev.sporf.internal.protocol.puzzle.Challenger;
import dev.sporf.internal.protocol.puzzle.FvdsPublicKey;
import dev.sporf.internal.protocol.puzzle.FvdsSolution;
import dev.sporf.internal.protocol.puzzle.Solution;
import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.MalformedException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongSupplier;

/** Sets challenges, and checks solutions cheapest step first. */
final class Examiner {
    private final Challenger challenger;
    private final Map<Bytes, FvdsPublicKey> knownClients = new HashMap<>();
    private final long lifetime;
    private final LongSupplier unixSeconds;
    private final SpentChallenges spent;

    Examiner(GuardSettings settings, LongSupplier unixSeconds) {
        this.challenger = new Challenger(settings.secret().bytes().toArray());
        settings.knownClients().forEach(key -> knownClients.put(key.encoded(), key));
        this.lifetime = settings.lifetime().toSeconds();
        this.unixSeconds = unixSeconds;
        // What was issued before now may have been spent in a process that has ended.
        this.spent = new SpentChallenges(settings.maxSpent(), unixSeconds.getAsLong() + lifetime - 1);
    }

    Challenge issue(Claim claim, int bits) {
        long expiry = Math.max(unixSeconds.getAsLong() + lifetime, spent.horizon() + 1);
        return challenger.issue(claim.clientId(), expiry, bits);
    }

    Standing examine(Claim claim, String field) {
        Solution solution;
        try {
            solution = Solution.parse(field);
        } catch (MalformedException e) {
            return Denial.MALFORMED;
        }
        Challenge challenge = solution.challenge();
        long now = unixSeconds.getAsLong();
        if (!challenger.issued(challenge, claim.clientId()) || challenge.expiry() < now) {
            return worthless(claim);
        }
        if (solution instanceof FvdsSolution signed) {
            return examineSigned(claim, signed, now);
        }
        if (!((AuraSolution) solution).solves()) {
            return Denial.UNSOLVED;
        }
        return spent.spend(challenge, now) ? Rank.PAID : worthless(claim);
    }

    int spent() {
        return spent.size();
    }

    private Standing examineSigned(Claim claim, FvdsSolution solution, long now) {
        Optional<Bytes> digest = solution.solvedDigest(claim.target());
        if (digest.isEmpty()) {
            return Denial.UNSOLVED;
        }
        // Spent even if the signature is wrong, so that each check of one has to be paid for.
        if (!spent.spend(solution.challenge(), now)) {
            return worthless(claim);
        }
        FvdsPublicKey key = knownClients.get(solution.modulus());
        if (key == null) {
            return Denial.UNKNOWN_KEY;
        }
        boolean isValid = key.verify(digest.get(), solution.signature()) == FvdsPublicKey.Outcome.VALID;
        return isValid ? Rank.KNOWN : Denial.BAD_SIGNATURE;
    }

    // A forged 429 may have provoked this repeat. Carrying it out, or asking anew, could do the same thing twice.
    private static Standing worthless(Claim claim) {
        return claim.isSafe() ? Rank.STRANGER : Denial.NOT_REPEATABLE;
    }
}
