package dev.sporf.verifier.internal.enrolment;

import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * What the user has said about an enrolment.
 *
 * @param origins those that the web servers may speak for; when empty, a new one gets that at which it answered
 * @param anyOrigin whether they may speak for any
 * @param identityOnly whether to add the keys alone
 * @param allowUnmeasured whether to allow places from which any code may be loaded
 * @param release the name for what the web servers run, if it is new
 * @param pcrs those to pin, in place of the usual ones or the baseline's own
 */
public record Terms(
        List<String> origins,
        boolean anyOrigin,
        boolean identityOnly,
        boolean allowUnmeasured,
        OtherKey otherKey,
        Optional<String> release,
        Optional<Set<Integer>> pcrs) {

    /** What to do with a key that answers where the policy has another. */
    public enum OtherKey {
        REFUSE,
        JOIN,
        REPLACE
    }
}
