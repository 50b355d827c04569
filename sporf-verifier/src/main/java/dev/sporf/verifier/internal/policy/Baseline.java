package dev.sporf.verifier.internal.policy;

import dev.sporf.internal.protocol.log.LogName;
import dev.sporf.internal.protocol.wire.Hash;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/**
 * The states that a machine may be in. A PCR or log that is not named here is not appraised.
 *
 * @param pcrs the allowed values of each pinned PCR
 */
public record Baseline(Map<Integer, Set<Hash>> pcrs, Map<LogName, LogBaseline> logs) {
    /** Appraises nothing. */
    public static final Baseline EMPTY = new Baseline(Map.of(), Map.of());

    public Baseline {
        pcrs = Multimaps.copyOf(new TreeMap<>(pcrs));
        logs = Map.copyOf(logs);
    }

    public Optional<LogBaseline> log(LogName name) {
        return Optional.ofNullable(logs.get(name));
    }

    /** This baseline with more PCR values beside its own. */
    public Baseline plus(Map<Integer, Set<Hash>> more) {
        return new Baseline(Multimaps.union(pcrs, more), logs);
    }

    public Baseline with(LogName name, LogBaseline log) {
        Map<LogName, LogBaseline> changed = new HashMap<>(logs);
        changed.put(name, log);
        return new Baseline(pcrs, changed);
    }
}
