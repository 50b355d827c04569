package dev.sporf.verifier.internal.enrolment;

import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.internal.protocol.wire.SavedText;
import dev.sporf.internal.protocol.wire.Text;
import java.io.ByteArrayInputStream;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Reads certificates as TPMs and their makers store them. */
public final class X509Files {
    private static final byte SEQUENCE = 0x30;
    private static final byte[] STORED_CERTIFICATE = {0x10, 0x01, 0x00};
    private static final byte[] FULL_CERTIFICATE = {0x10, 0x02};
    private static final String BEGIN = "-----BEGIN CERTIFICATE-----";
    private static final String END = "-----END CERTIFICATE-----";
    private static final String UNPACK = " (a .p7b must be unpacked, with openssl pkcs7 -print_certs)";
    private static final Pattern SPACE = Pattern.compile("[\\s\\h]");

    private X509Files() {}

    /**
     * One or more, in PEM, or in DER with any padding after them and perhaps the header of NV memory before. Throws
     * {@link MalformedException} on all else.
     */
    public static List<X509Certificate> read(byte[] stored) {
        byte[] bytes = withoutNvHeader(stored);
        List<X509Certificate> all = isDer(bytes, 0) ? fromDer(bytes) : fromPem(SavedText.decode(bytes));
        if (all.isEmpty()) {
            throw new MalformedException("it is not an X.509 certificate in DER, and has no " + BEGIN + UNPACK);
        }
        return all;
    }

    // The TCG's header for PCs: a tag, a type and a size, and from some makers a second tag. DER has its own size.
    private static byte[] withoutNvHeader(byte[] bytes) {
        if (!has(bytes, 0, STORED_CERTIFICATE)) {
            return bytes;
        }
        int start = STORED_CERTIFICATE.length + Short.BYTES;
        start += has(bytes, start, FULL_CERTIFICATE) ? FULL_CERTIFICATE.length : 0;
        return isDer(bytes, start) ? Arrays.copyOfRange(bytes, start, bytes.length) : bytes;
    }

    private static boolean has(byte[] bytes, int at, byte[] tag) {
        return bytes.length >= at + tag.length && Arrays.equals(bytes, at, at + tag.length, tag, 0, tag.length);
    }

    // The JDK's own reader silently passes over a block that is indented.
    private static List<X509Certificate> fromPem(String text) {
        List<X509Certificate> all = new ArrayList<>();
        for (int begin = text.indexOf(BEGIN); begin >= 0; begin = text.indexOf(BEGIN, begin + 1)) {
            int end = text.indexOf(END, begin + BEGIN.length());
            if (end < 0) {
                throw new MalformedException("a PEM block is cut short: " + END + " is missing");
            }
            String base64 =
                    SPACE.matcher(text.substring(begin + BEGIN.length(), end)).replaceAll("");
            all.addAll(fromDer(Text.parseBase64(base64)));
        }
        return all;
    }

    private static List<X509Certificate> fromDer(byte[] bytes) {
        ByteArrayInputStream in = new ByteArrayInputStream(bytes);
        List<X509Certificate> all = new ArrayList<>();
        try {
            do {
                all.add((X509Certificate)
                        CertificateFactory.getInstance("X.509").generateCertificate(in));
            } while (isDer(bytes, bytes.length - in.available()));
            return all;
        } catch (CertificateException | RuntimeException e) {
            throw new MalformedException("it is not an X.509 certificate" + UNPACK, e);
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
    private static boolean isDer(byte[] bytes, int at) {
        return bytes.length > at + 1 && bytes[at] == SEQUENCE && bytes[at + 1] < 0;
    }
}
