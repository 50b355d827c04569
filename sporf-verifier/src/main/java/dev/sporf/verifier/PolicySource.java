package dev.sporf.verifier;

/** What a verifier judges by: a {@link Policy} that stays as it is, or a {@link PublishedPolicy} that it follows. */
public sealed interface PolicySource permits Policy, PublishedPolicy {
    /**
     * The policy in force now.
     *
     * @throws UnavailableException if none could be had, or the newest has expired
     */
    Policy current() throws UnavailableException;
}
