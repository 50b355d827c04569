package dev.sporf.verifier.internal.policy;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.internal.protocol.wire.SavedText;
import dev.sporf.internal.protocol.wire.Text;
import java.io.IOException;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.bouncycastle.asn1.ASN1Encoding;
import org.bouncycastle.asn1.ASN1Sequence;
import org.bouncycastle.asn1.x509.Certificate;

/**
 * A vendor whose signature allows a file.
 *
 * @param name for people; it decides nothing
 * @param publicKey a DER SubjectPublicKeyInfo
 */
public record FileSigner(String name, Bytes publicKey) {
    private static final int MAX_SAVED_BYTES = 64 << 10;
    private static final byte DER_SEQUENCE = 0x30;
    private static final int CERTIFICATE_FIELDS = 3;

    private static final Pattern PEM =
            Pattern.compile("-----BEGIN (CERTIFICATE|PUBLIC KEY)-----([^-]*)-----END \\1-----");
    private static final Pattern SPACE = Pattern.compile("[\\s\\h]");

    /** @throws MalformedException if the key is not of a kind that may sign, which the message names */
    public FileSigner {
        SignerKey.parse(publicKey);
    }

    /**
     * Reads a certificate or a public key, in PEM, DER or bare base64. Of a certificate only the key counts: whoever
     * names it trusts it, whatever its issuer and dates.
     *
     * @throws MalformedException if it is neither, or holds several, or the key is not of a kind that may sign
     */
    public static FileSigner parse(String name, byte[] saved) {
        if (saved.length > MAX_SAVED_BYTES) {
            throw new MalformedException("this is too large for a certificate or a public key");
        }
        boolean binary =
                saved.length > 0 && saved[0] == DER_SEQUENCE && !new String(saved, ISO_8859_1).contains("-----BEGIN ");
        return new FileSigner(name, publicKeyOf(binary ? saved : fromText(SavedText.decode(saved))));
    }

    private static byte[] fromText(String text) {
        if (text.contains("PRIVATE KEY-----")) {
            throw new MalformedException("this holds a private key; give the certificate or the public key alone");
        }
        List<MatchResult> blocks = PEM.matcher(text).results().toList();
        if (blocks.size() > 1) {
            throw new MalformedException("expected one certificate or public key, but there are " + blocks.size());
        }
        if (blocks.isEmpty() && text.contains("-----BEGIN ")) {
            throw new MalformedException("expected a whole PEM block of a CERTIFICATE or a PUBLIC KEY");
        }
        String base64 = blocks.isEmpty() ? text : blocks.get(0).group(2);
        try {
            return Text.parseBase64(SPACE.matcher(base64).replaceAll(""));
        } catch (MalformedException e) {
            throw neither(e);
        }
    }

    private static Bytes publicKeyOf(byte[] der) {
        try {
            ASN1Sequence fields = ASN1Sequence.getInstance(der);
            if (fields.size() != CERTIFICATE_FIELDS) {
                return Bytes.of(der);
            }
            return Bytes.of(
                    Certificate.getInstance(fields).getSubjectPublicKeyInfo().getEncoded(ASN1Encoding.DER));
        } catch (IOException | RuntimeException e) {
            // Bouncy Castle reports a wrong shape with unchecked exceptions of many kinds.
            throw neither(e);
        }
    }

    private static MalformedException neither(Exception cause) {
        return new MalformedException("expected an X.509 certificate or a public key, in PEM or DER", cause);
    }
}
