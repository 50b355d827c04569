package dev.sporf.internal.protocol.log;

import dev.sporf.internal.protocol.wire.Hash;
import java.util.Map;
import java.util.Optional;

/**
 * What an attestation says of one log. The count is not quoted: only the head is.
 *
 * @param head what that many entries must replay to; absent if the log's PCR was not quoted
 */
public record LogClaim(LogName name, long count, Optional<Hash> head) {
    /** Of a log whose head is in a PCR. */
    public static LogClaim quoted(LogName name, long count, Map<Integer, Hash> pcrs) {
        return new LogClaim(name, count, Optional.ofNullable(pcrs.get(name.pcr().orElseThrow())));
    }

    /** Of a log whose head the attestation states. */
    public static LogClaim stated(LogName name, long count, Hash head) {
        return new LogClaim(name, count, Optional.of(head));
    }

    /** Whether there are entries, and a head to hold them to. */
    public boolean isAttested() {
        return count > 0 && head.isPresent();
    }

    /** Whether the log begins with the entries that were quoted. */
    public boolean isMetBy(LogReplay log) {
        return log.count() >= count && head.equals(Optional.of(log.headAt(count)));
    }

    /** Why a verifier cannot take this log for the one that was quoted; empty if it can. */
    public Optional<String> mismatch(LogReplay log) {
        if (count == 0) {
            return Optional.of("the attestation counts no entries of it. " + name.adviceIfAbsent());
        } else if (head.isEmpty()) {
            return Optional.of("the quote leaves out PCR " + name.pcr().orElseThrow() + ". " + name.adviceIfAbsent());
        } else if (log.count() < count) {
            return Optional.of("the attestation counts " + count + " entries, but " + log.count() + " were supplied");
        } else if (!isMetBy(log)) {
            return Optional.of("its first " + count + " entries do not replay to the quoted value, so entries were"
                    + " changed or hidden");
        }
        return Optional.empty();
    }
}
