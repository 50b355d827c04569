package dev.sporf.internal.machine.time;

import dev.sporf.internal.protocol.log.LogEntry;
import dev.sporf.internal.protocol.log.LogName;
import dev.sporf.internal.protocol.log.LogReader;
import dev.sporf.internal.protocol.log.RunLogs;
import dev.sporf.internal.protocol.log.ServedLog;
import dev.sporf.internal.protocol.proof.Attestation;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.RunId;
import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** A copy of the logs of one run of a time server. Entries join it only once they replay to an attested head. */
final class LogMirror {
    private static final int MAX_BLOCK_BYTES = 16 << 20;

    private final RunId run;
    private final TimeRequests requests;
    private final RunLogs logs = new RunLogs(new ServedLog(), new ServedLog());
    private final Map<LogName, Hash> heads = new EnumMap<>(LogName.class);

    LogMirror(RunId run, TimeRequests requests) {
        this.run = run;
        this.requests = requests;
    }

    RunId run() {
        return run;
    }

    /** Fetches the entries that this attestation counts and that are not here yet. */
    RunLogs catchUp(Attestation attestation) throws IOException {
        OptionalLong imaCount = attestation.imaCount();
        if (imaCount.isPresent()) {
            catchUp(
                    LogName.IMA,
                    imaCount.getAsLong(),
                    attestation.quote().pcrs().get(LogEntry.IMA_PCR));
        }
        catchUp(LogName.APPLICATION, attestation.applicationCount(), attestation.applicationHead());
        return logs;
    }

    private void catchUp(LogName name, long count, @Nullable Hash attestedHead) throws IOException {
        ServedLog log = logs.get(name);
        List<LogEntry> entries = fetch(name, log.count(), count);
        Hash head = heads.getOrDefault(name, Hash.ZERO);
        for (LogEntry entry : entries) {
            head = entry.extend(head);
        }
        if (count < log.count() || !head.equals(attestedHead)) {
            throw new IOException("its " + name + " log does not replay to what it quoted");
        }
        for (LogEntry entry : entries) {
            log.append(entry.bytes());
            heads.put(name, entry.extend(heads.getOrDefault(name, Hash.ZERO)));
        }
    }

    private List<LogEntry> fetch(LogName name, long first, long count) throws IOException {
        List<LogEntry> entries = new ArrayList<>();
        long bytes = 0;
        long from = first;
        while (from < count) {
            long to = Math.min(count, from - from % ServedLog.BLOCK_ENTRIES + ServedLog.BLOCK_ENTRIES);
            byte[] block =
                    requests.get("measurements/" + run + "/" + name + "?from=" + from + "&to=" + to, MAX_BLOCK_BYTES);
            bytes += block.length;
            if (bytes > ServedLog.MAX_BYTES) {
                throw new IOException("its " + name + " log is over " + (ServedLog.MAX_BYTES >> 20) + " MB");
            }
            for (LogReader reader = new LogReader(block); from < to; from++) {
                if (!reader.hasNext()) {
                    throw new IOException("its " + name + " log has fewer entries than it counts");
                }
                entries.add(reader.next());
            }
        }
        return entries;
    }
}
