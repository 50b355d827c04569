package dev.sporf.internal.machine.time;

import dev.sporf.internal.protocol.log.LogClaim;
import dev.sporf.internal.protocol.log.LogEntry;
import dev.sporf.internal.protocol.log.LogName;
import dev.sporf.internal.protocol.log.LogReplay;
import dev.sporf.internal.protocol.log.RunLogs;
import dev.sporf.internal.protocol.log.ServedLog;
import dev.sporf.internal.protocol.proof.Attestation;
import dev.sporf.internal.protocol.wire.RunId;
import java.io.IOException;
import java.util.EnumMap;
import java.util.Map;

/** A copy of the logs of one run of a time server. Entries join it only once they replay to an attested head. */
final class LogMirror {
    private static final int MAX_BLOCK_BYTES = 16 << 20;

    private final RunId run;
    private final TimeRequests requests;
    private final RunLogs logs = new RunLogs(Map.of());
    private final Map<LogName, LogReplay> replayed = new EnumMap<>(LogName.class);

    LogMirror(RunId run, TimeRequests requests) {
        this.run = run;
        this.requests = requests;
    }

    RunId run() {
        return run;
    }

    /** Fetches the entries that this attestation counts and that are not here yet. */
    RunLogs catchUp(Attestation attestation) throws IOException {
        for (LogClaim claim : attestation.logs().values()) {
            catchUp(claim);
        }
        return logs;
    }

    private void catchUp(LogClaim claim) throws IOException {
        LogReplay known = replayed.getOrDefault(claim.name(), LogReplay.EMPTY);
        LogReplay log = known.download(
                run,
                claim,
                ServedLog.MAX_BYTES,
                (resource, room) -> requests.get(resource, Math.min(room, MAX_BLOCK_BYTES)));
        if (log.count() < claim.count()) {
            throw new IOException("its " + claim.name() + " log has fewer entries than it counts");
        }
        if (log.count() > claim.count() || !claim.isMetBy(log)) {
            throw new IOException("its " + claim.name() + " log does not replay to what it quoted");
        }
        for (LogEntry entry : log.entriesAfter(known.count()).toList()) {
            logs.get(claim.name()).append(entry.bytes());
        }
        replayed.put(claim.name(), log.withoutEntries());
    }
}
