package dev.sporf.verifier.internal.enrolment;

import dev.sporf.internal.protocol.enrolment.EndorsementKey;
import dev.sporf.internal.protocol.enrolment.Offer;
import dev.sporf.internal.protocol.quote.PublicArea;
import dev.sporf.internal.protocol.quote.Role;
import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.internal.protocol.wire.Sha256;
import dev.sporf.verifier.internal.confidential.HclReport;
import dev.sporf.verifier.internal.fetch.Deadline;
import dev.sporf.verifier.internal.fetch.FetchException;
import dev.sporf.verifier.internal.fetch.ProofClient;
import dev.sporf.verifier.internal.message.Target;
import dev.sporf.verifier.internal.policy.RootKind;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Shows that surveyed attestation keys live in the TPMs that the user named. Whatever the user named must hold: a key
 * never falls back to a weaker root.
 *
 * @param endorsementCertificates for TPMs that do not store theirs
 * @param vms for the web servers or the time servers, if those must be confidential VMs
 */
public record TpmCheck(
        Authorities authorities, List<X509Certificate> endorsementCertificates, Map<Role, ConfidentialVmCheck> vms) {
    private static final Duration TIMEOUT = Duration.ofSeconds(30);

    /** Certifies a time server's key by credential activation. */
    public Surveys timeServer(Surveys fleet, NamedTpm tpm) throws FetchException, TpmCheckException {
        Offer offer = offer(tpm);
        RootKind root = endorse(Role.TIME, tpm, offer);
        return fleet.certified(activate(fleet.candidates(), Role.TIME, tpm, offer), root);
    }

    /** Takes the key of the time server at an address that the user gave, which shows nothing about its root. */
    public Surveys timeServerAt(Surveys fleet, ProofClient server) throws FetchException, TpmCheckException {
        Bytes key = server.attestationKey(Deadline.after(TIMEOUT));
        return fleet.named(withKey(fleet.candidates(), Role.TIME, key)
                .orElseThrow(() -> new TpmCheckException("no web server lists the time server at "
                        + Target.of(server.base()).origin()
                        + ". Give as --time-url one that is in sporf.time.url, and that the"
                        + " web server has heard from.")));
    }

    /** Certifies this web server's key, and also its time authority's if that is under the same TPM. */
    public Surveys webServer(Surveys fleet, Survey survey, NamedTpm tpm) throws FetchException, TpmCheckException {
        Offer offer = offer(tpm);
        RootKind root = endorse(Role.WEB, tpm, offer);
        Surveys certified = fleet.certified(activate(List.of(survey.web()), Role.WEB, tpm, offer), root);
        return offer.attestationKeys().containsKey(Role.TIME)
                ? certified.certified(activate(survey.times(), Role.TIME, tpm, offer), root)
                : certified;
    }

    /** Certifies a key on the word of an authority that has seen it in a TPM. */
    public Surveys byCertificate(Surveys fleet, X509Certificate certificate) throws TpmCheckException {
        Bytes key = X509Files.keyOf(certificate);
        // A persistent key may serve both roles.
        List<Observation> holders = fleet.candidates().stream()
                .filter(machine -> machine.key().encoded().equals(key))
                .toList();
        if (holders.isEmpty()) {
            throw new TpmCheckException("an --ak-cert is for the key " + Sha256.of(key.toArray())
                    + ", but the machines quote with "
                    + fleet.machines().stream()
                            .map(other -> other.key().machine())
                            .distinct()
                            .toList()
                    + ". Have the server use that key (sporf.tpm.web-template and sporf.tpm.time-template),"
                    + " or name the TPM with --ek.");
        }
        Surveys certified = fleet;
        for (Observation machine : holders) {
            if (machine.root() == RootKind.SOFTWARE) {
                throw new TpmCheckException("an --ak-cert is for the " + machine.role()
                        + " key, but the server says that this key is the software root's, and so a file.");
            }
            authorities.check(certificate, "the --ak-cert of the " + machine.role() + " machine");
            certified = certified.certified(machine, RootKind.TPM);
        }
        return certified;
    }

    private static Offer offer(NamedTpm tpm) throws FetchException {
        return tpm.server().offer(Deadline.after(TIMEOUT));
    }

    /** Finds who vouches for the named endorsement key, and so the root that the keys in its TPM earn. */
    private RootKind endorse(Role server, NamedTpm tpm, Offer offer) throws TpmCheckException {
        EndorsementKey key = namedKey(offer, tpm);
        ConfidentialVmCheck vm = vms.get(server);
        if (vm == null) {
            if (!tpm.fromCloud()) {
                offer.intermediates()
                        .map(authorities::withStored)
                        .orElse(authorities)
                        .check(certificateOf(key, tpm), "the certificate of the " + tpm.flag() + " key");
            }
            return RootKind.TPM;
        }
        Bytes report = offer.hclReport()
                .orElseThrow(() -> new TpmCheckException("a VCEK was given, but the " + server + " server offers no"
                        + " confidential VM's report. It needs one in its TPM's NV index 0x01400001, as on Azure."));
        // Reports are public, so only the activation that follows shows that this server is in that VM.
        if (!vm.check(HclReport.parse(report)).endorsementKey().equals(key.publicKey())) {
            throw new TpmCheckException("the report binds another endorsement key than " + tpm.flag()
                    + ". Name the RSA 2048 one. If you did, the report is another VM's.");
        }
        return RootKind.CONFIDENTIAL_VM;
    }

    private static Observation activate(List<Observation> candidates, Role role, NamedTpm tpm, Offer offer)
            throws FetchException, TpmCheckException {
        PublicArea area = areaOf(candidates, role, offer);
        checkAttributes(area, role);
        checkOpens(new Credential(namedKey(offer, tpm), role, area.name()), tpm);
        return withKey(candidates, role, area.publicKey()).orElseThrow();
    }

    private static Optional<Observation> withKey(List<Observation> machines, Role role, Bytes key) {
        return machines.stream()
                .filter(machine ->
                        machine.role() == role && machine.key().encoded().equals(key))
                .findFirst();
    }

    // The message leaves out what is offered, since a fingerprint copied from the network would prove nothing.
    private static EndorsementKey namedKey(Offer offer, NamedTpm tpm) throws TpmCheckException {
        return offer.endorsementKeys().stream()
                .filter(key -> key.fingerprint().equals(tpm.fingerprint()))
                .findFirst()
                .orElseThrow(() -> new TpmCheckException("the server has no endorsement key with the fingerprint"
                        + " given as " + tpm.flag()
                        + (tpm.fromCloud()
                                ? ". Check that it is this instance's, and not its signing key."
                                : ". Compare it with the server's start-up log, on the host itself.")
                        + " If it is right, another machine answered."));
    }

    private X509Certificate certificateOf(EndorsementKey key, NamedTpm tpm) throws TpmCheckException {
        Optional<X509Certificate> given = X509Files.find(endorsementCertificates, key.publicKey());
        if (given.isPresent()) {
            return given.get();
        }
        String remedy = " Name another of its endorsement keys, or get this one's certificate from the TPM's maker and"
                + " give it with --ek-cert. In a cloud, give the key from its API with " + tpm.flag() + "-pub.";
        Bytes stored = key.certificate()
                .orElseThrow(() -> new TpmCheckException("the TPM stores no certificate for the " + tpm.flag()
                        + " key, and no --ek-cert is for it." + remedy));
        String what = "the TPM's certificate for the " + tpm.flag() + " key";
        try {
            return X509Files.find(X509Files.read(stored.toArray()), key.publicKey())
                    .orElseThrow(() -> new TpmCheckException(what + " certifies another key." + remedy));
        } catch (MalformedException e) {
            throw new TpmCheckException(what + " cannot be read: " + e.getMessage() + "." + remedy, e);
        }
    }

    private static PublicArea areaOf(List<Observation> candidates, Role role, Offer offer) throws TpmCheckException {
        String remedy = role == Role.WEB
                ? "Enrol each server at its own address, not through a load balancer."
                : "If it has a time server, give the one in its sporf.time.url as --time-url.";
        return Optional.ofNullable(offer.attestationKeys().get(role))
                .map(PublicArea::parse)
                .filter(area -> withKey(candidates, role, area.publicKey()).isPresent())
                .orElseThrow(() -> new TpmCheckException("the " + role
                        + " key that signed the server's epoch is not one that the TPM offers. " + remedy));
    }

    private static void checkAttributes(PublicArea area, Role role) throws TpmCheckException {
        Optional<String> missing = area.missingAttribute();
        if (missing.isPresent()) {
            throw new TpmCheckException("the " + role + " attestation key lacks the attribute " + missing.get()
                    + ", so its quotes could be forged. Sporf makes no such key: distrust this host.");
        }
    }

    private static void checkOpens(Credential credential, NamedTpm tpm) throws FetchException, TpmCheckException {
        String failure = "the server did not return the credential's secret, so its "
                + credential.challenge().role() + " key is not shown to live in the TPM of " + tpm.flag()
                + ". Find out which machine answered.";
        try {
            if (!credential.isOpenedBy(tpm.server().activate(credential.challenge(), Deadline.after(TIMEOUT)))) {
                throw new TpmCheckException(failure);
            }
        } catch (FetchException e) {
            if (e.status() == 400) {
                throw new TpmCheckException(failure, e);
            }
            throw e;
        }
    }
}
