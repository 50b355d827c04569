package dev.sporf.verifier.internal.cli;

import dev.sporf.internal.protocol.envelope.Envelope;
import dev.sporf.internal.protocol.envelope.P256PrivateKey;
import dev.sporf.internal.protocol.envelope.P256PublicKey;
import dev.sporf.internal.protocol.envelope.PolicyTerm;
import dev.sporf.internal.protocol.wire.JsonObject;
import dev.sporf.internal.protocol.wire.JsonValue;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.internal.protocol.wire.SavedText;
import dev.sporf.internal.protocol.wire.Text;
import dev.sporf.verifier.internal.policy.Issuer;
import dev.sporf.verifier.internal.policy.PolicyDocument;
import dev.sporf.verifier.internal.policy.PolicyReader;
import dev.sporf.verifier.internal.publishing.Handover;
import dev.sporf.verifier.internal.publishing.PolicyEnvelope;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Signs the next policy of a series. The file that it replaces gives the sequence so far, and the handovers. */
final class Publication {
    private final EnvelopeFile output;
    private final List<P256PrivateKey> keys;
    private final @Nullable Long sequence;
    private final Duration life;
    private final List<Envelope> handovers;
    private final List<String> warnings = new ArrayList<>();
    private String summary = "";

    /** Finds what is wrong with the arguments, before a command changes anything. */
    Publication(Path output, List<Path> keys, @Nullable Long sequence, Duration life, List<Path> handovers) {
        this.output = new EnvelopeFile(output);
        this.keys = keys.stream().map(PemFiles::readPrivate).toList();
        this.sequence = sequence;
        this.life = life;
        this.handovers = handovers.stream()
                .map(file -> new EnvelopeFile(file).read("the handover", Publication::readHandover))
                .toList();
        nextSequence(previous());
    }

    /** A plain policy's text, as it is signed. */
    static String policyText(Path file) {
        try {
            String text = SavedText.decode(Inputs.file("the policy", file, PolicyEnvelope.MAX_BYTES));
            PolicyReader.read(text);
            return text;
        } catch (MalformedException e) {
            throw Failure.cannot("read the policy", file, e);
        }
    }

    static long checkSequence(long sequence) {
        if (sequence < 0 || sequence > Text.MAX_NUMBER) {
            throw Failure.usage("a sequence is a whole number from 0 to 2^53, not " + sequence);
        }
        return sequence;
    }

    void publish(Path policy, Console console) {
        String text = policyText(policy);
        output.update(() -> sign(text));
        console.err().println("wrote " + output + ": " + summary);
        warnings.forEach(console::warn);
    }

    private JsonObject sign(String policy) {
        Optional<PolicyEnvelope> previous = previous();
        Instant now = Instant.now().truncatedTo(ChronoUnit.SECONDS);
        PolicyTerm term = new PolicyTerm(nextSequence(previous), now, now.plus(life));
        PolicyEnvelope next = PolicyEnvelope.unsigned(term, policy, chain(previous));
        for (P256PrivateKey key : keys) {
            next = next.signedBy(key);
        }
        checkHandedOver(next, term);
        if (previous.isPresent()) {
            compare(previous.get(), next);
        }
        summary = "policy " + term.sequence() + ", which expires at " + term.expires()
                + (keys.isEmpty() ? ". Nobody has signed it yet; see policy cosign" : ", signed by " + signers());
        return next.toJson();
    }

    private Optional<PolicyEnvelope> previous() {
        try {
            return output.replaced().map(PolicyEnvelope::read);
        } catch (MalformedException e) {
            throw Failure.cannot("replace", output.path(), e);
        }
    }

    private long nextSequence(Optional<PolicyEnvelope> previous) {
        if (sequence != null) {
            return checkSequence(sequence);
        }
        try {
            return checkSequence(
                    previous.map(last -> PolicyTerm.read(last.payload()).sequence() + 1)
                            .orElseThrow(
                                    () -> Failure.usage(
                                            "give --sequence, since " + output
                                                    + " holds no signed policy to count on from. It must be above every one published so far")));
        } catch (MalformedException e) {
            throw Failure.cannot("count on from", output.path(), e);
        }
    }

