package dev.sporf.verifier.internal.enrolment;

import dev.sporf.internal.wire.Text;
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
import java.util.Collection;
import java.util.Date;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The certificate authorities that the user named. Each is trusted as it stands, whether it is a root or not. Nothing
 * is downloaded, so revocation is not checked.
 *
 * @param now when certificates must be valid
 */
public record Authorities(List<X509Certificate> trusted, Instant now) {
    /** Validates a certificate by RFC 5280; {@code what} names it in a message. */
    void check(X509Certificate certificate, String what) throws CertificationException {
        String issuer = Report.quoted(certificate.getIssuerX500Principal().toString());
        try {
            CertPath path = CertificateFactory.getInstance("X.509").generateCertPath(List.of(certificate));
            CertPathValidator.getInstance("PKIX").validate(path, parameters());
        } catch (GeneralSecurityException e) {
            if (e instanceof CertPathValidatorException invalid && invalid.getReason() == PKIXReason.NO_TRUST_ANCHOR) {
                throw new CertificationException(
                        what + " names the issuer " + issuer + ", and no --ca is that"
                                + " issuer. Get its certificate from the TPM's maker, and add it with --ca.",
                        e);
            }
            throw new CertificationException(
                    what + " does not hold under the --ca " + issuer + ": " + explain(e) + ".", e);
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
