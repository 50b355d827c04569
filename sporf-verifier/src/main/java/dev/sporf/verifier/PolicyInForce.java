package dev.sporf.verifier;

import dev.sporf.verifier.internal.fetch.FetchException;
import dev.sporf.verifier.internal.following.Follower;
import dev.sporf.verifier.internal.policy.PolicyDocument;
import dev.sporf.verifier.internal.publishing.SignedPolicy;
import java.time.Duration;
import java.util.EnumSet;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;

/** Judges by whichever policy is in force, and asks for a newer one where that could cure a rejection. */
record PolicyInForce(PolicySource source) {
    private static final Set<Reason> CURABLE = EnumSet.of(
            Reason.UNKNOWN_MACHINE,
            Reason.PCR_NOT_ALLOWED,
            Reason.MEASUREMENT_NOT_ALLOWED,
            Reason.MEASUREMENT_MISSING,
            Reason.WRONG_ORIGIN,
            Reason.WRONG_RELEASE,
            Reason.SOURCE_MISSING,
            Reason.SCHEME_NOT_ALLOWED);

    interface Judgment<T> {
        T under(Policy policy) throws RejectedException, FetchException;
    }

    Policy get() throws FetchException {
        return source instanceof PublishedPolicy published
                ? new Policy(published.follower().live())
                : (Policy) source;
    }

    /** The last one known, which may have expired. It never waits, and is for what gives no verdict. */
    Optional<Policy> held() {
        return source instanceof PublishedPolicy published
                ? published.follower().held().map(Policy::new)
                : Optional.of((Policy) source);
    }

    /** For how long to wait. */
    Duration maxAge() {
        return held().map(Policy::maxAge).orElse(Duration.ofSeconds(PolicyDocument.EMPTY.maxAgeSeconds()));
    }

    <T> T judge(Judgment<T> judgment) throws RejectedException, FetchException {
        return source instanceof PublishedPolicy published
                ? judge(judgment, published.follower())
                : judgment.under(get());
    }

    /** A curable rejection stands only once a fetch that began after the evidence came has brought nothing newer. */
    private static <T> T judge(Judgment<T> judgment, Follower follower) throws RejectedException, FetchException {
        OptionalLong fetch = OptionalLong.empty();
        SignedPolicy policy = follower.live();
        while (true) {
            try {
                return judgment.under(new Policy(policy));
            } catch (RejectedException e) {
                if (!CURABLE.contains(e.reason())) {
                    throw e;
                }
                fetch = OptionalLong.of(fetch.orElseGet(follower::nextFetch));
                follower.awaitOtherThan(policy, fetch.getAsLong());
                SignedPolicy next = follower.live();
                if (next.equals(policy)) {
                    throw explained(e, policy, follower.trouble());
                }
                policy = next;
            }
        }
    }

    private static RejectedException explained(RejectedException e, SignedPolicy policy, Optional<String> trouble) {
        String note = " (under policy " + policy.sequence()
                + trouble.map(why -> "; " + why).orElse("") + ")";
        return e.reworded("", note);
    }
}
