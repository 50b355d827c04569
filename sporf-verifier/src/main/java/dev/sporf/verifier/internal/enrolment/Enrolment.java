package dev.sporf.verifier.internal.enrolment;

import dev.sporf.internal.protocol.log.LogName;
import dev.sporf.internal.protocol.quote.Role;
import dev.sporf.verifier.internal.policy.Baseline;
import dev.sporf.verifier.internal.policy.Machine;
import dev.sporf.verifier.internal.policy.PolicyDocument;
import dev.sporf.verifier.internal.policy.RootKind;
import dev.sporf.verifier.internal.upkeep.Words;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Adds surveyed servers to a policy. The policy keeps all that it had, but for keys that the user says are replaced,
 * and a second enrolment of the same state changes nothing.
 */
public record Enrolment(Surveys fleet, Terms terms) {
    /** The roots short of a certified TPM that the user must accept, having not shown better before. */
    public Set<RootKind> uncertifiedRoots(PolicyDocument policy) {
        Set<RootKind> roots = EnumSet.noneOf(RootKind.class);
        for (Observation observed : fleet.machines()) {
            boolean certified = find(policy, observed)
                    .filter(machine -> machine.root().isShown())
                    .isPresent();
            if (observed.root() == RootKind.SOFTWARE || !certified) {
                roots.add(observed.root());
            }
        }
        roots.removeIf(RootKind::isShown);
        return roots;
    }

    /** The policy with the fleet in it. Throws {@link UndecidedException} if the terms do not cover what was found. */
    public PolicyDocument applyTo(PolicyDocument before, Report report) {
        List<Succession> successions = Succession.in(fleet, before);
        PolicyDocument policy = settle(successions, before, report);
        for (Peers peers : Peers.among(fleet, policy)) {
            policy = growBaseline(addMachines(policy, peers, report), peers, report);
        }
        policy = new OriginBinding(terms, before, successions, report).bind(fleet, policy);
        for (Survey survey : fleet.surveys()) {
            if (!policy.schemes().contains(survey.scheme())) {
                report.changed("allowed the scheme " + Words.quoted(survey.scheme()));
            }
            policy = policy.withScheme(survey.scheme());
            if (survey.silentTimes() > 0) {
                report.warn(survey.origin() + " has " + Words.count(survey.silentTimes(), "time server")
                        + " that it has not heard from. Enrol again once it has, or a failover will be rejected.");
            }
            warnOfStandbys(survey, report);
        }
        return policy;
    }

    /** Refuses a policy under which these machines could run any application, unless the user asked for that. */
    public void requireAppraisal(PolicyDocument policy) {
        for (Observation observed : fleet.machines()) {
            Machine machine = find(policy, observed).orElseThrow();
            Optional<String> fault = ImaFitness.fault(observed);
            if (!terms.identityOnly() && fault.isPresent()) {
                throw new UndecidedException("The IMA list of " + Words.quoted(machine.name()) + " " + fault.get()
                        + " On that host, \"java -jar sporf-daemon.jar doctor\" prints the commands. To do without"
                        + " the list, set sporf.ima.log=none there.");
            }
            if (!terms.identityOnly() && !appraisesApplication(policy.baseline(machine), observed)) {
                throw new UndecidedException("Nothing shows which application " + Words.quoted(machine.name())
                        + " runs: it has no application log, as behind the daemon, and no IMA log with a jar in it."
                        + " Have IMA measure what the service reads, or add --identity-only to let it run anything.");
            }
        }
    }

    private static boolean appraisesApplication(Baseline baseline, Observation observed) {
        Set<String> measured = observed.digests(LogName.IMA).keySet();
        return baseline.demandsImage()
                || baseline.log(LogName.APPLICATION).isPresent()
                || baseline.log(LogName.IMA)
                        .filter(ima -> Witnesses.showApplication(measured, ima.required()))
                        .isPresent();
    }

    private PolicyDocument settle(List<Succession> successions, PolicyDocument before, Report report) {
        PolicyDocument policy = before;
        for (Succession succession : successions) {
            policy = switch (terms.otherKey()) {
                case JOIN -> policy;
                case REPLACE -> succession.replace(policy, report);
                case REFUSE ->
                    throw new UndecidedException(succession.describe() + " If you know why, add --replace to trust it"
                            + " instead, or --join to trust it too. If not, find out who answered.");
            };
        }
        return policy;
    }

    private void warnOfStandbys(Survey survey, Report report) {
        for (Observation standby : survey.standbys()) {
            if (fleet.machines().stream().noneMatch(standby::isOfSameMachineAs)) {
                report.warn(survey.origin() + " lists a standby time server with the key "
                        + standby.key().machine()
                        + ". No quote covers that list, so nothing was added for it. To enrol it, add --time-url.");
            }
        }
    }

    private PolicyDocument addMachines(PolicyDocument before, Peers peers, Report report) {
        PolicyDocument policy = before;
        for (Peers.Member member : peers.members()) {
            Optional<Machine> known = find(policy, member.observed());
            Machine machine = known.isPresent() ? known.get() : newMachine(policy, member, report);
            Optional<String> ofPeers = peers.baseline(policy);
            Optional<String> joined = ofPeers.isPresent() ? ofPeers : baselineOfImage(policy, machine, member, report);
            String baseline = (joined.isPresent() ? joined : baselineToJoin(policy, member)).orElse(machine.baseline());
            if (!baseline.equals(machine.baseline()) && !member.inServersProcess()) {
                report.changed(Words.quoted(machine.name()) + ": shares the baseline " + Words.quoted(baseline));
            }
            machine = withRoot(machine, member.observed(), report).withBaseline(baseline);
            policy = policy.with(machine, policy.baselines().getOrDefault(baseline, Baseline.EMPTY));
        }
        return policy;
    }

