package dev.sporf.verifier.internal.appraisal;

import dev.sporf.internal.protocol.log.LogClaim;
import dev.sporf.internal.protocol.log.LogEntry;
import dev.sporf.internal.protocol.log.LogName;
import dev.sporf.internal.protocol.log.LogReplay;
import dev.sporf.internal.protocol.proof.Attestation;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.RunId;
import dev.sporf.verifier.internal.policy.ListedRelease;
import dev.sporf.verifier.internal.policy.LogBaseline;
import dev.sporf.verifier.internal.policy.Machine;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Attestation step 4 for one log, of a machine whose quote has verified.
 *
 * @param aggregated the quoted PCRs, if the log may begin with a {@code boot_aggregate} of them that is not listed
 */
public record LogCheck(
        Machine machine,
        RunId run,
        LogClaim claim,
        LogBaseline baseline,
        List<ListedRelease> releases,
        Optional<Map<Integer, Hash>> aggregated) {
    /** Only to get the boot log by, since a {@link BootCheck} judges it. */
    static LogCheck ofBoot(Machine machine, Attestation attestation) {
        return new LogCheck(
                machine,
                attestation.run(),
                attestation.log(LogName.BOOT),
                LogBaseline.EMPTY,
                List.of(),
                Optional.empty());
    }

    /** Holds a log to this baseline, from its first entry. */
    public AppraisedLog appraise(LogReplay replay) {
        return new AppraisedLog(baseline, new ReleaseTally(claim.name(), baseline, releases), aggregated.isPresent())
                .extendedTo(replay);
    }

    /** In the protocol's order, and lazily. The entries of a log that was not quoted are not judged. */
    public Stream<Finding> findings(AppraisedLog log, BootCheck.Result boot) {
        Optional<String> mismatch = claim.mismatch(log.replay());
        if (mismatch.isPresent()) {
            return Stream.of(new Finding.LogMismatch(machine, claim, mismatch.get()));
        }
        Optional<LogEntry> aggregate =
                log.aggregate().filter(entry -> !BootAggregate.sumsUp(entry, aggregated.orElseThrow(), boot.events()));
        return Stream.concat(
                Stream.concat(aggregate.stream(), log.refused(claim.count())).map(this::refusal),
                log.missing(claim.count()).map(name -> new Finding.Missing(machine, claim.name(), name)));
    }

    private Finding refusal(LogEntry entry) {
        return entry.isViolation()
                ? new Finding.Violation(machine, claim.name(), entry.name())
                : new Finding.Entry(machine, claim.name(), entry.name(), entry.digest());
    }
}
