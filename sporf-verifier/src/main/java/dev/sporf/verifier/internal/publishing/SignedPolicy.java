package dev.sporf.verifier.internal.publishing;

import static dev.sporf.verifier.internal.publishing.PolicyRefusal.LOWER_SEQUENCE;
import static dev.sporf.verifier.internal.publishing.PolicyRefusal.MALFORMED;
import static dev.sporf.verifier.internal.publishing.PolicyRefusal.POLICY_EXPIRED;
import static dev.sporf.verifier.internal.publishing.PolicyRefusal.REUSED_SEQUENCE;
import static dev.sporf.verifier.internal.publishing.PolicyRefusal.WRONG_PUBLISHER;

import dev.sporf.internal.protocol.envelope.Envelope;
import dev.sporf.internal.protocol.envelope.P256PublicKey;
import dev.sporf.internal.protocol.envelope.PolicyTerm;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.JsonValue;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.internal.protocol.wire.Text;
import dev.sporf.verifier.internal.policy.PolicyDocument;
import dev.sporf.verifier.internal.policy.PolicyReader;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** A policy that has verified under a client's pin. It may have expired. */
public final class SignedPolicy {
    private final PolicyEnvelope envelope;
    private final List<Handover> handovers;
    private final Publishers publishers;
    private final List<P256PublicKey> signers;
    private final PolicyTerm term;
    private final PolicyDocument policy;

    private SignedPolicy(PolicyEnvelope envelope, Publishers pin) throws RefusedPolicyException {
        this.envelope = envelope;
        this.handovers = follow(envelope.handovers(), pin);
        this.publishers = handovers.isEmpty() ? pin : last(handovers).to();
        this.signers = envelope.envelope().signers(publishers.keys());
        if (signers.size() < publishers.threshold()) {
            throw new RefusedPolicyException(
                    WRONG_PUBLISHER,
                    "the policy must be signed by " + publishers + ", but "
                            + (signers.isEmpty() ? "is not" : "is only by " + signers));
        }
        JsonValue payload = envelope.payload();
        refuseOtherFields(payload, "sequence", "issued", "expires", "policy");
        this.term = PolicyTerm.read(payload);
        if (!handovers.isEmpty() && sequence() < last(handovers).sequence()) {
            throw new RefusedPolicyException(
                    WRONG_PUBLISHER,
                    "the policy has sequence " + sequence() + ", but its keys took over only at "
                            + last(handovers).sequence());
        }
        this.policy = PolicyReader.read(payload.get("policy"));
    }

    public static SignedPolicy open(byte[] saved, Publishers pin) throws RefusedPolicyException {
        try {
            return open(PolicyEnvelope.read(saved), pin);
        } catch (MalformedException e) {
            throw malformed(e);
        }
    }

    public static SignedPolicy open(PolicyEnvelope envelope, Publishers pin) throws RefusedPolicyException {
        try {
            return new SignedPolicy(envelope, pin);
        } catch (MalformedException e) {
            throw malformed(e);
        }
    }

    // One that does not start from the publishers so far is passed over, since a pin may be younger than it.
    private static List<Handover> follow(List<Envelope> offered, Publishers pin) throws RefusedPolicyException {
        List<Handover> followed = new ArrayList<>();
        Publishers current = pin;
        for (Envelope envelope : offered) {
            if (!current.haveSigned(envelope)) {
                continue;
            }
            Handover handover = Handover.read(envelope);
            if (!handover.from().equals(current)) {
                continue;
            }
            if (!handover.to().haveSigned(envelope)) {
                throw new RefusedPolicyException(
                        WRONG_PUBLISHER, "the handover to " + handover.to() + " is not signed by them");
            }
            if (!followed.isEmpty() && handover.sequence() <= last(followed).sequence()) {
                throw new MalformedException("the handovers' sequences do not rise");
            }
            followed.add(handover);
            current = handover.to();
        }
        return List.copyOf(followed);
    }

    /**
     * Whether this takes the place of one that is held under the same pin. Neither's expiry matters.
     *
     * @return false if it is the one that is held
     */
    public boolean supersedes(SignedPolicy held) throws RefusedPolicyException {
        if (sequence() < held.sequence()) {
            throw new RefusedPolicyException(
                    LOWER_SEQUENCE, "the policy has sequence " + sequence() + ", but " + held.sequence() + " was seen");
        }
        boolean same =
                envelope.envelope().payload().equals(held.envelope.envelope().payload());
        if (same && startsWith(held.handovers, handovers)) {
            return false;
        }
        if (!startsWith(handovers, held.handovers)) {
            throw handedOver(held);
        }
        if (sequence() == held.sequence() && !same) {
            throw new RefusedPolicyException(
                    REUSED_SEQUENCE, "another policy with sequence " + sequence() + " was seen before");
        }
        return true;
    }

    /**
     * Holds a policy from a receipt against what the newest known one, under the same pin, says of its publishers.
     *
     * @param revoked whether the newest policy revokes the key with this id
     */
    public void checkPublishers(SignedPolicy newest, Predicate<Hash> revoked) throws RefusedPolicyException {
        List<Handover> known = newest.handovers.stream()
                .filter(handover -> handover.sequence() <= sequence())
                .toList();
        if (!startsWith(handovers, known)) {
            throw handedOver(newest);
        }
        // A handover that the newest policy carries stands, even if the keys that made it were revoked since.
        boolean handedOverByRevoked = handovers.stream()
                .skip(known.size())
                .flatMap(handover -> handover.from().keys().stream())
                .anyMatch(key -> revoked.test(key.id()));
        if (handedOverByRevoked
                || signers.stream().filter(key -> !revoked.test(key.id())).count() < publishers.threshold()) {
            throw new RefusedPolicyException(
                    WRONG_PUBLISHER, "policy " + sequence() + " rests on a publisher's key that was revoked");
        }
    }

    public void checkLive(Instant now) throws RefusedPolicyException {
        if (term.hasExpired(now)) {
            throw new RefusedPolicyException(POLICY_EXPIRED, "policy " + sequence() + " expired at " + term.expires());
        }
    }

    public PolicyDocument policy() {
        return policy;
    }

    public PolicyTerm term() {
        return term;
    }

    public long sequence() {
        return term.sequence();
    }

    /** Who publishes now: the pin, or those whom its handovers lead to. */
    public Publishers publishers() {
        return publishers;
    }

    /** What to keep, for a receipt or across a restart. */
    public PolicyEnvelope envelope() {
        return envelope;
    }

    /** A signed field that this verifier does not know could be a restriction. */
    static void refuseOtherFields(JsonValue json, String... known) {
        for (String name : json.fields().keySet()) {
            if (!List.of(known).contains(name)) {
                throw json.malformed("unknown field \"" + Text.printable(name) + "\"; upgrade the verifier");
            }
        }
    }

    private RefusedPolicyException handedOver(SignedPolicy known) {
        return new RefusedPolicyException(
                WRONG_PUBLISHER, "policy " + sequence() + " lacks a handover that led to " + known.publishers);
    }

    private static RefusedPolicyException malformed(MalformedException e) {
        return new RefusedPolicyException(MALFORMED, String.valueOf(e.getMessage()));
    }

    private static boolean startsWith(List<Handover> chain, List<Handover> start) {
        return chain.size() >= start.size() && chain.subList(0, start.size()).equals(start);
    }

    private static Handover last(List<Handover> chain) {
        return chain.get(chain.size() - 1);
    }
}
