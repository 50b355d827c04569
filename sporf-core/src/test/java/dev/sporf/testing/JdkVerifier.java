package dev.sporf.testing;

import dev.sporf.internal.protocol.wire.Bytes;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.Signature;
import java.security.spec.X509EncodedKeySpec;
import java.util.HexFormat;

/** Checks P-256 signatures with the JDK alone. */
public final class JdkVerifier {
    private static final String SPKI_PREFIX = "3059301306072a8648ce3d020106082a8648ce3d030107034200";

    private JdkVerifier() {}

    /** The DER SubjectPublicKeyInfo of an uncompressed point. */
    public static byte[] subjectPublicKeyInfo(Bytes point) {
        return HexFormat.of().parseHex(SPKI_PREFIX + point.hex());
    }

    public static boolean verifies(Bytes point, byte[] message, byte[] signature) throws GeneralSecurityException {
        Signature verifier = Signature.getInstance("SHA256withECDSAinP1363Format");
        verifier.initVerify(
                KeyFactory.getInstance("EC").generatePublic(new X509EncodedKeySpec(subjectPublicKeyInfo(point))));
        verifier.update(message);
        return verifier.verify(signature);
    }
}
