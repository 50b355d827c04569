package dev.sporf.verifier.internal.upkeep;

import dev.sporf.internal.protocol.quote.Role;
import dev.sporf.verifier.internal.policy.Baseline;
import dev.sporf.verifier.internal.policy.Machine;
import dev.sporf.verifier.internal.policy.PolicyDocument;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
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
            if (!ours.equals(theirs.getValue())) {
                warnings.accept(
                        "Both policies have the baseline " + Words.quoted(theirs.getKey()) + ". Its machines may"
                                + " now run what either allowed, and must show what either pinned or required.");
            }
            merged = Edits.withBaseline(merged, theirs.getKey(), Edits.union(ours, theirs.getValue()));
        }
        for (Machine theirs : second.machines()) {
            Optional<Machine> ours = merged.machine(theirs.key().machine(), theirs.role());
            Machine machine = ours.isPresent() ? combine(ours.get(), theirs, warnings) : named(merged, theirs);
            merged = merged.with(machine, merged.baseline(machine));
        }
        return merged;
    }

    /** Refuses to let a server that lists no origins answer for the sites that only the other policy has. */
    public static void requireOrigins(PolicyDocument first, PolicyDocument second) {
        List<Machine> added = serversOnlyIn(second, first);
        Stream<Machine> ours = added.isEmpty() ? Stream.empty() : first.machines().stream();
        Stream<Machine> theirs = serversOnlyIn(first, second).isEmpty() ? Stream.empty() : added.stream();
        List<String> unbound = Stream.concat(ours, theirs)
                .filter(Machine::isUnbound)
                .map(Machine::name)
                .toList();
        if (!unbound.isEmpty()) {
            throw new EditException("no origins are listed for " + Words.names(unbound) + ", which could then answer"
                    + " for the other policy's sites. Enrol each with --origin first, or add --any-origin");
        }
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
        List<String> taken = policy.machines().stream().map(Machine::name).toList();
        String name = machine.name();
        for (int suffix = 2; taken.contains(name); suffix++) {
            name = machine.name() + "-" + suffix;
        }
        return new Machine(name, machine.role(), machine.key(), machine.root(), machine.baseline(), machine.origins());
    }
}
