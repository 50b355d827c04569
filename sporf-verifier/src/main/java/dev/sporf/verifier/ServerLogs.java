package dev.sporf.verifier;

import dev.sporf.internal.protocol.log.LogName;
import dev.sporf.internal.protocol.quote.Role;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.RunId;
import dev.sporf.verifier.internal.appraisal.Cache;
import dev.sporf.verifier.internal.appraisal.LogClaim;
import dev.sporf.verifier.internal.appraisal.ReplayedLog;
import dev.sporf.verifier.internal.fetch.Deadline;
import dev.sporf.verifier.internal.fetch.FetchException;
import dev.sporf.verifier.internal.fetch.ProofClient;
import dev.sporf.verifier.internal.fetch.Turns;

/** Remembers logs by machine and run, and fetches only their new entries. */
final class ServerLogs {
    private static final long KEPT_BYTES = 128L << 20;

    /** With the role, since one key may be enrolled in both with different baselines. */
    private record Name(Hash machine, Role role, RunId run, LogName log) {}

    private final Cache<Name, ReplayedLog> logs = new Cache<>(KEPT_BYTES, ReplayedLog::weight);
    private final Turns<Name> turns = new Turns<>();

    ReplayedLog replay(LogClaim claim, ProofClient resources, Deadline deadline) throws FetchException {
        Name name = new Name(claim.machine().key().machine(), claim.machine().role(), claim.run(), claim.name());
        ReplayedLog known = logs.find(name).orElseGet(claim::emptyLog);
        if (known.count() >= claim.count()) {
            return known;
        }
        try (Turns<Name>.Turn turn = turns.take(name, deadline)) {
            ReplayedLog log = extend(logs.find(name).orElse(known), claim, resources, deadline);
            if (claim.mismatch(log).isEmpty()) {
                logs.put(name, log); // Only what a quote vouches for is kept.
            }
            return log;
        }
    }

    private static ReplayedLog extend(ReplayedLog known, LogClaim claim, ProofClient resources, Deadline deadline)
            throws FetchException {
        ReplayedLog log = known;
        while (log.count() < claim.count()) {
            long end = ProofClient.blockEnd(log.count(), claim.count());
            int room = Math.toIntExact(ProofClient.MAX_LOG_BYTES - log.bytes());
            log = log.plus(resources.measurements(claim.run(), claim.name(), log.count(), end, room, deadline), end);
            if (log.count() < end) {
                break;
            }
        }
        return log;
    }
}
