package dev.sporf.verifier.internal.upkeep;

import dev.sporf.internal.protocol.log.LogName;
import dev.sporf.verifier.internal.policy.Baseline;
import dev.sporf.verifier.internal.policy.LogBaseline;
import dev.sporf.verifier.internal.policy.Machine;
import dev.sporf.verifier.internal.policy.PolicyDocument;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The changes to a policy that need no judgement. */
public final class Edits {
    private Edits() {}

    /** Allows what either allows, and requires what either requires. */
    public static Baseline union(Baseline first, Baseline second) {
        Baseline union = first.plus(second.pcrs()).withBoot(first.boot().plus(second.boot()));
        for (Map.Entry<LogName, LogBaseline> log : second.logs().entrySet()) {
            LogDraft draft = new LogDraft().add(first.log(log.getKey()).orElse(LogBaseline.EMPTY));
            union = union.with(log.getKey(), draft.add(log.getValue()).build());
        }
        return union.withReleases(Releases.union(first.releases(), second.releases()));
    }

    /** Removes a machine, by its name or its key's hash, and its baseline if no other machine has that. */
    public static PolicyDocument withoutMachine(PolicyDocument policy, String nameOrKey) {
        List<Machine> found = policy.machines().stream()
                .filter(machine ->
                        machine.name().equals(nameOrKey) || id(machine).equalsIgnoreCase(nameOrKey))
                .toList();
        if (found.isEmpty()) {
            List<String> known = policy.machines().stream().map(Machine::name).toList();
            throw new EditException("no machine is named " + Words.quoted(nameOrKey)
                    + (known.isEmpty() ? "" : "; there are " + Words.names(known)));
        }
        List<String> keys = found.stream().map(Edits::id).distinct().toList();
        if (keys.size() > 1) {
            throw new EditException(
                    "several machines have that name; give one of the keys " + String.join(", ", keys) + " instead");
        }
        return withoutMachines(policy, found);
    }

    /** Removes machines, and the baselines that no others have, unless those list images for the next to boot. */
    public static PolicyDocument withoutMachines(PolicyDocument policy, List<Machine> found) {
        List<Machine> machines = new ArrayList<>(policy.machines());
        machines.removeAll(found);
        PolicyDocument fewer = policy.withMachines(machines);
        Map<String, Baseline> baselines = new LinkedHashMap<>(policy.baselines());
        found.stream()
                .map(Machine::baseline)
                .filter(baseline -> !fewer.uses(baseline)
                        && !baselines.getOrDefault(baseline, Baseline.EMPTY).demandsImage())
                .forEach(baselines::remove);
        return fewer.withBaselines(baselines);
    }

    private static String id(Machine machine) {
        return machine.key().machine().toString();
    }
}
