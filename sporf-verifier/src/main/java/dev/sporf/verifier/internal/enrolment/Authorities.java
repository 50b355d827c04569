package dev.sporf.verifier.internal.enrolment;

import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.internal.protocol.wire.Text;
import dev.sporf.verifier.internal.upkeep.Words;
import java.security.GeneralSecurityException;
import java.security.cert.CertPath;
import java.security.cert.CertPathValidator;
import java.security.cert.CertPathValidatorException;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.security.cert.PKIXCertPathChecker;
import java.security.cert.PKIXParameters;
import java.security.cert.PKIXReason;
import java.security.cert.TrustAnchor;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Date;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The certificate authorities that the user named. Each is trusted as it stands, whether it is a root or not. Nothing
 * is downloaded, so revocation is not checked.
 *
 * @param intermediates certificates that may link one to an authority, and are not trusted by themselves
 * @param now when certificates must be valid
 */
public record Authorities(List<X509Certificate> trusted, List<X509Certificate> intermediates, Instant now) {
    private static final int MAX_STORED = 16;

    /** These, with the intermediates that a TPM stores. They only spare the user a --chain, so junk is passed over. */
    Authorities withStored(Bytes stored) {
        try {
            Stream<X509Certificate> more =
                    X509Files.read(stored.toArray()).stream().limit(MAX_STORED);
            return new Authorities(
                    trusted, Stream.concat(intermediates.stream(), more).toList(), now);
        } catch (MalformedException junk) {
            return this;
        }
    }

    /** Validates a certificate by RFC 5280; {@code what} names it in a message. */
    void check(X509Certificate certificate, String what) throws TpmCheckException {
        List<X509Certificate> chain = chainOf(certificate);
        String issuer = Words.quoted(
                chain.get(chain.size() - 1).getIssuerX500Principal().toString());
        try {
            CertPath path = CertificateFactory.getInstance("X.509").generateCertPath(chain);
            CertPathValidator.getInstance("PKIX").validate(path, parameters());
        } catch (GeneralSecurityException e) {
            if (e instanceof CertPathValidatorException invalid && invalid.getReason() == PKIXReason.NO_TRUST_ANCHOR) {
                throw new TpmCheckException(
                        what + " leads to the issuer " + issuer + ", and no --ca is that issuer. Get its certificate"
                                + " from the chip's maker, and add it with --ca, or with --chain if a --ca issued it.",
                        e);
            }
            throw new TpmCheckException(what + " does not hold under the --ca " + issuer + ": " + explain(e) + ".", e);
        }
    }

    // The JDK's CertPathBuilder would find it too, but never says which certificate is missing or wrong.
    private List<X509Certificate> chainOf(X509Certificate certificate) {
        List<X509Certificate> chain = new ArrayList<>();
        Optional<X509Certificate> next = Optional.of(certificate);
        while (next.isPresent() && !chain.contains(next.get())) {
            X509Certificate link = next.get();
            chain.add(link);
            next = issuerAmong(trusted, link).isPresent() ? Optional.empty() : issuerAmong(intermediates, link);
        }
        return chain;
    }

    private static Optional<X509Certificate> issuerAmong(List<X509Certificate> candidates, X509Certificate subject) {
        return candidates.stream()
                .filter(candidate -> hasIssued(candidate, subject))
                .findFirst();
    }

    private static boolean hasIssued(X509Certificate issuer, X509Certificate subject) {
        if (!issuer.getSubjectX500Principal().equals(subject.getIssuerX500Principal())) {
            return false;
        }
        try {
            subject.verify(issuer.getPublicKey());
            return true;
        } catch (GeneralSecurityException namesake) {
            return false;
        }
    }

    private PKIXParameters parameters() throws GeneralSecurityException {
        PKIXParameters parameters = new PKIXParameters(trusted.stream()
                .map(authority -> new TrustAnchor(authority, null))
                .collect(Collectors.toSet()));
        parameters.setDate(Date.from(now));
        parameters.setRevocationEnabled(false);
        // Some makers mark their policies critical, with a link to their practices as a qualifier.
        parameters.setPolicyQualifiersRejected(false);
        parameters.addCertPathChecker(new TpmSpecification());
        return parameters;
    }

    private static String explain(GeneralSecurityException e) {
        Throwable cause = e.getCause();
        return Text.printable(e.getMessage() + (cause == null ? "" : " (" + cause.getMessage() + ")"));
    }

    /** Accepts subjectDirectoryAttributes when critical. It holds the TPM's version, which restricts nothing. */
    private static final class TpmSpecification extends PKIXCertPathChecker {
        private static final String SUBJECT_DIRECTORY_ATTRIBUTES = "2.5.29.9";

        @Override
        public void init(boolean forward) {
            // There is no state.
        }

        @Override
        public boolean isForwardCheckingSupported() {
            return true;
        }

        @Override
        public Set<String> getSupportedExtensions() {
            return Set.of(SUBJECT_DIRECTORY_ATTRIBUTES);
        }

        @Override
        public void check(Certificate certificate, Collection<String> unresolvedCriticalExtensions) {
            unresolvedCriticalExtensions.remove(SUBJECT_DIRECTORY_ATTRIBUTES);
        }
    }
}
