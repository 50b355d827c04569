package dev.sporf.verifier.internal.enrolment;

import dev.sporf.internal.measurement.LogName;
import dev.sporf.internal.quote.Role;
import dev.sporf.verifier.internal.policy.Baseline;
import dev.sporf.verifier.internal.policy.Machine;
import dev.sporf.verifier.internal.policy.PolicyDocument;
import dev.sporf.verifier.internal.policy.RootKind;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Adds surveyed servers to a policy. The policy keeps all that it had, and a second enrolment of the same state
 * changes nothing.
 *
 * @param origins those that the web servers may speak for; when empty, nothing is recorded
 * @param identityOnly whether to add the keys alone
 */
public record Enrolment(Fleet fleet, List<String> origins, boolean identityOnly) {
    /** The roots short of a certified TPM that the user must accept, having not shown better before. */
    public Set<RootKind> uncertifiedRoots(PolicyDocument policy) {
        Set<RootKind> roots = EnumSet.noneOf(RootKind.class);
        for (Observation observed : fleet.machines()) {
            boolean certified = find(policy, observed)
                    .filter(machine -> machine.root() == RootKind.TPM)
                    .isPresent();
            if (observed.root() == RootKind.SOFTWARE || !certified) {
                roots.add(observed.root());
            }
        }
        roots.remove(RootKind.TPM);
        return roots;
    }

    public PolicyDocument applyTo(PolicyDocument before, Report report) {
        PolicyDocument policy = before;
        for (Peers peers : Peers.among(fleet, before)) {
            policy = growBaseline(addMachines(policy, peers, report), peers, report);
        }
        for (Survey survey : fleet.surveys()) {
            if (!policy.schemes().contains(survey.scheme())) {
                report.changed("allowed the scheme " + Report.quoted(survey.scheme()));
            }
            policy = policy.withScheme(survey.scheme());
            if (survey.silentTimes() > 0) {
                report.warn(survey.origin() + " has " + Report.count(survey.silentTimes(), "time server")
                        + " that it has not heard from. Enrol again once it has, or a failover will be rejected.");
            }
        }
        return policy;
    }

    private PolicyDocument addMachines(PolicyDocument before, Peers peers, Report report) {
        PolicyDocument policy = before;
        for (Peers.Member member : peers.members()) {
            Optional<Machine> known = find(policy, member.observed());
            Machine machine = known.isPresent() ? known.get() : newMachine(policy, member, report);
            String baseline = peers.baseline(policy).orElse(machine.baseline());
            if (!baseline.equals(machine.baseline()) && !member.inServersProcess()) {
                report.changed(Report.quoted(machine.name()) + ": shares the baseline " + Report.quoted(baseline));
            }
            machine = withRoot(machine, member.observed(), report).withBaseline(baseline);
            if (machine.role() == Role.WEB) {
                machine = withOrigins(machine, member.survey(), report);
            }
            policy = policy.with(machine, policy.baselines().getOrDefault(baseline, Baseline.EMPTY));
        }
        return policy;
    }

    private PolicyDocument growBaseline(PolicyDocument policy, Peers peers, Report report) {
        Machine first = find(policy, peers.members().get(0).observed()).orElseThrow();
        Baseline before = policy.baseline(first);
        Baseline after = before;
        for (Peers.Member member : peers.members()) {
            Machine machine = find(policy, member.observed()).orElseThrow();
            if (!member.inServersProcess()) {
                after = identityOnly ? keep(machine, after, report) : grow(machine, after, member.observed(), report);
            }
        }
        boolean copy = !after.equals(before) && isShared(policy, first, peers);
        String name = copy ? withOwnBaseline(policy, first, report).baseline() : first.baseline();
        PolicyDocument grown = policy;
        for (Machine machine : policy.machines()) {
            if (peers.include(machine)) {
                grown = grown.with(machine.withBaseline(name), after);
            }
        }
        return grown;
    }

