package dev.sporf.verifier;

import dev.sporf.internal.protocol.log.LogEntry;
import dev.sporf.internal.protocol.log.LogName;
import dev.sporf.internal.protocol.proof.Attestation;
import dev.sporf.internal.protocol.proof.Epoch;
import dev.sporf.internal.protocol.quote.BadQuoteException;
import dev.sporf.internal.protocol.quote.QuoteInfo;
import dev.sporf.internal.protocol.quote.Role;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.internal.protocol.wire.Text;
import dev.sporf.verifier.internal.appraisal.LogClaim;
import dev.sporf.verifier.internal.appraisal.ReplayedLog;
import dev.sporf.verifier.internal.fetch.FetchException;
import dev.sporf.verifier.internal.policy.Baseline;
import dev.sporf.verifier.internal.policy.LogBaseline;
import dev.sporf.verifier.internal.policy.Machine;
import dev.sporf.verifier.internal.policy.PolicyDocument;
import java.time.Duration;
import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Checks an epoch's two attestations against a policy. Its age is for the caller to check, at each use. */
final class EpochCheck {
    private final PolicyDocument policy;
    private final Duration maxAge;

    EpochCheck(Policy policy) {
        this.policy = policy.document();
        this.maxAge = policy.maxAge();
    }

    CheckedEpoch check(Epoch epoch, LogSource logs) throws RejectedException, FetchException {
        CheckedEpoch.Party web = check(epoch.attestation(), Role.WEB, epoch.qualifyingData(), logs);
        CheckedEpoch.Party clock =
                check(epoch.time().attestation(), Role.TIME, epoch.time().qualifyingData(), logs);
        return new CheckedEpoch(epoch, web, clock, maxAge);
    }

    private CheckedEpoch.Party check(Attestation attestation, Role role, Hash qualifyingData, LogSource source)
            throws RejectedException, FetchException {
        Machine machine = findMachine(attestation, role);
        QuoteInfo quote = checkQuote(machine, attestation, qualifyingData);
        Baseline baseline = policy.baseline(machine);
        checkPcrs(machine, baseline, attestation.quote().pcrs());
        Map<LogName, ReplayedLog> logs = new EnumMap<>(LogName.class);
        for (LogName name : LogName.values()) {
            Optional<LogBaseline> allowed = baseline.log(name);
            if (allowed.isPresent()) {
                logs.put(name, checkLog(LogClaim.of(machine, attestation, name, allowed.get()), source));
            }
        }
        return new CheckedEpoch.Party(machine, attestation.run(), quote, logs);
    }

    // Attestation step 1.
    private Machine findMachine(Attestation attestation, Role role) throws RejectedException {
        return policy.machine(attestation.machine(), role)
                .orElseThrow(() -> new RejectedException(
                        Reason.UNKNOWN_MACHINE,
                        "the policy has no " + role + " machine with the attestation key " + attestation.machine()
                                + ". If the server is yours and is new or has new keys, enrol it"));
    }

    // Attestation step 2.
    private static QuoteInfo checkQuote(Machine machine, Attestation attestation, Hash qualifyingData)
            throws RejectedException {
        try {
            return machine.key().verify(attestation.quote(), qualifyingData);
        } catch (BadQuoteException e) {
            throw new RejectedException(
                    Reason.BAD_QUOTE,
                    on(machine) + e.getMessage() + ". The proof was changed on the way, or is not that machine's",
                    e);
        }
    }

    // Attestation step 3.
    private static void checkPcrs(Machine machine, Baseline baseline, Map<Integer, Hash> quoted)
            throws RejectedException {
        for (Map.Entry<Integer, Set<Hash>> pinned : baseline.pcrs().entrySet()) {
            Hash value = quoted.get(pinned.getKey());
            if (value == null || !pinned.getValue().contains(value)) {
                String found = value == null ? " is not quoted" : " is " + value;
                throw new RejectedException(
                        Reason.PCR_NOT_ALLOWED,
                        on(machine) + "PCR " + pinned.getKey() + found + ", which " + baselineOf(machine)
                                + " does not allow. If its firmware, kernel or boot settings were meant to change,"
                                + " enrol it again");
            }
        }
    }

    // Attestation step 4.
    private static ReplayedLog checkLog(LogClaim claim, LogSource source) throws RejectedException, FetchException {
        String subject = on(claim.machine()) + "the " + claim.name() + " log ";
        ReplayedLog log;
        try {
            log = source.replay(claim);
        } catch (MalformedException e) {
            throw new RejectedException(Reason.MALFORMED, subject + "does not parse: " + e.getMessage(), e);
        }
        Optional<String> mismatch = claim.mismatch(log);
        if (mismatch.isPresent()) {
            throw new RejectedException(Reason.LOG_MISMATCH, subject + "does not match: " + mismatch.get());
        }
        Optional<LogEntry> refused = log.firstRefused(claim.count());
        if (refused.isPresent()) {
            throw new RejectedException(
                    Reason.MEASUREMENT_NOT_ALLOWED, subject + refusal(refused.get(), claim.machine()));
        }
        Optional<String> missing = log.firstMissing(claim.count());
        if (missing.isPresent()) {
            throw new RejectedException(
                    Reason.MEASUREMENT_MISSING,
                    subject + "has no entry for " + Text.printable(missing.get()) + ", which "
                            + baselineOf(claim.machine()) + " requires. Check that measuring is switched on there");
        }
        return log;
    }

    private static String refusal(LogEntry entry, Machine machine) {
        String name = Text.printable(entry.name());
        if (entry.isViolation()) {
            return "has a violation, said to be for " + name + ": a file was open for writing while it was measured."
                    + " Keep such files out of the IMA policy, or set allowViolations in " + baselineOf(machine);
        }
        if (entry.name().startsWith("unmeasured/")) {
            return "has " + name + ", which stands for any code: it was changed while the server ran, or could not be"
                    + " measured. Restart the server on code that is known";
        }
        return "has " + name + " with " + Text.printable(entry.digest()) + ", which " + baselineOf(machine)
                + " does not allow. If that is meant to run there, add the digest or enrol the machine again";
    }

    private static String on(Machine machine) {
        return "on " + Text.printable(machine.name()) + ", ";
    }

    private static String baselineOf(Machine machine) {
        return "the baseline \"" + Text.printable(machine.baseline()) + "\"";
    }
}
