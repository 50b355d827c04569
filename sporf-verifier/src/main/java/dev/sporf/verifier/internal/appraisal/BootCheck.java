package dev.sporf.verifier.internal.appraisal;

import dev.sporf.internal.protocol.boot.BootLog;
import dev.sporf.internal.protocol.log.LogReplay;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.verifier.internal.policy.AllowedBoot;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The rest of attestation step 3, for a baseline that lists boots.
 *
 * @param log what to get; its one entry holds the events
 * @param quoted the PCRs
 */
public record BootCheck(LogCheck log, List<AllowedBoot> boots, Map<Integer, Hash> quoted) {
    /** The events are there if the quote vouches for them. */
    public record Result(Optional<BootLog> events, List<Finding> findings) {
        public static final Result UNCHECKED = new Result(Optional.empty(), List.of());
    }

    /** Throws a {@code MalformedException} if the entry holds no boot log. */
    public Result check(LogReplay replay) {
        Optional<String> mismatch = log.claim().mismatch(replay);
        if (mismatch.isPresent()) {
            return mismatched(mismatch.get());
        }
        BootLog events = BootLog.of(replay.entriesAfter(0).findFirst().orElseThrow());
        return events.mismatch(quoted).map(this::mismatched).orElseGet(() -> matched(events));
    }

    private Result matched(BootLog events) {
        BootMatch match = BootMatch.of(boots, events);
        Finding refusal = new Finding.Boot(log.machine(), match.nearest().name(), match.differences());
        return new Result(Optional.of(events), match.differences().isEmpty() ? List.of() : List.of(refusal));
    }

    private Result mismatched(String why) {
        return new Result(Optional.empty(), List.of(new Finding.LogMismatch(log.machine(), log.claim(), why)));
    }
}
