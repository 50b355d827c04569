package dev.sporf.verifier.internal.policy;

import dev.sporf.internal.protocol.quote.AttestationKey;
import dev.sporf.internal.protocol.quote.Role;
import dev.sporf.internal.protocol.wire.Hash;
import java.util.List;
import java.util.Optional;

/**
 * An enrolled attestation key.
 *
 * @param baseline the name of the baseline that it is held to
 * @param origins those that it may speak for, as {@link Origins} spells them; absent for any
 */
public record Machine(
        String name, Role role, AttestationKey key, RootKind root, String baseline, Optional<List<String>> origins) {

    public Machine {
        origins = origins.map(listed -> listed.stream().distinct().toList());
    }

    /** Takes an origin in lower case and without a default port. */
    public boolean speaksFor(String origin) {
        return origins.map(listed -> listed.contains(origin)).orElse(true);
    }

    public boolean is(Hash id, Role wanted) {
        return role == wanted && key.machine().equals(id);
    }

    public Machine withOrigins(List<String> listed) {
        return new Machine(name, role, key, root, baseline, Optional.of(listed));
    }

    public Machine withAnyOrigin() {
        return new Machine(name, role, key, root, baseline, Optional.empty());
    }

    /** Whether this is a web server that could answer for every other site of its policy. */
    public boolean isUnbound() {
        return role == Role.WEB && origins.isEmpty();
    }

    public Machine withBaseline(String baselineName) {
        return new Machine(name, role, key, root, baselineName, origins);
    }
}
