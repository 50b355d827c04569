package dev.sporf.verifier;

import dev.sporf.internal.protocol.log.LogClaim;
import dev.sporf.internal.protocol.log.LogName;
import dev.sporf.internal.protocol.log.LogReplay;
import dev.sporf.internal.protocol.quote.Role;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.RunId;
import dev.sporf.verifier.internal.appraisal.AppraisedLog;
import dev.sporf.verifier.internal.appraisal.LogCheck;
import dev.sporf.verifier.internal.fetch.Deadline;
import dev.sporf.verifier.internal.fetch.FetchException;
import dev.sporf.verifier.internal.fetch.ProofClient;
import dev.sporf.verifier.internal.fetch.Turns;
import dev.sporf.verifier.internal.message.Cache;
import java.net.URI;
import java.util.Optional;
import java.util.function.Predicate;

/** Remembers logs by machine and run, and fetches only their new entries. */
final class ServerLogs {
    private static final long KEPT_BYTES = 128L << 20;
    private static final int KEPT_GUESSES = 256;

    /** No quote covers a boot log's head, so one that was forged must not stand for the run's. */
    private record Name(Hash machine, Role role, RunId run, LogName log, Optional<Hash> ofBoot) {}

    /** With what it was held to. Under anything else, only its entries are of use. */
    private record Kept(AppraisedLog log, Policy policy, String baseline) {}

    private final Cache<Name, Kept> logs =
            new Cache<>(KEPT_BYTES, kept -> kept.log().replay().weight());
    private final Cache<Hash, Name> lastImaOfMachine = Cache.ofEntries(KEPT_GUESSES);
    private final Cache<URI, Name> lastImaOfServer = Cache.ofEntries(KEPT_GUESSES);
    private final Turns<Name> turns = new Turns<>();

    AppraisedLog replay(Policy policy, LogCheck wanted, ProofClient resources, Deadline deadline)
            throws FetchException {
        LogClaim claim = wanted.claim();
        String baseline = wanted.machine().baseline();
        Optional<Hash> ofBoot = claim.head().filter(head -> claim.name() == LogName.BOOT);
        Name name =
                new Name(wanted.machine().key().machine(), wanted.machine().role(), wanted.run(), claim.name(), ofBoot);
        Predicate<Kept> applies =
                kept -> kept.policy().isSameAs(policy) && kept.baseline().equals(baseline);
        Optional<Kept> known = logs.find(name).filter(applies);
        if (known.isPresent() && known.get().log().count() >= claim.count()) {
            return known.get().log();
        }
        try (Turns<Name>.Turn turn = turns.take(name, deadline)) {
            AppraisedLog start = logs.find(name)
                    .map(kept -> applies.test(kept)
                            ? kept.log()
                            : wanted.appraise(kept.log().replay()))
                    .orElseGet(() -> wanted.appraise(LogReplay.EMPTY));
            boolean isIma = claim.name() == LogName.IMA;
            AppraisedLog log = start.extendedTo(
                    isIma && start.count() == 0
                            ? fetchAfter(guess(name, resources), wanted, resources, deadline)
                            : resources.log(wanted.run(), claim, start.replay(), deadline));
            if (claim.isMetBy(log.replay())) {
                logs.put(name, new Kept(log, policy, baseline)); // Only what a quote vouches for is kept.
                if (isIma) {
                    lastImaOfMachine.put(name.machine(), name);
                    lastImaOfServer.put(resources.base(), name);
                }
            }
            return log;
        }
    }

    /** A kernel's list outlasts a server's run, and a time authority on the same host has the same one. */
    private LogReplay guess(Name name, ProofClient resources) {
        return lastImaOfMachine
                .find(name.machine())
                .or(() -> lastImaOfServer.find(resources.base()))
                .flatMap(logs::find)
                .map(kept -> kept.log().replay())
                .orElse(LogReplay.EMPTY);
    }

    /** Fetches what follows a guess at how the log begins, and that beginning only if the quote shows it to be wrong. */
    private static LogReplay fetchAfter(LogReplay guess, LogCheck wanted, ProofClient resources, Deadline deadline)
            throws FetchException {
        LogClaim claim = wanted.claim();
        // This run's quote vouches for no entry past its count.
        LogReplay start = guess.count() > claim.count()
                ? LogReplay.EMPTY.plus(guess.encoded().toArray(), claim.count())
                : guess;
        LogReplay whole = resources.log(wanted.run(), claim, start, deadline);
        if (start.count() == 0 || claim.isMetBy(whole)) {
            return whole;
        }
        LogClaim beginning = new LogClaim(claim.name(), start.count(), Optional.empty());
        return resources
                .log(wanted.run(), beginning, LogReplay.EMPTY, deadline)
                .plus(whole.encodedAfter(start), claim.count());
    }
}
