package dev.sporf.verifier.internal.enrolment;

import dev.sporf.internal.measurement.LogEntry;
import dev.sporf.internal.measurement.LogName;
import dev.sporf.internal.quote.AttestationKey;
import dev.sporf.internal.quote.Role;
import dev.sporf.internal.wire.Hash;
import dev.sporf.verifier.internal.policy.RootKind;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * A machine as it is now, as far as its own key vouches for it.
 *
 * @param root the most that can be said of where the key lives
 * @param pcrs every quoted PCR
 * @param logs those that were read and replayed
 */
public record Observation(
        Role role, AttestationKey key, RootKind root, Map<Integer, Hash> pcrs, Map<LogName, Log> logs) {

    /** From here on, PCRs can be reset while the machine runs. */
    private static final int FIRST_RESETTABLE_PCR = 16;

    /** The digests under each name, and how many violations lay between them. */
    public record Log(Map<String, Set<String>> digests, long violations) {}

    /** The PCRs that say how the machine booted. The software root's say nothing. */
    Map<Integer, Hash> bootPcrs() {
        if (root == RootKind.SOFTWARE) {
            return Map.of();
        }
        Map<Integer, Hash> boot = new TreeMap<>(pcrs);
        boot.keySet().removeIf(index -> index == LogEntry.IMA_PCR || index >= FIRST_RESETTABLE_PCR);
        return boot;
    }
}
