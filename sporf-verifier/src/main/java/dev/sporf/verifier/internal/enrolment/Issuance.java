package dev.sporf.verifier.internal.enrolment;

import dev.sporf.internal.protocol.envelope.CertificateFile;
import dev.sporf.internal.protocol.envelope.Envelope;
import dev.sporf.internal.protocol.envelope.MachineCertificate;
import dev.sporf.internal.protocol.envelope.P256PrivateKey;
import dev.sporf.internal.protocol.proof.Epoch;
import dev.sporf.internal.protocol.quote.Role;
import dev.sporf.verifier.internal.policy.Issuer;
import dev.sporf.verifier.internal.policy.Machine;
import dev.sporf.verifier.internal.policy.PolicyDocument;
import dev.sporf.verifier.internal.policy.RootKind;
import dev.sporf.verifier.internal.upkeep.Words;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Decides what an issuer certifies of a surveyed node: its web key, and the time key that it follows unless that is a
 * listed time server's.
 *
 * @param epoch a recent one of the node's, for the certificates that it has now
 */
public record Issuance(PolicyDocument policy, Issuer issuer, Survey survey, Epoch epoch) {
    /** The machines as their certificates will describe them. Throws {@link UndecidedException} if it may not. */
    public List<Machine> machines(Optional<String> name, List<String> origins) {
        String webName = name.orElseGet(() -> survey.nameFor(survey.web()));
        List<Machine> machines = new ArrayList<>(List.of(machine(survey.web(), webName, origins)));
        if (listed(time()).isEmpty() || (keepsOwnTime() && issuer.timeBaseline().isPresent())) {
            // Other nodes follow the same time server, for whichever origins they have.
            machines.add(
                    keepsOwnTime()
                            ? machine(time(), webName + Survey.TIME_SUFFIX, origins)
                            : machine(time(), "time" + Survey.mark(time().key()), issuer.origins()));
        }
        return machines;
    }

    /** Whether its time key is its own, and not a time server's. */
    public boolean keepsOwnTime() {
        return time().isEarlierViewOf(survey.web());
    }

    /** The policy as it would hold for these machines, and under which no other node can pass in their place. */
    public PolicyDocument trial(List<Machine> machines) {
        boolean hasTime = machines.stream().anyMatch(machine -> machine.role() == Role.TIME);
        Stream<Machine> clock = hasTime ? Stream.empty() : listed(time()).stream();
        return policy.withIssuers(List.of())
                .withMachines(Stream.concat(machines.stream(), clock).toList());
    }

    /** Signs them, to end after this long, or as late as the issuer may grant. */
    public CertificateFile sign(List<Machine> machines, P256PrivateKey key, Instant now, Duration life) {
        // An epoch may hold a time from before this moment, and still be fresh.
        long lead = Math.min(policy.maxAgeSeconds(), issuer.maxLifetimeSeconds() / 10);
        Instant attested = Collections.min(List.of(now, survey.attestedAt()));
        Instant start = attested.truncatedTo(ChronoUnit.SECONDS).minusSeconds(lead);
        Instant end = Collections.min(List.of(now.plus(life), start.plusSeconds(issuer.maxLifetimeSeconds())));
        List<Envelope> envelopes = machines.stream()
                .map(machine -> new MachineCertificate(
                                machine.name(),
                                machine.role(),
                                machine.key(),
                                machine.root().toString(),
                                machine.baseline(),
                                machine.origins().orElseThrow(),
                                start,
                                end)
                        .signedBy(key))
                .toList();
        return new CertificateFile(key.publicKey(), envelopes);
    }

    /** What the user should know of the time servers that get no certificate, and of a root that will not count. */
    public List<String> warnings() {
        List<String> warnings = new ArrayList<>();
        Stream.concat(survey.times().stream().skip(1), survey.standbys().stream())
                .filter(standby -> listed(standby).isEmpty())
                .map(standby -> "The standby time server with the key "
                        + standby.key().machine() + " is not in the policy, and got no certificate. To list it, enrol"
                        + " with --time-url and no --issuer-key.")
                .forEach(warnings::add);
        if (rootOf(survey.web()) == RootKind.CONFIDENTIAL_VM && issuer.root() != RootKind.CONFIDENTIAL_VM) {
            warnings.add("The node is a confidential VM, but its issuer's machines count as " + issuer.root()
                    + " at most. To raise that, run policy issuer with --root confidential-vm.");
        }
        return warnings;
    }

    private Machine machine(Observation observed, String name, List<String> origins) {
        String baseline = issuer.baseline(observed.role())
                .orElseThrow(() -> new UndecidedException("The node's time key is not in the policy, and the issuer "
                        + Words.quoted(issuer.name()) + " may certify none. Give the issuer a --time-baseline, or have"
                        + " the node follow a time server that the policy lists."));
        return new Machine(
                MachineCertificate.checkName(name),
                observed.role(),
                observed.key(),
                rootOf(observed),
                baseline,
                Optional.of(origins));
    }

    /** A key does not leave its TPM, so a renewal need not have enrolment switched on again. */
    private RootKind rootOf(Observation observed) {
        Stream<MachineCertificate> held = Stream.of(
                        epoch.attestation(), epoch.time().attestation())
                .flatMap(attestation -> attestation.certificate().stream())
                .filter(envelope -> envelope.isSignedBy(issuer.key()))
                .map(MachineCertificate::in);
        Stream<RootKind> certified = held.filter(
                        certificate -> certificate.key().equals(observed.key()))
                .flatMap(certificate -> Stream.of(RootKind.values())
                        .filter(kind -> kind.toString().equals(certificate.root())));
        return Stream.concat(listed(observed).map(Machine::root).stream(), certified)
                .filter(earlier -> observed.root() != RootKind.SOFTWARE && earlier.compareTo(observed.root()) > 0)
                .max(Comparator.naturalOrder())
                .orElse(observed.root());
    }

    private Observation time() {
        return survey.times().get(0);
    }

    private Optional<Machine> listed(Observation observed) {
        return policy.machine(observed.key().machine(), observed.role());
    }
}
