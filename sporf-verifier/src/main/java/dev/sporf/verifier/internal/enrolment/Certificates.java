package dev.sporf.verifier.internal.enrolment;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.sporf.internal.wire.Bytes;
import dev.sporf.internal.wire.MalformedException;
import dev.sporf.internal.wire.SavedText;
import java.io.ByteArrayInputStream;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Optional;

/** Reads certificates as TPMs and their makers store them. */
public final class Certificates {
    private static final byte SEQUENCE = 0x30;

    private Certificates() {}

    /** One or more in PEM, or one in DER with any padding after it. Throws {@link MalformedException} on all else. */
    public static List<X509Certificate> read(byte[] bytes) {
        try {
            CertificateFactory factory = CertificateFactory.getInstance("X.509");
            if (isDer(bytes)) {
                return List.of((X509Certificate) factory.generateCertificate(new ByteArrayInputStream(bytes)));
            }
            byte[] pem = SavedText.decode(bytes).strip().getBytes(US_ASCII);
            List<X509Certificate> all = factory.generateCertificates(new ByteArrayInputStream(pem)).stream()
                    .map(X509Certificate.class::cast)
                    .toList();
            if (all.isEmpty()) {
                throw new CertificateException("empty");
            }
            return all;
        } catch (CertificateException | RuntimeException e) {
            throw new MalformedException("it is not an X.509 certificate in PEM or DER", e);
        }
    }

    /** The DER SubjectPublicKeyInfo that is certified. */
    static Bytes keyOf(X509Certificate certificate) {
        return Bytes.of(certificate.getPublicKey().getEncoded());
    }

    static Optional<X509Certificate> find(List<X509Certificate> certificates, Bytes key) {
        return certificates.stream()
                .filter(certificate -> keyOf(certificate).equals(key))
                .findFirst();
    }

    // A certificate is too long for a length of one byte, so its second byte is not ASCII.
    private static boolean isDer(byte[] bytes) {
        return bytes.length > 1 && bytes[0] == SEQUENCE && bytes[1] < 0;
    }
}
