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
 * @param issuer the name of the one that certified it; absent for a machine that the policy lists
 */
public record Machine(
        String name,
        Role role,
        AttestationKey key,
        RootKind root,
        String baseline,
        Optional<List<String>> origins,
        Optional<String> issuer) {

    public Machine {
        origins = origins.map(listed -> listed.stream().distinct().toList());
    }

    /** One that a policy lists. */
    public Machine(
            String name,
            Role role,
            AttestationKey key,
            RootKind root,
            String baseline,
            Optional<List<String>> origins) {
        this(name, role, key, root, baseline, origins, Optional.empty());
    }

    /** Takes an origin in lower case and without a default port. */
    public boolean speaksFor(String origin) {
        return origins.map(listed -> listed.contains(origin)).orElse(true);
    }

    public boolean is(Hash id, Role wanted) {
        return role == wanted && key.machine().equals(id);
    }

    public Machine withOrigins(List<String> listed) {
        return new Machine(name, role, key, root, baseline, Optional.of(listed), issuer);
    }

    public Machine withAnyOrigin() {
        return new Machine(name, role, key, root, baseline, Optional.empty(), issuer);
    }

    /** Whether this is a web server that could answer for every other site of its policy. */
    public boolean isUnbound() {
        return role == Role.WEB && origins.isEmpty();
    }

    public Machine withBaseline(String baselineName) {
        return new Machine(name, role, key, root, baselineName, origins, issuer);
    }
}
