package dev.sporf.verifier.internal.appraisal;

import dev.sporf.internal.protocol.log.LogEntry;
import dev.sporf.internal.protocol.log.LogName;
import dev.sporf.internal.protocol.proof.Attestation;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.RunId;
import dev.sporf.verifier.internal.policy.LogBaseline;
import dev.sporf.verifier.internal.policy.Machine;
import java.util.Optional;

/**
 * What an attestation, whose quote has verified, says of one log.
 *
 * @param count 0 if the machine has no such log
 * @param head what that many entries must replay to; absent if PCR 10 was not quoted
 */
public record LogClaim(
        Machine machine, RunId run, LogName name, long count, Optional<Hash> head, LogBaseline baseline) {
    public static LogClaim of(Machine machine, Attestation attestation, LogName name, LogBaseline baseline) {
        Optional<Hash> head = name == LogName.IMA
                ? Optional.ofNullable(attestation.quote().pcrs().get(LogEntry.IMA_PCR))
                : Optional.of(attestation.applicationHead());
        return new LogClaim(
                machine, attestation.run(), name, attestation.count(name).orElse(0), head, baseline);
    }

    public ReplayedLog emptyLog() {
        return ReplayedLog.empty(baseline);
    }

    /** Why this log is not the one that was quoted; empty if it is. */
    public Optional<String> mismatch(ReplayedLog log) {
        if (count == 0) {
            return Optional.of("the attestation counts no entries of it. " + howToSwitchOn());
        } else if (head.isEmpty()) {
            return Optional.of("the quote leaves out PCR 10. " + howToSwitchOn());
        } else if (log.count() < count) {
            return Optional.of("the attestation counts " + count + " entries, but " + log.count() + " were supplied");
        } else if (!log.headAt(count).equals(head.get())) {
            return Optional.of("its first " + count + " entries do not replay to the quoted value, so entries were"
                    + " changed or hidden");
        }
        return Optional.empty();
    }

    private String howToSwitchOn() {
        return name == LogName.IMA ? "Check sporf.ima.log on that machine" : "Check that machine's start-up log";
    }
}
