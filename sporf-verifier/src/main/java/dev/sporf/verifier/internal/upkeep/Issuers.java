package dev.sporf.verifier.internal.upkeep;

import dev.sporf.internal.protocol.envelope.P256PublicKey;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.verifier.internal.policy.Issuer;
import dev.sporf.verifier.internal.policy.Machine;
import dev.sporf.verifier.internal.policy.PolicyDocument;
import dev.sporf.verifier.internal.policy.Revocation;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The upkeep of a policy's issuers and revocations. */
public final class Issuers {
    private static final Duration LONG_LIFE = Duration.ofDays(366);

    private Issuers() {}

    public static Optional<Issuer> withKey(PolicyDocument policy, P256PublicKey key) {
        return policy.issuers().stream()
                .filter(issuer -> issuer.key().equals(key))
                .findFirst();
    }

    /** Adds an issuer, or replaces the one with its key. */
    public static PolicyDocument add(PolicyDocument policy, Issuer issuer, Consumer<String> warnings) {
        if (policy.isRevoked(issuer.key().id())) {
            throw new EditException("this key has been revoked; make a new one with issuer-key");
        }
        List<Issuer> issuers = new ArrayList<>(policy.issuers());
        Optional<Issuer> old = withKey(policy, issuer.key());
        old.ifPresentOrElse(known -> issuers.set(issuers.indexOf(known), issuer), () -> issuers.add(issuer));
        if (issuers.stream().filter(other -> other.name().equals(issuer.name())).count() > 1) {
            throw new EditException(
                    "another key is the issuer " + Words.quoted(issuer.name()) + "; revoke it, or choose another name");
        }
        if (old.filter(known -> isNarrower(issuer, known)).isPresent()) {
            warnings.accept("Certificates of " + Words.quoted(issuer.name())
                    + " that go beyond its new terms are rejected. Renew them before you publish this policy.");
        }
        return policy.withIssuers(issuers);
    }

    /** The key leaves the lists, and its baseline stays for whatever takes its place. */
    public static PolicyDocument revoke(PolicyDocument policy, Revocation revocation) {
        Hash id = revocation.key();
        PolicyDocument without = policy.withMachines(policy.machines().stream()
                        .filter(machine -> !machine.key().machine().equals(id))
                        .toList())
                .withIssuers(policy.issuers().stream()
                        .filter(issuer -> !issuer.key().id().equals(id))
                        .toList());
        return policy.isRevoked(id)
                ? without
                : without.withRevoked(Stream.concat(policy.revoked().stream(), Stream.of(revocation))
                        .toList());
    }

    static List<String> weaknesses(PolicyDocument policy) {
        List<String> found = new ArrayList<>();
        for (Issuer issuer : policy.issuers()) {
            String subject = "the issuer " + Words.quoted(issuer.name()) + " ";
            if (policy.isRevoked(issuer.key().id())) {
                found.add(subject + "is revoked, so none of its machines can verify.");
            }
            if (!issuer.root().isShown()) {
                found.add(subject + "has the root " + issuer.root() + ": nothing shows that its machines have TPMs.");
            }
            if (issuer.maxLifetimeSeconds() > LONG_LIFE.toSeconds()) {
                found.add(subject + "may certify a machine for more than a year.");
            }
        }
        for (Machine machine : policy.machines()) {
            if (policy.isRevoked(machine.key().machine())) {
                found.add("the machine " + Words.quoted(machine.name()) + " is revoked, so it cannot verify.");
            }
        }
        return found;
    }

    static String describe(Issuer issuer) {
        return "the issuer " + Words.quoted(issuer.name()) + " (root: " + issuer.root() + ", baseline: "
                + Words.quoted(issuer.baseline()) + ", time baseline: "
                + issuer.timeBaseline().map(Words::quoted).orElse("none") + ", origins: "
                + String.join(" ", issuer.origins()) + ", at most " + issuer.maxLifetimeSeconds() + " s)";
    }

    private static boolean isNarrower(Issuer now, Issuer before) {
        return !now.origins().containsAll(before.origins())
                || !now.baseline().equals(before.baseline())
                || (before.timeBaseline().isPresent() && !now.timeBaseline().equals(before.timeBaseline()))
                || now.maxLifetimeSeconds() < before.maxLifetimeSeconds();
    }
}