    private static Machine newMachine(PolicyDocument policy, Peers.Member member, Report report) {
        Observation observed = member.observed();
        String usual = member.survey().nameFor(observed);
        if (policy.machines().stream().anyMatch(other -> other.name().equals(usual))) {
            report.warn(Report.quoted(usual) + " was enrolled at this address with another key, and both are now"
                    + " trusted. If it was replaced, delete it from the policy; if not, find out who answered.");
        }
        String name = unusedName(policy, usual);
        report.changed("added the " + observed.role() + " machine " + Report.quoted(name) + " (root: " + observed.root()
                + ", key " + observed.key().machine() + ")");
        return new Machine(name, observed.role(), observed.key(), observed.root(), name, Optional.empty());
    }

    private static Machine withRoot(Machine machine, Observation observed, Report report) {
        if (observed.root() == RootKind.SOFTWARE && machine.root() != RootKind.SOFTWARE) {
            report.warn(Report.quoted(machine.name()) + " has the root " + machine.root()
                    + " in the policy, but says that its key is the software root's. Correct the policy.");
        }
        if (observed.root() != RootKind.TPM || machine.root() == RootKind.TPM) {
            return machine;
        }
        report.changed(Report.quoted(machine.name()) + ": raised the root from " + machine.root() + " to tpm");
        return new Machine(
                machine.name(), machine.role(), machine.key(), RootKind.TPM, machine.baseline(), machine.origins());
    }

    private Machine withOrigins(Machine machine, Survey survey, Report report) {
        List<String> all = new ArrayList<>(machine.origins().orElse(List.of()));
        all.addAll(origins);
        Machine changed = origins.isEmpty() ? machine : machine.withOrigins(all);
        if (!changed.equals(machine)) {
            report.changed(Report.quoted(machine.name()) + ": may speak only for "
                    + String.join(", ", changed.origins().orElseThrow()));
        }
        if (!changed.speaksFor(survey.origin())) {
            report.warn(Report.quoted(machine.name()) + " may not speak for " + survey.origin()
                    + ", where it was enrolled. To fetch from there, add --origin " + survey.origin() + ".");
        }
        return changed;
    }

    private static Baseline keep(Machine machine, Baseline baseline, Report report) {
        if (!baseline.equals(Baseline.EMPTY)) {
            report.warn(Report.quoted(machine.name()) + " keeps its baseline " + Report.quoted(machine.baseline())
                    + " and is still appraised. To appraise nothing, enrol into a new policy file.");
        }
        return baseline;
    }

    private static Baseline grow(Machine machine, Baseline before, Observation observed, Report report) {
        Baseline after = new BaselineGrowth(machine.name(), observed, report).grow(before);
        if (!after.equals(before)) {
            report.warn("A baseline taken from a live host is taken on trust: whatever runs there now is allowed."
                    + " Review it against your build.");
        }
        if (observed.root() != RootKind.SOFTWARE && after.log(LogName.IMA).isEmpty()) {
            report.warn(Report.quoted(machine.name()) + " offers no IMA log, so only its boot and what its process"
                    + " says about itself are appraised. Root there can lie about the rest.");
        }
        return after;
    }

    private static Machine withOwnBaseline(PolicyDocument policy, Machine machine, Report report) {
        String name = unusedName(policy, machine.name() + "-baseline");
        report.changed(Report.quoted(machine.name()) + ": moved to the new baseline " + Report.quoted(name)
                + ", a copy of " + Report.quoted(machine.baseline()) + ", which other machines keep unchanged");
        return machine.withBaseline(name);
    }

    private static boolean isShared(PolicyDocument policy, Machine machine, Peers owners) {
        return policy.machines().stream()
                .filter(other -> !owners.include(other))
                .anyMatch(other -> other.baseline().equals(machine.baseline()));
    }

    private static String unusedName(PolicyDocument policy, String wanted) {
        Set<String> taken = new HashSet<>(policy.baselines().keySet());
        policy.machines().forEach(machine -> taken.add(machine.name()));
        String name = wanted;
        for (int suffix = 2; taken.contains(name); suffix++) {
            name = wanted + "-" + suffix;
        }
        return name;
    }

    private static Optional<Machine> find(PolicyDocument policy, Observation observed) {
        return policy.machine(observed.key().machine(), observed.role());
    }
}
