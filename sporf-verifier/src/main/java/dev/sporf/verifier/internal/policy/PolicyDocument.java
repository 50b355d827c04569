package dev.sporf.verifier.internal.policy;

import dev.sporf.internal.protocol.proof.KeyLeaf;
import dev.sporf.internal.protocol.quote.Role;
import dev.sporf.internal.protocol.wire.Hash;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** The machines that a verifier trusts, and the states that it accepts them in. */
public record PolicyDocument(
        long maxAgeSeconds, List<String> schemes, List<Machine> machines, Map<String, Baseline> baselines) {

    public static final int VERSION = 1;

    /** The defaults, and no machine. */
    public static final PolicyDocument EMPTY = new PolicyDocument(30, List.of(KeyLeaf.ECDSA_P256), List.of(), Map.of());

    public PolicyDocument {
        schemes = schemes.stream().distinct().toList();
        machines = List.copyOf(machines);
        baselines = Collections.unmodifiableMap(new LinkedHashMap<>(baselines));
        for (Machine machine : machines) {
            if (!baselines.containsKey(machine.baseline())) {
                throw new IllegalArgumentException("No baseline is named " + machine.baseline());
            }
        }
    }

    /** Finds a machine by the hash of its attestation key. */
    public Optional<Machine> machine(Hash id, Role role) {
        return machines.stream().filter(machine -> machine.is(id, role)).findFirst();
    }

    public Baseline baseline(Machine machine) {
        return Objects.requireNonNull(baselines.get(machine.baseline()));
    }

    public PolicyDocument withScheme(String scheme) {
        List<String> more = new ArrayList<>(schemes);
        more.add(scheme);
        return new PolicyDocument(maxAgeSeconds, more, machines, baselines);
    }

    /** Adds a machine and its baseline, or replaces them where they stand. */
    public PolicyDocument with(Machine machine, Baseline baseline) {
        List<Machine> changedMachines = new ArrayList<>(machines);
        machine(machine.key().machine(), machine.role())
                .ifPresentOrElse(
                        old -> changedMachines.set(machines.indexOf(old), machine), () -> changedMachines.add(machine));
        Map<String, Baseline> changedBaselines = new LinkedHashMap<>(baselines);
        changedBaselines.put(machine.baseline(), baseline);
        return new PolicyDocument(maxAgeSeconds, schemes, changedMachines, changedBaselines);
    }
}
