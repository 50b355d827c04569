package dev.sporf.verifier.internal.upkeep;

import dev.sporf.internal.protocol.log.LogEntry;
import dev.sporf.internal.protocol.log.LogName;
import dev.sporf.internal.protocol.proof.Attestation;
import dev.sporf.internal.protocol.proof.AttestedTime;
import dev.sporf.internal.protocol.proof.Epoch;
import dev.sporf.internal.protocol.proof.Identity;
import dev.sporf.internal.protocol.quote.BadQuoteException;
import dev.sporf.internal.protocol.quote.Role;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.verifier.internal.appraisal.LogClaim;
import dev.sporf.verifier.internal.fetch.Deadline;
import dev.sporf.verifier.internal.fetch.FetchException;
import dev.sporf.verifier.internal.fetch.ProofClient;
import dev.sporf.verifier.internal.policy.Baseline;
import dev.sporf.verifier.internal.policy.LogBaseline;
import dev.sporf.verifier.internal.policy.Machine;
import dev.sporf.verifier.internal.policy.PolicyDocument;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Appraises a live server as a verifier does, but goes on past the first thing that is not allowed. */
public final class Comparison {
    private static final Duration IDENTITY_TIMEOUT = Duration.ofSeconds(10);
    private static final Duration LOG_TIMEOUT = Duration.ofMinutes(2);

    private final PolicyDocument policy;
    private final ProofClient resources;
    private final Set<Difference> found = new LinkedHashSet<>();

    private Comparison(PolicyDocument policy, ProofClient resources) {
        this.policy = policy;
        this.resources = resources;
    }

    /** Lists only PCRs and entries that a key in the policy has signed. */
    public static List<Difference> of(PolicyDocument policy, ProofClient resources, Clock clock) throws FetchException {
        Identity identity = resources.identity(Deadline.after(IDENTITY_TIMEOUT));
        Epoch epoch = identity.epoch();
        AttestedTime time = epoch.time();
        Comparison comparison = new Comparison(policy, resources);
        comparison.checkAge(time, clock.instant());
        comparison.compare(Role.WEB, epoch.attestation(), epoch.qualifyingData());
        comparison.compare(Role.TIME, time.attestation(), time.qualifyingData());
        if (!policy.schemes().contains(identity.scheme())) {
            comparison.found.add(new Difference.Scheme(identity.scheme()));
        }
        return List.copyOf(comparison.found);
    }

    private void checkAge(AttestedTime time, Instant now) {
        Instant attested = Instant.ofEpochMilli(time.unixMillis());
        if (Duration.between(attested, now).abs().toSeconds() > policy.maxAgeSeconds()) {
            policy.machine(time.attestation().machine(), Role.TIME)
                    .ifPresent(machine -> fault(machine, "the attested time " + attested + " is too far from now"));
        }
    }

    private void compare(Role role, Attestation attestation, Hash qualifyingData) throws FetchException {
        Machine machine = policy.machine(attestation.machine(), role).orElse(null);
        if (machine == null) {
            found.add(new Difference.UnknownMachine(role, attestation.machine()));
            return;
        }
        try {
            machine.key().verify(attestation.quote(), qualifyingData);
        } catch (BadQuoteException e) {
            fault(machine, "the quote does not verify: " + e.getMessage());
            return;
        }
        Baseline baseline = policy.baseline(machine);
        comparePcrs(machine, baseline, attestation.quote().pcrs());
        for (LogName name : LogName.values()) {
            Optional<LogBaseline> allowed = baseline.log(name);
            if (allowed.isPresent()) {
                compareLog(LogClaim.of(machine, attestation, name, allowed.get()));
            }
        }
    }

    private void comparePcrs(Machine machine, Baseline baseline, Map<Integer, Hash> quoted) {
        baseline.pcrs().forEach((index, allowed) -> {
            Hash value = quoted.get(index);
            if (value == null) {
                fault(machine, "PCR " + index + " is pinned, but not quoted");
            } else if (!allowed.contains(value)) {
                found.add(new Difference.Pcr(machine, index, value));
            }
        });
    }

    private void compareLog(LogClaim claim) throws FetchException {
        if (claim.count() == 0 || claim.head().isEmpty()) {
            fault(claim.machine(), "the " + claim.name() + " log is appraised, but not attested");
            return;
        }
        List<LogEntry> entries = new ArrayList<>();
        resources.readLog(claim.run(), claim.name(), claim.count(), Deadline.after(LOG_TIMEOUT), entries::add);
        Hash head = Hash.ZERO;
        for (LogEntry entry : entries) {
            head = entry.extend(head);
        }
        if (entries.size() == claim.count() && head.equals(claim.head().get())) {
            compareEntries(claim, entries);
        } else {
            fault(claim.machine(), "the " + claim.name() + " log is not the one that was quoted");
        }
    }

    private void compareEntries(LogClaim claim, List<LogEntry> entries) {
        Set<String> missing = new LinkedHashSet<>(claim.baseline().required());
        for (LogEntry entry : entries) {
            if (!entry.isViolation()) {
                missing.remove(entry.name());
            }
            if (!claim.baseline().allows(entry)) {
                found.add(
                        entry.isViolation()
                                ? new Difference.Violation(claim.machine(), claim.name(), entry.name())
                                : new Difference.Entry(claim.machine(), claim.name(), entry.name(), entry.digest()));
            }
        }
        missing.forEach(name -> found.add(new Difference.Missing(claim.machine(), claim.name(), name)));
    }

    private void fault(Machine machine, String what) {
        found.add(new Difference.Fault(machine, what));
    }
}
