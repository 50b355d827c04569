package dev.sporf.verifier.internal.enrolment;

import java.util.List;

/**
 * What the user has said about an enrolment.
 *
 * @param origins those that the web servers may speak for; when empty, a new one gets that at which it answered
 * @param anyOrigin whether they may speak for any
 * @param identityOnly whether to add the keys alone
 * @param allowUnmeasured whether to allow places from which any code may be loaded
 */
public record Terms(
        List<String> origins, boolean anyOrigin, boolean identityOnly, boolean allowUnmeasured, OtherKey otherKey) {

    /** What to do with a key that answers where the policy has another. */
    public enum OtherKey {
        REFUSE,
        JOIN,
        REPLACE
    }
}
