package dev.sporf.verifier.internal.policy;

import dev.sporf.internal.protocol.envelope.P256PublicKey;
import dev.sporf.internal.protocol.quote.Role;
import java.util.List;
import java.util.Optional;

/**
 * A key that may certify machines.
 *
 * @param origins all that its machines may speak for, as {@link Origins} spells them
 * @param baseline the name of the baseline that its web servers are held to
 * @param timeBaseline that of its time servers; without one, it certifies none
 * @param root the most that its machines' roots count for
 */
public record Issuer(
        String name,
        P256PublicKey key,
        List<String> origins,
        String baseline,
        Optional<String> timeBaseline,
        RootKind root,
        long maxLifetimeSeconds) {

    public Issuer {
        origins = origins.stream().distinct().toList();
    }

    /** The name of the baseline that it gives to this role, if it may certify that at all. */
    public Optional<String> baseline(Role role) {
        return role == Role.WEB ? Optional.of(baseline) : timeBaseline;
    }

    /** The names of the baselines that it needs. */
    public List<String> baselines() {
        return timeBaseline.map(time -> List.of(baseline, time)).orElse(List.of(baseline));
    }
}
