package dev.sporf.verifier;

import dev.sporf.internal.protocol.log.LogClaim;
import dev.sporf.internal.protocol.log.LogName;
import dev.sporf.internal.protocol.quote.Role;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.RunId;
import dev.sporf.verifier.internal.appraisal.AppraisedLog;
import dev.sporf.verifier.internal.appraisal.Cache;
import dev.sporf.verifier.internal.appraisal.LogCheck;
import dev.sporf.verifier.internal.fetch.Deadline;
import dev.sporf.verifier.internal.fetch.FetchException;
import dev.sporf.verifier.internal.fetch.ProofClient;
import dev.sporf.verifier.internal.fetch.Turns;

/** Remembers logs by machine and run, and fetches only their new entries. */
final class ServerLogs {
    private static final long KEPT_BYTES = 128L << 20;

    /** With the role, since one key may be enrolled in both with different baselines. */
    private record Name(Hash machine, Role role, RunId run, LogName log) {}

    private final Cache<Name, AppraisedLog> logs =
            new Cache<>(KEPT_BYTES, log -> log.replay().weight());
    private final Turns<Name> turns = new Turns<>();

    AppraisedLog replay(LogCheck wanted, ProofClient resources, Deadline deadline) throws FetchException {
        LogClaim claim = wanted.claim();
        Name name = new Name(wanted.machine().key().machine(), wanted.machine().role(), wanted.run(), claim.name());
        AppraisedLog known = logs.find(name).orElseGet(() -> new AppraisedLog(wanted.baseline()));
        if (known.count() >= claim.count()) {
            return known;
        }
        try (Turns<Name>.Turn turn = turns.take(name, deadline)) {
            known = logs.find(name).orElse(known);
            AppraisedLog log = known.extendedTo(resources.log(wanted.run(), claim, known.replay(), deadline));
            if (claim.isMetBy(log.replay())) {
                logs.put(name, log); // Only what a quote vouches for is kept.
            }
            return log;
        }
    }
}