    private Optional<String> baselineOfImage(
            PolicyDocument policy, Machine machine, Peers.Member member, Report report) {
        return terms.identityOnly()
                ? Optional.empty()
                : new ImageGrowth(Words.quoted(machine.name()), member.observed(), report).baselineIn(policy);
    }

    /** The baseline of a machine of the same site, if the one that joins it passes under that as it is. */
    private Optional<String> baselineToJoin(PolicyDocument policy, Peers.Member member) {
        if (terms.otherKey() != Terms.OtherKey.JOIN
                || terms.identityOnly()
                || member.observed().role() != Role.WEB) {
            return Optional.empty();
        }
        List<String> site = terms.origins().isEmpty() ? List.of(member.survey().origin()) : terms.origins();
        return policy.machines().stream()
                .filter(other -> other.role() == Role.WEB && site.stream().anyMatch(other::speaksFor))
                .filter(other -> BaselineGrowth.isNeedless(policy.baseline(other), member.observed()))
                .map(Machine::baseline)
                .findFirst();
    }

    private PolicyDocument growBaseline(PolicyDocument policy, Peers peers, Report report) {
        Machine first = find(policy, peers.members().get(0).observed()).orElseThrow();
        Baseline before = policy.baseline(first);
        Baseline after = before;
        for (Peers.Member member : peers.members()) {
            Machine machine = find(policy, member.observed()).orElseThrow();
            if (!member.inServersProcess()) {
                after = terms.identityOnly()
                        ? keep(machine, after, report)
                        : grow(machine, after, member.observed(), report);
            }
        }
        // Nothing passes under images that have no platform yet, so there is nothing to keep unchanged.
        boolean isBlank = before.boot().imagePrefixes().filter(List::isEmpty).isPresent();
        boolean copy = !after.equals(before) && !isBlank && isShared(policy, first, peers);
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
        String name = unusedName(policy, member.survey().nameFor(observed));
        report.changed("added the " + observed.role() + " machine " + Words.quoted(name) + " (root: " + observed.root()
                + ", key " + observed.key().machine() + ")");
        return new Machine(name, observed.role(), observed.key(), observed.root(), name, Optional.empty());
    }

    private static Machine withRoot(Machine machine, Observation observed, Report report) {
        if (observed.root() == RootKind.SOFTWARE && machine.root() != RootKind.SOFTWARE) {
            throw new UndecidedException(Words.quoted(machine.name()) + " has the root " + machine.root()
                    + " in the policy, but says that its key is the software root's. Correct the policy.");
        }
        if (!observed.root().isShown() || observed.root().compareTo(machine.root()) <= 0) {
            return machine;
        }
        report.changed(
                Words.quoted(machine.name()) + ": raised the root from " + machine.root() + " to " + observed.root());
        return new Machine(
                machine.name(), machine.role(), machine.key(), observed.root(), machine.baseline(), machine.origins());
    }

    private static Baseline keep(Machine machine, Baseline baseline, Report report) {
        if (!baseline.equals(Baseline.EMPTY)) {
            report.warn(Words.quoted(machine.name()) + " keeps its baseline " + Words.quoted(machine.baseline())
                    + " and is still appraised. To appraise nothing, enrol into a new policy file.");
        }
        return baseline;
    }

    private Baseline grow(Machine machine, Baseline before, Observation observed, Report report) {
        if (before.demandsImage()) {
            return new ImageGrowth(Words.quoted(machine.name()), observed, report).grow(before, terms.pcrs());
        }
        Optional<String> release = terms.release().filter(name -> observed.role() == Role.WEB);
        Baseline after = new BaselineGrowth(machine.name(), observed, terms.allowUnmeasured(), report)
                .grow(before, release, terms.pcrs());
        if (!after.equals(before)) {
            report.warn("A baseline taken from a live host is taken on trust: whatever runs there now is allowed."
                    + " Review it against your build.");
        }
        if (observed.root() != RootKind.SOFTWARE && after.log(LogName.IMA).isEmpty()) {
            report.warn(Words.quoted(machine.name()) + " offers no IMA log, so only its boot and what its process"
                    + " says about itself are appraised. Root there can lie about the rest.");
        }
        return after;
    }

    private static Machine withOwnBaseline(PolicyDocument policy, Machine machine, Report report) {
        String name = unusedName(policy, machine.name() + "-baseline");
        report.changed(Words.quoted(machine.name()) + ": moved to the new baseline " + Words.quoted(name)
                + ", a copy of " + Words.quoted(machine.baseline()) + ", which other machines keep unchanged");
        return machine.withBaseline(name);
    }

    private static boolean isShared(PolicyDocument policy, Machine machine, Peers owners) {
        return policy.machines().stream()
                        .filter(other -> !owners.include(other))
                        .anyMatch(other -> other.baseline().equals(machine.baseline()))
                || policy.issuers().stream()
                        .anyMatch(issuer -> issuer.baselines().contains(machine.baseline()));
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
