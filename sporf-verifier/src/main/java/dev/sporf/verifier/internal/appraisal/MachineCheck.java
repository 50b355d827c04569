package dev.sporf.verifier.internal.appraisal;

import dev.sporf.internal.protocol.envelope.Envelope;
import dev.sporf.internal.protocol.envelope.MachineCertificate;
import dev.sporf.internal.protocol.proof.Attestation;
import dev.sporf.internal.protocol.quote.Role;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.internal.protocol.wire.Text;
import dev.sporf.verifier.internal.policy.Issuer;
import dev.sporf.verifier.internal.policy.Machine;
import dev.sporf.verifier.internal.policy.PolicyDocument;
import dev.sporf.verifier.internal.policy.RootKind;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Attestation step 1: which machine a key is, by the policy's list or else by a certificate.
 *
 * @param attested the time that the attestation's quote covers
 */
record MachineCheck(PolicyDocument policy, Role role, Hash key, Instant attested) {
    /** The key is no machine of this policy. */
    static final class Stranger extends Exception {
        private static final long serialVersionUID = 1;

        final transient Finding finding;

        private Stranger(Finding finding) {
            super(null, null, false, false);
            this.finding = finding;
        }
    }

    static Machine find(PolicyDocument policy, Role role, Attestation attestation, Instant attested) throws Stranger {
        return new MachineCheck(policy, role, attestation.machine(), attested).find(attestation.certificate());
    }

    private Machine find(Optional<Envelope> certificate) throws Stranger {
        requireNotRevoked(key.hex(), "the " + role + " machine");
        Optional<Machine> listed = policy.machine(key, role);
        if (listed.isPresent()) {
            return listed.get();
        }
        Envelope envelope = certificate.orElseThrow(() -> new Stranger(new Finding.UnknownMachine(role, key)));
        Issuer issuer = issuerOf(envelope);
        require(envelope.isSignedBy(issuer.key()), "was not signed by " + named(issuer));
        try {
            return certified(MachineCertificate.in(envelope), issuer);
        } catch (MalformedException e) {
            throw new MalformedException("the " + role + " machine's certificate: " + e.getMessage(), e);
        }
    }

    /** The first hint that the policy knows decides. */
    private Issuer issuerOf(Envelope envelope) throws Stranger {
        for (Envelope.Signature signature : envelope.signatures()) {
            requireNotRevoked(signature.keyid(), "the " + role + " machine's issuer");
            for (Issuer issuer : policy.issuers()) {
                if (issuer.key().id().hex().equals(signature.keyid())) {
                    return issuer;
                }
            }
        }
        throw refusal("is from an issuer that the policy does not name");
    }

    private Machine certified(MachineCertificate certificate, Issuer issuer) throws Stranger {
        RootKind root = Stream.of(RootKind.values())
                .filter(kind -> kind.toString().equals(certificate.root()))
                .findFirst()
                .orElseThrow(() -> new MalformedException("the root is unknown"));
        require(certificate.key().machine().equals(key), "is for another key");
        require(certificate.role() == role, "is for another role");
        require(
                issuer.origins().containsAll(certificate.origins()),
                "has an origin that " + named(issuer) + " may not certify");
        require(
                issuer.baseline(role).equals(Optional.of(certificate.baseline())),
                "has a baseline that " + named(issuer) + " may not give to a " + role + " machine");
        require(
                certificate.lifetime().toSeconds() <= issuer.maxLifetimeSeconds(),
                "lasts longer than " + named(issuer) + " may grant");
        require(
                certificate.isValidAt(attested),
                "is valid from " + certificate.notBefore() + " to " + certificate.notAfter() + ", and not at "
                        + attested);
        return new Machine(
                certificate.name(),
                role,
                certificate.key(),
                Collections.min(List.of(root, issuer.root())),
                certificate.baseline(),
                Optional.of(certificate.origins()),
                Optional.of(issuer.name()));
    }

    private void requireNotRevoked(String id, String whose) throws Stranger {
        for (var revocation : policy.revoked()) {
            if (revocation.key().hex().equals(id)) {
                throw new Stranger(new Finding.Revoked(whose, revocation));
            }
        }
    }

    private void require(boolean holds, String otherwise) throws Stranger {
        if (!holds) {
            throw refusal(otherwise);
        }
    }

    private Stranger refusal(String why) {
        return new Stranger(new Finding.BadCertificate(role, key, why));
    }

    private static String named(Issuer issuer) {
        return "the issuer \"" + Text.printable(issuer.name()) + "\"";
    }
}
