package dev.sporf.verifier;

import dev.sporf.internal.protocol.log.LogName;
import dev.sporf.internal.protocol.log.LogReplay;
import dev.sporf.internal.protocol.proof.Epoch;
import dev.sporf.internal.protocol.quote.Role;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.internal.protocol.wire.RunId;
import dev.sporf.internal.protocol.wire.Text;
import dev.sporf.verifier.internal.appraisal.Appraisal;
import dev.sporf.verifier.internal.appraisal.AppraisedLog;
import dev.sporf.verifier.internal.appraisal.BootCheck;
import dev.sporf.verifier.internal.appraisal.Finding;
import dev.sporf.verifier.internal.appraisal.LogCheck;
import dev.sporf.verifier.internal.appraisal.ReleaseMatch;
import dev.sporf.verifier.internal.policy.LogBaseline;
import dev.sporf.verifier.internal.policy.Machine;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Appraises an epoch's two attestations, and rejects it for the first finding. Its age is for the caller to check, at
 * each use.
 */
record EpochCheck(Policy policy, ReleaseDemand demand) {
    private static final int NAMED_EVENTS = 6;

    /** Gives a log as far as its claim counts, or as far as it goes. */
    interface Logs<E extends Exception> {
        AppraisedLog get(LogCheck wanted) throws E;
    }

    /** With the logs that a receipt holds. */
    CheckedEpoch check(Epoch epoch, Receipt receipt) throws RejectedException {
        Logs<RuntimeException> logs = wanted -> wanted.appraise(LogReplay.EMPTY.plus(
                receipt.log(wanted.run(), wanted.claim().name()), wanted.claim().count()));
        return check(epoch, logs);
    }

    <E extends Exception> CheckedEpoch check(Epoch epoch, Logs<E> logs) throws RejectedException, E {
        CheckedEpoch.Party web = check(Role.WEB, epoch, epoch.attestation().run(), logs);
        CheckedEpoch.Party clock =
                check(Role.TIME, epoch, epoch.time().attestation().run(), logs);
        demand.check(web);
        return new CheckedEpoch(epoch, web, clock, policy);
    }

    private <E extends Exception> CheckedEpoch.Party check(Role role, Epoch epoch, RunId run, Logs<E> source)
            throws RejectedException, E {
        Appraisal appraisal = Appraisal.of(policy.document(), role, epoch);
        requireNone(appraisal.findings().stream());
        Map<LogName, AppraisedLog> logs = new EnumMap<>(LogName.class);
        BootCheck.Result boot = BootCheck.Result.UNCHECKED;
        if (appraisal.boot().isPresent()) {
            BootCheck check = appraisal.boot().get();
            try {
                AppraisedLog log = source.get(check.log());
                boot = check.check(log.replay());
                requireNone(boot.findings().stream());
                logs.put(LogName.BOOT, log);
            } catch (MalformedException e) {
                throw unreadable(check.log(), e);
            }
        }
        for (LogCheck check : appraisal.logs()) {
            try {
                AppraisedLog log = source.get(check);
                requireNone(check.findings(log, boot));
                logs.put(check.claim().name(), log);
            } catch (MalformedException e) {
                throw unreadable(check, e);
            }
        }
        ReleaseMatch match = ReleaseMatch.of(appraisal, logs);
        requireNone(match.findings().stream());
        Appraisal.Quoted quoted = appraisal.quoted().orElseThrow();
        return new CheckedEpoch.Party(quoted.machine(), run, quoted.quote(), logs, match.release());
    }

    private static RejectedException unreadable(LogCheck check, MalformedException cause) {
        String log = on(check.machine(), check.claim().name());
        return new RejectedException(Reason.MALFORMED, log + "does not parse: " + cause.getMessage(), cause);
    }

    private static void requireNone(Stream<Finding> findings) throws RejectedException {
        Optional<Finding> first = findings.findFirst();
        if (first.isPresent()) {
            throw rejection(first.get());
        }
    }

