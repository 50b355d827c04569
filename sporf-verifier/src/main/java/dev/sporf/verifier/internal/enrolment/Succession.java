package dev.sporf.verifier.internal.enrolment;

import dev.sporf.internal.protocol.quote.Role;
import dev.sporf.verifier.internal.policy.Machine;
import dev.sporf.verifier.internal.policy.PolicyDocument;
import dev.sporf.verifier.internal.upkeep.Edits;
import dev.sporf.verifier.internal.upkeep.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * An address at which other keys answer than were enrolled there.
 *
 * @param absent the machines of that address that did not answer, there or elsewhere in the fleet
 * @param arrived those of the same role that answered instead
 */
record Succession(String origin, List<Machine> absent, List<Observation> arrived) {
    static List<Succession> in(Surveys fleet, PolicyDocument policy) {
        List<Succession> all = new ArrayList<>();
        for (String origin :
                fleet.surveys().stream().map(Survey::origin).distinct().toList()) {
            List<Survey> there = fleet.surveys().stream()
                    .filter(survey -> survey.origin().equals(origin))
                    .toList();
            Stream.of(Role.values()).map(role -> at(there, role, fleet, policy)).forEach(all::add);
        }
        all.removeIf(succession -> succession.absent.isEmpty() || succession.arrived.isEmpty());
        return all;
    }

    private static Succession at(List<Survey> there, Role role, Surveys fleet, PolicyDocument policy) {
        Survey address = there.get(0);
        List<Machine> incumbents = policy.machines().stream()
                .filter(machine -> machine.role() == role && isAt(address, machine, policy))
                .toList();
        List<Machine> absent =
                incumbents.stream().filter(machine -> !fleet.shows(machine)).toList();
        // A time server serves several addresses, and is named after one of them.
        List<Machine> expected = role == Role.WEB ? incumbents : policy.machines();
        List<Observation> arrived = new ArrayList<>();
        for (Observation observed : new Surveys(there).machines()) {
            if (observed.role() == role
                    && expected.stream().noneMatch(observed::isOf)
                    && arrived.stream().noneMatch(observed::isOfSameMachineAs)) {
                arrived.add(observed);
            }
        }
        return new Succession(address.origin(), absent, arrived);
    }

    // A time authority has no origins, but is named after its web server.
    private static boolean isAt(Survey address, Machine machine, PolicyDocument policy) {
        return address.isAddressOf(machine)
                || policy.machines().stream()
                        .anyMatch(web ->
                                machine.name().equals(web.name() + Survey.TIME_SUFFIX) && address.isAddressOf(web));
    }

    /** What happened, as a sentence. */
    String describe() {
        return "The policy has "
                + Words.names(absent.stream().map(Machine::name).toList()) + " at " + origin + ", but the "
                + arrived.get(0).role() + " key " + arrived.get(0).key().machine() + " answers there.";
    }

    /** Hands each absent machine's place to one that arrived. */
    PolicyDocument replace(PolicyDocument before, Report report) {
        if (absent.size() > arrived.size()) {
            throw new UndecidedException(describe() + " It is unknown which of them it replaces: add --join, and then"
                    + " remove the old one with policy drop --machine.");
        }
        PolicyDocument policy = before;
        for (int i = 0; i < absent.size(); i++) {
            policy = replace(policy, absent.get(i), arrived.get(i), report);
        }
        return policy;
    }

    private static PolicyDocument replace(PolicyDocument policy, Machine old, Observation heir, Report report) {
        List<Machine> machines = new ArrayList<>(policy.machines());
        int place = machines.indexOf(old);
        if (place < 0) {
            return policy; // It had two addresses, and was replaced at the other.
        }
        String gone =
                Words.quoted(old.name()) + ": dropped the key " + old.key().machine();
        if (machines.stream().anyMatch(heir::isOf)) {
            report.changed(gone);
            return Edits.withoutMachines(policy, List.of(old));
        }
        report.changed(gone + " for " + heir.key().machine() + " (root: " + heir.root() + ")");
        String name = old.name().replace(Survey.mark(old.key()), Survey.mark(heir.key()));
        machines.set(place, new Machine(name, old.role(), heir.key(), heir.root(), old.baseline(), old.origins()));
        return policy.withMachines(machines);
    }
}
