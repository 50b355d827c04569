package dev.sporf.verifier.internal.policy;

import dev.sporf.internal.protocol.log.LogName;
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
import java.util.stream.Stream;

/**
 * The machines that a verifier trusts, and the states that it accepts them in. Edit one through its {@code with}
 * methods, which lose no other field.
 */
public record PolicyDocument(
        long maxAgeSeconds,
        List<String> schemes,
        List<Machine> machines,
        List<Issuer> issuers,
        List<Revocation> revoked,
        List<RequiredSource> requiredSources,
        Map<String, Baseline> baselines) {

    /** The newest that this verifier reads. */
    public static final int VERSION = 2;

    /** The defaults, and no machine. */
    public static final PolicyDocument EMPTY =
            new PolicyDocument(30, List.of(KeyLeaf.ECDSA_P256), List.of(), List.of(), List.of(), List.of(), Map.of());

    public PolicyDocument {
        schemes = schemes.stream().distinct().toList();
        machines = List.copyOf(machines);
        issuers = List.copyOf(issuers);
        revoked = revoked.stream().distinct().toList();
        requiredSources = List.copyOf(requiredSources);
        baselines = Collections.unmodifiableMap(new LinkedHashMap<>(baselines));
        for (String name : baselinesOf(machines, issuers).toList()) {
            if (!baselines.containsKey(name)) {
                throw new IllegalArgumentException("No baseline is named " + name);
            }
        }
    }

    /** The lowest version that can say this, so that an edit locks out no verifier needlessly. */
    public int version() {
        boolean hasReleases = baselines.values().stream()
                .anyMatch(baseline -> !baseline.releases().isEmpty());
        boolean hasConfidentialVm = machines.stream().anyMatch(machine -> machine.root() == RootKind.CONFIDENTIAL_VM);
        boolean hasBoots = baselines.values().stream()
                .anyMatch(baseline -> !baseline.boot().equals(BootBaseline.EMPTY));
        boolean hasFormerReleases = baselines.values().stream()
                .flatMap(baseline -> baseline.log(LogName.IMA).stream())
                .anyMatch(log -> !log.formerReleases().isEmpty());
        return hasReleases
                        || hasFormerReleases
                        || hasBoots
                        || hasConfidentialVm
                        || !issuers.isEmpty()
                        || !revoked.isEmpty()
                        || !requiredSources.isEmpty()
                ? 2
                : 1;
    }

    /** Finds a machine by the hash of its attestation key. */
    public Optional<Machine> machine(Hash id, Role role) {
        return machines.stream().filter(machine -> machine.is(id, role)).findFirst();
    }

    public boolean isRevoked(Hash key) {
        return revoked.stream().anyMatch(revocation -> revocation.key().equals(key));
    }

    public Baseline baseline(Machine machine) {
        return Objects.requireNonNull(baselines.get(machine.baseline()));
    }

    /** Whether a machine or an issuer names this baseline. */
    public boolean uses(String baseline) {
        return baselinesOf(machines, issuers).anyMatch(baseline::equals);
    }

    public PolicyDocument withMaxAge(long seconds) {
        return new PolicyDocument(seconds, schemes, machines, issuers, revoked, requiredSources, baselines);
    }

    public PolicyDocument withScheme(String scheme) {
        List<String> more = new ArrayList<>(schemes);
        more.add(scheme);
        return new PolicyDocument(maxAgeSeconds, more, machines, issuers, revoked, requiredSources, baselines);
    }

    public PolicyDocument withMachines(List<Machine> changed) {
        return new PolicyDocument(maxAgeSeconds, schemes, changed, issuers, revoked, requiredSources, baselines);
    }

    public PolicyDocument withIssuers(List<Issuer> changed) {
        return new PolicyDocument(maxAgeSeconds, schemes, machines, changed, revoked, requiredSources, baselines);
    }

    public PolicyDocument withRevoked(List<Revocation> changed) {
        return new PolicyDocument(maxAgeSeconds, schemes, machines, issuers, changed, requiredSources, baselines);
    }

    public PolicyDocument withRequiredSources(List<RequiredSource> changed) {
        return new PolicyDocument(maxAgeSeconds, schemes, machines, issuers, revoked, changed, baselines);
    }

    public PolicyDocument withBaselines(Map<String, Baseline> changed) {
        return new PolicyDocument(maxAgeSeconds, schemes, machines, issuers, revoked, requiredSources, changed);
    }

    /** Adds a baseline, or replaces it where it stands. */
    public PolicyDocument withBaseline(String name, Baseline baseline) {
        Map<String, Baseline> changed = new LinkedHashMap<>(baselines);
        changed.put(name, baseline);
        return withBaselines(changed);
    }

    /** Adds a machine and its baseline, or replaces them where they stand. */
    public PolicyDocument with(Machine machine, Baseline baseline) {
        List<Machine> changed = new ArrayList<>(machines);
        machine(machine.key().machine(), machine.role())
                .ifPresentOrElse(old -> changed.set(machines.indexOf(old), machine), () -> changed.add(machine));
        return withBaseline(machine.baseline(), baseline).withMachines(changed);
    }

    private static Stream<String> baselinesOf(List<Machine> machines, List<Issuer> issuers) {
        return Stream.concat(
                machines.stream().map(Machine::baseline),
                issuers.stream().flatMap(issuer -> issuer.baselines().stream()));
    }
}
