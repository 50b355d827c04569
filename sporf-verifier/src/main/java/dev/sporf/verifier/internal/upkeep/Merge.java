package dev.sporf.verifier.internal.upkeep;

import dev.sporf.internal.protocol.quote.Role;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.verifier.internal.policy.Baseline;
import dev.sporf.verifier.internal.policy.Issuer;
import dev.sporf.verifier.internal.policy.Machine;
import dev.sporf.verifier.internal.policy.PolicyDocument;
import dev.sporf.verifier.internal.policy.Revocation;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Adds one policy to another. Where the two cannot both hold, the first stands, with a warning. */
public final class Merge {
    private Merge() {}

    public static PolicyDocument of(PolicyDocument first, PolicyDocument second, Consumer<String> warnings) {
        if (first.equals(PolicyDocument.EMPTY)) {
            return second;
        }
        if (first.maxAgeSeconds() != second.maxAgeSeconds()) {
            warnings.accept("kept maxAgeSeconds at " + first.maxAgeSeconds() + ", not " + second.maxAgeSeconds() + ".");
        }
        PolicyDocument merged = first;
        for (String scheme : second.schemes()) {
            merged = merged.withScheme(scheme);
        }
        for (Map.Entry<String, Baseline> theirs : second.baselines().entrySet()) {
            Baseline ours = first.baselines().getOrDefault(theirs.getKey(), theirs.getValue());
            if (ours.demandsImage() != theirs.getValue().demandsImage()) {
                throw new EditException("the baseline " + Words.quoted(theirs.getKey())
                        + " demands an image in only one of the policies. Rename it in one");
            } else if (!ours.equals(theirs.getValue())) {
                warnings.accept(
                        "Both policies have the baseline " + Words.quoted(theirs.getKey()) + ". Its machines may"
                                + " now run what either allowed, and must show what either pinned or required.");
            }
            merged = merged.withBaseline(theirs.getKey(), union(ours, theirs.getValue()));
        }
        for (Machine theirs : second.machines()) {
            Optional<Machine> ours = merged.machine(theirs.key().machine(), theirs.role());
            Machine machine = ours.isPresent() ? combine(ours.get(), theirs, warnings) : named(merged, theirs);
            merged = merged.with(machine, merged.baseline(machine));
        }
        for (Issuer theirs : second.issuers()) {
            merged = withIssuer(merged, theirs, warnings);
        }
        return withRevoked(Requirements.add(merged, second.requiredSources()), second.revoked());
    }

    /** Refuses to let a server that lists no origins answer for the sites that only the other policy has. */
    public static void requireOrigins(PolicyDocument first, PolicyDocument second) {
        List<Machine> added = serversOnlyIn(second, first);
        Stream<Machine> ours = addsSites(second, first) ? first.machines().stream() : Stream.empty();
        Stream<Machine> theirs = addsSites(first, second) ? added.stream() : Stream.empty();
        List<String> unbound = Stream.concat(ours, theirs)
                .filter(Machine::isUnbound)
                .map(Machine::name)
                .toList();
        if (!unbound.isEmpty()) {
            throw new EditException("no origins are listed for " + Words.names(unbound) + ", which could then answer"
                    + " for the other policy's sites. Enrol each with --origin first, or add --any-origin");
        }
    }

    private static Baseline union(Baseline ours, Baseline theirs) {
        return ours.releases().isEmpty() && theirs.releases().isEmpty()
                ? Edits.union(ours, theirs)
                : Edits.union(Releases.readyForReleases(ours), Releases.readyForReleases(theirs));
    }

    private static boolean addsSites(PolicyDocument policy, PolicyDocument other) {
        return !serversOnlyIn(policy, other).isEmpty()
                || policy.issuers().stream()
                        .anyMatch(issuer -> find(other, issuer).isEmpty());
    }

    // An issuer reaches every machine that it will ever certify, so its terms are never widened in passing.
    private static PolicyDocument withIssuer(PolicyDocument policy, Issuer theirs, Consumer<String> warnings) {
        Optional<Issuer> ours = find(policy, theirs);
        if (ours.isPresent()) {
            if (!ours.get().equals(renamed(theirs, ours.get().name()))) {
                warnings.accept("the issuer " + Words.quoted(ours.get().name()) + " is in both policies on different"
                        + " terms, and keeps its own.");
            }
            return policy;
        }
        List<Issuer> issuers = new ArrayList<>(policy.issuers());
        issuers.add(renamed(
                theirs, unused(theirs.name(), issuers.stream().map(Issuer::name).toList())));
        return policy.withIssuers(issuers);
    }

    private static Optional<Issuer> find(PolicyDocument policy, Issuer issuer) {
        return policy.issuers().stream()
                .filter(listed -> listed.key().equals(issuer.key()))
                .findFirst();
    }

    private static Issuer renamed(Issuer issuer, String name) {
        return new Issuer(
                name,
                issuer.key(),
                issuer.origins(),
                issuer.baseline(),
                issuer.timeBaseline(),
                issuer.root(),
                issuer.maxLifetimeSeconds());
    }

    private static PolicyDocument withRevoked(PolicyDocument policy, List<Revocation> more) {
        Set<Hash> known = policy.revoked().stream().map(Revocation::key).collect(Collectors.toSet());
        Stream<Revocation> added = more.stream().filter(revocation -> !known.contains(revocation.key()));
        return policy.withRevoked(
                Stream.concat(policy.revoked().stream(), added).toList());
    }

    private static String unused(String wanted, List<String> taken) {
        String name = wanted;
        for (int suffix = 2; taken.contains(name); suffix++) {
            name = wanted + "-" + suffix;
        }
        return name;
    }

    private static List<Machine> serversOnlyIn(PolicyDocument policy, PolicyDocument other) {
        return policy.machines().stream()
                .filter(machine -> machine.role() == Role.WEB
                        && other.machine(machine.key().machine(), Role.WEB).isEmpty())
                .toList();
    }

    private static Machine combine(Machine ours, Machine theirs, Consumer<String> warnings) {
        String keeps = Words.quoted(ours.name()) + " is in both policies, and keeps ";
        if (ours.root() != theirs.root()) {
            warnings.accept(keeps + "the root " + ours.root() + ", not " + theirs.root() + ".");
        }
        if (!ours.baseline().equals(theirs.baseline())) {
            warnings.accept(keeps + "the baseline " + Words.quoted(ours.baseline()) + ", not "
                    + Words.quoted(theirs.baseline()) + ".");
        }
        if (ours.origins().isPresent() && theirs.origins().isPresent()) {
            List<String> origins = new ArrayList<>(ours.origins().get());
            origins.addAll(theirs.origins().get());
            return ours.withOrigins(origins);
        }
        if (!ours.origins().equals(theirs.origins())) {
            warnings.accept(keeps + "its origins, though only one of the policies limits them.");
        }
        return ours;
    }

    private static Machine named(PolicyDocument policy, Machine machine) {
        String name = unused(
                machine.name(), policy.machines().stream().map(Machine::name).toList());
        return new Machine(name, machine.role(), machine.key(), machine.root(), machine.baseline(), machine.origins());
    }
}
