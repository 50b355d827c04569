package dev.sporf.verifier.internal.enrolment;

import dev.sporf.internal.protocol.log.LogClaim;
import dev.sporf.internal.protocol.log.LogEntry;
import dev.sporf.internal.protocol.log.LogName;
import dev.sporf.internal.protocol.log.LogReplay;
import dev.sporf.internal.protocol.proof.Attestation;
import dev.sporf.internal.protocol.proof.AttestedTime;
import dev.sporf.internal.protocol.proof.Epoch;
import dev.sporf.internal.protocol.proof.Identity;
import dev.sporf.internal.protocol.proof.Standbys;
import dev.sporf.internal.protocol.quote.AttestationKey;
import dev.sporf.internal.protocol.quote.Role;
import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.verifier.internal.appraisal.Appraisal;
import dev.sporf.verifier.internal.appraisal.Finding;
import dev.sporf.verifier.internal.enrolment.EnrolmentException.Kind;
import dev.sporf.verifier.internal.fetch.FetchException;
import dev.sporf.verifier.internal.fetch.ProofClient;
import dev.sporf.verifier.internal.policy.RootKind;
import dev.sporf.verifier.internal.upkeep.Words;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** Asks a server who it is and what it runs, and keeps only what the keys that it names have signed. */
public final class Surveyor {
    private static final Pattern SCHEME = Pattern.compile("[A-Za-z0-9._+-]{1,64}");

    private final ProofClient resources;

    public Surveyor(ProofClient resources) {
        this.resources = resources;
    }

    /** Checks the quotes of the newest epoch and of its time. No log is read yet. */
    Identity identify() throws FetchException, EnrolmentException {
        Identity identity = resources.identity();
        Epoch epoch = identity.epoch();
        checkQuote(Role.WEB, identity.attestationKey(), epoch.attestation(), epoch.qualifyingData());
        AttestedTime time = epoch.time();
        checkQuote(Role.TIME, identity.timeAttestationKey(), time.attestation(), time.qualifyingData());
        for (Standbys.Standby standby : identity.timeStandbys().servers()) {
            AttestedTime its = standby.time();
            checkQuote(Role.TIME, standby.attestationKey(), its.attestation(), its.qualifyingData());
        }
        if (!SCHEME.matcher(identity.scheme()).matches()) {
            throw new MalformedException(Words.quoted(identity.scheme()) + " is not the name of a scheme");
        }
        return identity;
    }

    /** Describes the server and its time authorities, with the logs that are asked for where they have them. */
    public Survey survey(String origin, Set<LogName> logs) throws FetchException, EnrolmentException {
        return survey(origin, false, identify(), logs);
    }

    Survey survey(String origin, boolean balanced, Identity identity, Set<LogName> logs)
            throws FetchException, EnrolmentException {
        Epoch epoch = identity.epoch();
        Observation web = observe(Role.WEB, identity.attestationKey(), identity.software(), epoch.attestation(), logs);
        Observation time = observe(
                Role.TIME,
                identity.timeAttestationKey(),
                identity.timeSoftware(),
                epoch.time().attestation(),
                logs);
        List<Observation> standbys = new ArrayList<>();
        for (Standbys.Standby standby : identity.timeStandbys().servers()) {
            standbys.add(observe(
                    Role.TIME,
                    standby.attestationKey(),
                    standby.software(),
                    standby.time().attestation(),
                    logs));
        }
        Instant attestedAt = Instant.ofEpochMilli(epoch.time().unixMillis());
        return new Survey(
                origin,
                balanced,
                web,
                List.of(time),
                standbys,
                identity.timeStandbys().silent(),
                identity.scheme(),
                attestedAt);
    }

    private static void checkQuote(Role role, Bytes spki, Attestation attestation, Hash qualifyingData)
            throws EnrolmentException {
        List<Finding> findings = Appraisal.ofOffered(AttestationKey.parse(spki), role, attestation, qualifyingData)
                .findings();
        if (findings.isEmpty()) {
            return;
        }
        throw findings.get(0) instanceof Finding.BadQuote bad
                ? new EnrolmentException(
                        Kind.BAD_QUOTE,
                        "in the " + role + " attestation, " + bad.cause().getMessage(),
                        bad.cause())
                : new EnrolmentException(
                        Kind.BAD_QUOTE, "the " + role + " attestation names another key than is offered", null);
    }

    private Observation observe(Role role, Bytes key, boolean software, Attestation attestation, Set<LogName> wanted)
            throws FetchException, EnrolmentException {
        Map<LogName, Observation.Log> logs = new EnumMap<>(LogName.class);
        for (LogName name : wanted) {
            // A verifier takes an empty log for a mismatch, so no baseline may name one.
            if (attestation.log(name).count() > 0) {
                logs.put(name, new Observation.Log(replay(role, attestation, name)));
            }
        }
        RootKind root = software ? RootKind.SOFTWARE : RootKind.FIRST_USE;
        return new Observation(
                role, AttestationKey.parse(key), root, attestation.quote().pcrs(), logs);
    }

    private List<LogEntry> replay(Role role, Attestation attestation, LogName name)
            throws FetchException, EnrolmentException {
        LogClaim claim = attestation.log(name);
        LogReplay log = resources.log(attestation.run(), claim);
        if (!claim.isMetBy(log)) {
            throw new EnrolmentException(
                    Kind.LOG_MISMATCH,
                    "the " + role + " machine's " + name + " log is not the one that it quoted",
                    null);
        }
        return log.entriesAfter(0).toList();
    }
}