    private static RejectedException rejection(Finding finding) {
        if (finding instanceof Finding.Revoked revoked) {
            return new RejectedException(
                    Reason.REVOKED,
                    "the policy has revoked " + revoked.whose() + ": "
                            + revoked.revocation().describe());
        } else if (finding instanceof Finding.BadCertificate bad) {
            return new RejectedException(
                    Reason.UNKNOWN_MACHINE,
                    "the " + bad.role() + " machine with the attestation key " + bad.key() + " has a certificate that "
                            + bad.why() + ". If the server is yours, enrol it again");
        } else if (finding instanceof Finding.UnknownMachine unknown) {
            return new RejectedException(
                    Reason.UNKNOWN_MACHINE,
                    "the policy has no " + unknown.role() + " machine with the attestation key " + unknown.key()
                            + ". If the server is yours and is new or has new keys, enrol it");
        } else if (finding instanceof Finding.BadQuote bad) {
            return new RejectedException(
                    Reason.BAD_QUOTE,
                    on(bad.machine()) + bad.cause().getMessage()
                            + ". The proof was changed on the way, or is not that machine's",
                    bad.cause());
        } else if (finding instanceof Finding.Pcr pcr) {
            return new RejectedException(
                    Reason.PCR_NOT_ALLOWED,
                    on(pcr.machine()) + "PCR " + pcr.index() + " is "
                            + pcr.value().map(Hash::toString).orElse("not quoted")
                            + ", which " + baselineOf(pcr.machine())
                            + " does not allow. If its firmware, kernel or boot settings were meant to change,"
                            + " enrol it again");
        } else if (finding instanceof Finding.Boot boot) {
            List<String> first = boot.differences().stream().limit(NAMED_EVENTS).toList();
            return new RejectedException(
                    Reason.PCR_NOT_ALLOWED,
                    on(boot.machine()) + "the boot is none that " + baselineOf(boot.machine()) + " allows. Unlike \""
                            + Text.printable(boot.nearest()) + "\", " + String.join("; ", first)
                            + ". If that was meant to change, add the boot or enrol the machine again");
        } else if (finding instanceof Finding.Image image) {
            return new RejectedException(
                    Reason.PCR_NOT_ALLOWED,
                    on(image.machine()) + "the boot is of no image that " + baselineOf(image.machine()) + " allows. "
                            + image.why() + ". If a new image is meant to run, add it with policy add --uki");
        } else if (finding instanceof Finding.OffImage off) {
            return new RejectedException(
                    Reason.MEASUREMENT_NOT_ALLOWED,
                    on(off.machine(), off.log()) + "has " + Text.printable(off.name()) + " of another release than "
                            + Text.printable(off.release()) + ", whose image was booted");
        } else if (finding instanceof Finding.LogMismatch log) {
            return new RejectedException(
                    Reason.LOG_MISMATCH, on(log.machine(), log.claim().name()) + "does not match: " + log.why());
        } else if (finding instanceof Finding.Entry entry) {
            return new RejectedException(
                    Reason.MEASUREMENT_NOT_ALLOWED, on(entry.machine(), entry.log()) + refusal(entry));
        } else if (finding instanceof Finding.Foreign foreign) {
            String beside = foreign.rival()
                    .map(rival -> "beside " + Text.printable(rival) + " of")
                    .orElse("which is no part of the nearest,");
            return new RejectedException(
                    Reason.MEASUREMENT_NOT_ALLOWED,
                    on(foreign.machine(), LogName.APPLICATION) + "has " + Text.printable(foreign.name())
                            + " of release "
                            + Text.printable(foreign.release()) + ", " + beside + " release "
                            + Text.printable(foreign.nearest()) + ". Deploy one release, whole");
        } else if (finding instanceof Finding.Incomplete lack) {
            return new RejectedException(
                    Reason.MEASUREMENT_MISSING,
                    on(lack.machine(), lack.log()) + "lacks " + Text.printable(lack.name()) + " of release "
                            + Text.printable(lack.release()) + ". Deploy one release, whole");
        } else if (finding instanceof Finding.Violation violation) {
            return new RejectedException(
                    Reason.MEASUREMENT_NOT_ALLOWED,
                    on(violation.machine(), violation.log()) + "has a violation, said to be for "
                            + Text.printable(violation.name()) + ": a file was open for writing while it was measured."
                            + " Keep such files out of the IMA policy, or set allowViolations in "
                            + baselineOf(violation.machine()));
        }
        Finding.Missing missing = (Finding.Missing) finding;
        return new RejectedException(
                Reason.MEASUREMENT_MISSING,
                on(missing.machine(), missing.log()) + "has no entry for " + Text.printable(missing.name()) + ", which "
                        + baselineOf(missing.machine()) + " requires. Check that measuring is switched on there");
    }

    private static String refusal(Finding.Entry entry) {
        String name = Text.printable(entry.name());
        if (LogBaseline.isUnmeasured(entry.name())) {
            return "has " + name + ", which stands for any code: it was changed while the server ran, or could not be"
                    + " measured. Restart the server on code that is known";
        }
        return "has " + name + " with " + Text.printable(entry.digest()) + ", which " + baselineOf(entry.machine())
                + " does not allow. If that is meant to run there, add the digest or enrol the machine again";
    }

    private static String on(Machine machine) {
        return "on " + Text.printable(machine.name()) + ", ";
    }

    private static String on(Machine machine, LogName log) {
        return on(machine) + "the " + log + " log ";
    }

    private static String baselineOf(Machine machine) {
        return "the baseline \"" + Text.printable(machine.baseline()) + "\"";
    }
}
