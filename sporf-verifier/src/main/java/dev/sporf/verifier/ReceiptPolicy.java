package dev.sporf.verifier;

import dev.sporf.verifier.internal.fetch.FetchException;
import dev.sporf.verifier.internal.policy.Revocation;
import dev.sporf.verifier.internal.publishing.PolicyEnvelope;
import dev.sporf.verifier.internal.publishing.PolicyRefusal;
import dev.sporf.verifier.internal.publishing.RefusedPolicyException;
import dev.sporf.verifier.internal.publishing.SignedPolicy;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Chooses the policy that judges a receipt. */
final class ReceiptPolicy {
    private ReceiptPolicy() {}

    /** A plain policy judges by itself. Under publishers it is the receipt's own, less what they have since revoked. */
    static Policy of(Receipt receipt, PolicySource source) throws RejectedException, FetchException {
        if (!(source instanceof PublishedPolicy published)) {
            return (Policy) source;
        }
        Optional<SignedPolicy> newest = published.follower().newest();
        Optional<PolicyEnvelope> envelope = receipt.policy();
        if (envelope.isEmpty()) {
            return new Policy(newest.orElseThrow(() -> new RejectedException(
                    Reason.WRONG_PUBLISHER,
                    "the receipt holds no signed policy, and none of these publishers is known. Give a policy to"
                            + " judge it by")));
        }
        try {
            SignedPolicy own = SignedPolicy.open(envelope.get(), published.pin());
            return newest.isEmpty() ? new Policy(own) : withRevocationsOf(newest.get(), own);
        } catch (RefusedPolicyException e) {
            throw rejection(e);
        }
    }

    /** A policy that was given unsigned has no end. */
    static void requireLive(Policy policy, Instant at) throws RejectedException {
        Optional<SignedPolicy> signed = policy.signed();
        if (signed.isPresent() && signed.get().term().hasExpired(at)) {
            throw new RejectedException(
                    Reason.POLICY_EXPIRED,
                    "policy " + signed.get().sequence() + " expired at "
                            + signed.get().term().expires() + ", and the response is of " + at);
        }
    }

    private static Policy withRevocationsOf(SignedPolicy newest, SignedPolicy own) throws RefusedPolicyException {
        own.checkPublishers(newest, newest.policy()::isRevoked);
        List<Revocation> all = new ArrayList<>(own.policy().revoked());
        all.addAll(newest.policy().revoked());
        return new Policy(own, own.policy().withRevoked(all));
    }

    private static RejectedException rejection(RefusedPolicyException e) {
        Reason reason = e.refusal() == PolicyRefusal.MALFORMED ? Reason.MALFORMED : Reason.WRONG_PUBLISHER;
        String why = String.valueOf(e.getMessage()).replaceFirst(e.refusal() + ": ", "");
        return new RejectedException(reason, "in the receipt, " + why, e);
    }
}
