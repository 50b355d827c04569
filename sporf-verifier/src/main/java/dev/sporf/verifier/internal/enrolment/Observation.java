package dev.sporf.verifier.internal.enrolment;

import dev.sporf.internal.protocol.boot.BootLog;
import dev.sporf.internal.protocol.log.LogEntry;
import dev.sporf.internal.protocol.log.LogName;
import dev.sporf.internal.protocol.quote.AttestationKey;
import dev.sporf.internal.protocol.quote.Role;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.verifier.internal.policy.Machine;
import dev.sporf.verifier.internal.policy.RootKind;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;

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

    /** A log's entries, in order. */
    public record Log(List<LogEntry> entries) {
        /** The digests under each name. Violations have neither. */
        public Map<String, Set<String>> digests() {
            return digests(entry -> true);
        }

        Map<String, Set<String>> digests(Predicate<LogEntry> wanted) {
            Map<String, Set<String>> digests = new LinkedHashMap<>();
            for (LogEntry entry : entries) {
                if (!entry.isViolation() && wanted.test(entry)) {
                    digests.computeIfAbsent(entry.name(), unused -> new LinkedHashSet<>())
                            .add(entry.digest());
                }
            }
            return digests;
        }

        boolean isStartOf(List<LogEntry> later) {
            return entries.size() <= later.size() && entries.equals(later.subList(0, entries.size()));
        }

        public long violations() {
            return entries.stream().filter(LogEntry::isViolation).count();
        }
    }

    /** The boot log, if a verifier could judge by it, or else why not. */
    record Boot(Optional<BootLog> log, String whyNot) {}

    Boot boot() {
        List<LogEntry> entries = entries(LogName.BOOT);
        if (entries.isEmpty()) {
            return new Boot(Optional.empty(), "it serves no boot log (see sporf.boot.log, and its start-up log)");
        }
        BootLog log = BootLog.of(entries.get(0));
        return log.mismatch(pcrs)
                .map(why -> new Boot(Optional.empty(), "its boot log does not match: " + why))
                .orElseGet(() -> new Boot(Optional.of(log), ""));
    }

    /** What a log holds; nothing if it was not read. */
    Map<String, Set<String>> digests(LogName name) {
        return Optional.ofNullable(logs.get(name)).map(Log::digests).orElse(Map.of());
    }

    boolean isOf(Machine machine) {
        return machine.is(key.machine(), role);
    }

    boolean isOfSameMachineAs(Observation other) {
        return role == other.role && key.equals(other.key);
    }

    /** Whether both booted the same way and run the same release. What else IMA measured depends on their work. */
    boolean isLike(Observation other) {
        return role == other.role
                && !logs.isEmpty()
                && logs.keySet().equals(other.logs.keySet())
                && BootGrowth.essence(this).equals(BootGrowth.essence(other))
                && digests(LogName.APPLICATION).equals(other.digests(LogName.APPLICATION))
                && witnesses().equals(other.witnesses());
    }

    private List<String> witnesses() {
        return new Witnesses(digests(LogName.IMA), digests(LogName.APPLICATION)).lasting();
    }

    /** Whether the other showed all that this one did, and perhaps later entries. */
    boolean isEarlierViewOf(Observation other) {
        return logs.keySet().equals(other.logs.keySet())
                && bootPcrs().equals(other.bootPcrs())
                && logs.entrySet().stream().allMatch(log -> log.getValue().isStartOf(other.entries(log.getKey())));
    }

    List<LogEntry> entries(LogName name) {
        return Optional.ofNullable(logs.get(name)).map(Log::entries).orElse(List.of());
    }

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
