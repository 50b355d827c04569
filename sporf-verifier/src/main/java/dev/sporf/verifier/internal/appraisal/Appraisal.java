package dev.sporf.verifier.internal.appraisal;

import dev.sporf.internal.protocol.log.LogName;
import dev.sporf.internal.protocol.proof.Attestation;
import dev.sporf.internal.protocol.proof.AttestedTime;
import dev.sporf.internal.protocol.proof.Epoch;
import dev.sporf.internal.protocol.quote.AttestationKey;
import dev.sporf.internal.protocol.quote.BadQuoteException;
import dev.sporf.internal.protocol.quote.QuoteInfo;
import dev.sporf.internal.protocol.quote.Role;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.verifier.internal.policy.Baseline;
import dev.sporf.verifier.internal.policy.ListedRelease;
import dev.sporf.verifier.internal.policy.Machine;
import dev.sporf.verifier.internal.policy.PolicyDocument;
import dev.sporf.verifier.internal.policy.RootKind;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The protocol's five steps for an attestation, without I/O. The caller takes {@link #findings}, and then gets the {@link
 * #boot} log and each of the {@link #logs} in turn and takes its findings, and last those of a {@link ReleaseMatch}. That is the protocol's order, so a verifier stops at the first
 * finding, and fetches nothing for a machine that has already failed.
 *
 * @param findings of steps 1 to 3
 * @param quoted absent if step 1 or 2 failed, after which nothing that the attestation says counts
 * @param logs those that step 4 needs
 */
public record Appraisal(
        List<Finding> findings, Optional<Quoted> quoted, Optional<BootCheck> boot, List<LogCheck> logs) {
    /** The machine that made the quote, what the quote says, and the releases whose image it shows. */
    public record Quoted(Machine machine, Baseline baseline, QuoteInfo quote, List<ListedRelease> booted) {}

    /** Appraises one of an epoch's two attestations. */
    public static Appraisal of(PolicyDocument policy, Role role, Epoch epoch) {
        AttestedTime time = epoch.time();
        Attestation attestation = role == Role.WEB ? epoch.attestation() : time.attestation();
        Hash qualifyingData = role == Role.WEB ? epoch.qualifyingData() : time.qualifyingData();
        try {
            Machine machine = MachineCheck.find(policy, role, attestation, Instant.ofEpochMilli(time.unixMillis()));
            return of(machine, policy.baseline(machine), attestation, qualifyingData);
        } catch (MachineCheck.Stranger e) {
            return endedBy(e.finding);
        }
    }

    /** For a machine that is in no policy yet: any state will do, if the key that it offers has quoted it. */
    public static Appraisal ofOffered(AttestationKey key, Role role, Attestation attestation, Hash qualifyingData) {
        Machine offered = new Machine(role.toString(), role, key, RootKind.FIRST_USE, "", Optional.empty());
        return offered.is(attestation.machine(), role)
                ? of(offered, Baseline.EMPTY, attestation, qualifyingData)
                : endedBy(new Finding.UnknownMachine(role, attestation.machine()));
    }

    private static Appraisal of(Machine machine, Baseline baseline, Attestation attestation, Hash qualifyingData) {
        QuoteInfo quote;
        try {
            quote = machine.key().verify(attestation.quote(), qualifyingData);
        } catch (BadQuoteException e) {
            return endedBy(new Finding.BadQuote(machine, e));
        }

        List<Finding> findings = new ArrayList<>();
        baseline.pcrs().forEach((index, allowed) -> {
            Optional<Hash> value =
                    Optional.ofNullable(attestation.quote().pcrs().get(index));
            if (value.filter(allowed::contains).isEmpty()) {
                findings.add(new Finding.Pcr(machine, index, value));
            }
        });

        Map<Integer, Hash> pcrs = attestation.quote().pcrs();
        ImageMatch image = ImageMatch.of(baseline, pcrs);
        if (baseline.demandsImage() && image.booted().isEmpty()) {
            findings.add(new Finding.Image(machine, image.whyNot()));
        }
        Optional<BootCheck> boot = Optional.of(baseline.boot().boots())
                .filter(boots -> !boots.isEmpty())
                .map(boots -> new BootCheck(LogCheck.ofBoot(machine, attestation), boots, pcrs));
        List<LogCheck> logs = new ArrayList<>();
        for (LogName name : LogName.OF_CODE) {
            Optional<Map<Integer, Hash>> aggregated = Optional.of(pcrs)
                    .filter(unused -> name == LogName.IMA && baseline.boot().quotedAggregate());
            baseline.log(name)
                    .ifPresent(allowed -> logs.add(new LogCheck(
                            machine,
                            attestation.run(),
                            attestation.log(name),
                            allowed,
                            baseline.releases(),
                            aggregated)));
        }
        return new Appraisal(findings, Optional.of(new Quoted(machine, baseline, quote, image.booted())), boot, logs);
    }

    private static Appraisal endedBy(Finding finding) {
        return new Appraisal(List.of(finding), Optional.empty(), Optional.empty(), List.of());
    }
}