    private static Envelope readHandover(JsonValue json) {
        Envelope envelope = Envelope.read(json, Handover.PAYLOAD_TYPE);
        Handover.read(envelope).lacking(envelope).ifPresent(lack -> {
            throw new MalformedException(lack + "; see policy cosign");
        });
        return envelope;
    }

    private List<Envelope> chain(Optional<PolicyEnvelope> previous) {
        List<Envelope> all =
                new ArrayList<>(previous.map(PolicyEnvelope::handovers).orElse(List.of()));
        all.addAll(handovers);
        TreeMap<Long, Envelope> chain = new TreeMap<>();
        for (Envelope envelope : all) {
            Handover handover = Handover.read(envelope);
            Envelope same = chain.put(handover.sequence(), envelope);
            if (same != null && !Handover.read(same).equals(handover)) {
                throw new MalformedException("two handovers begin at sequence " + handover.sequence());
            }
        }
        List<Handover> steps = chain.values().stream().map(Handover::read).toList();
        for (int i = 1; i < steps.size(); i++) {
            if (!steps.get(i).from().equals(steps.get(i - 1).to())) {
                throw new MalformedException("the handover at sequence "
                        + steps.get(i).sequence() + " is from " + steps.get(i).from() + ", but the one before it is to "
                        + steps.get(i - 1).to());
            }
            requireNoReturn(steps.get(i), steps.subList(0, i));
        }
        return List.copyOf(chain.values());
    }

    // A handover never expires, and a new client could not tell that this pin is younger than it.
    private static void requireNoReturn(Handover next, List<Handover> earlier) {
        for (Handover old : earlier) {
            if (old.from().equals(next.to())) {
                throw new MalformedException("the handover at sequence " + next.sequence() + " goes back to "
                        + next.to() + ", so the one at " + old.sequence()
                        + " could be replayed to every new client. Hand over to publishers with a new key");
            }
        }
    }

    // Only clients can say what they take. But arguments that contradict each other are wrong usage.
    private void checkHandedOver(PolicyEnvelope next, PolicyTerm term) {
        if (next.handovers().isEmpty()) {
            return;
        }
        Handover last = Handover.read(next.handovers().get(next.handovers().size() - 1));
        if (term.sequence() < last.sequence() || !last.to().keys().containsAll(signers())) {
            String fault = "after its handover, this policy needs a sequence from " + last.sequence()
                    + " on, and is signed by " + last.to();
            if (!handovers.isEmpty()) {
                throw new MalformedException(fault);
            }
            warnings.add(fault);
        } else if (signers().size() < last.to().threshold()) {
            warnings.add("clients will not take it until " + last.to() + " have signed; see policy cosign");
        }
    }

    private void compare(PolicyEnvelope previous, PolicyEnvelope next) {
        if (!keys.isEmpty()
                && next.handovers().isEmpty()
                && !previous.envelope().signatures().isEmpty()
                && previous.envelope().signers(signers()).isEmpty()) {
            warnings.add("the policy that it replaces was signed by other keys. Clients that pin only those will refuse"
                    + " this one; a change of keys needs policy handover");
        }
        try {
            long last = PolicyTerm.read(previous.payload()).sequence();
            if (PolicyTerm.read(next.payload()).sequence() <= last) {
                warnings.add("it replaces policy " + last + ", and clients that have seen that will refuse this one");
            }
            Set<String> before = origins(previous);
            Set<String> after = origins(next);
            if (!before.isEmpty() && !after.isEmpty() && Collections.disjoint(before, after)) {
                warnings.add("it has no origin in common with the policy that it replaces. A key signs one policy:"
                        + " give each site and each environment its own");
            }
        } catch (MalformedException e) {
            warnings.add("the policy that it replaces could not be read: " + e.getMessage());
        }
    }

    private static Set<String> origins(PolicyEnvelope envelope) {
        PolicyDocument policy = PolicyReader.read(envelope.payload().get("policy"));
        return Stream.concat(
                        policy.machines().stream().flatMap(machine -> machine.origins().stream()),
                        policy.issuers().stream().map(Issuer::origins))
                .flatMap(List::stream)
                .collect(Collectors.toSet());
    }

    private List<P256PublicKey> signers() {
        return keys.stream().map(P256PrivateKey::publicKey).distinct().toList();
    }
}
