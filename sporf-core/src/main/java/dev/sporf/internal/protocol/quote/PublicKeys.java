package dev.sporf.internal.protocol.quote;

import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.internal.protocol.wire.Text;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.spec.RSAPublicKeySpec;
import java.util.Arrays;
import java.util.Map;
import org.bouncycastle.asn1.ASN1Encodable;
import org.bouncycastle.asn1.ASN1Encoding;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.asn1.pkcs.PKCSObjectIdentifiers;
import org.bouncycastle.asn1.pkcs.RSAPublicKey;
import org.bouncycastle.asn1.x509.SubjectPublicKeyInfo;
import org.bouncycastle.asn1.x9.X9ObjectIdentifiers;
import org.bouncycastle.crypto.params.ECDomainParameters;
import org.bouncycastle.crypto.params.ECNamedDomainParameters;
import org.bouncycastle.crypto.params.ECPublicKeyParameters;

/** Reads a SubjectPublicKeyInfo, and refuses by name what may not be an attestation key. */
final class PublicKeys {
    private static final int MIN_RSA_BITS = 2048;

    /** Room for RSA with 16,384 bits, the most that the JDK takes. */
    private static final int MAX_BYTES = 2200;

    private static final ECDomainParameters P256 = ECNamedDomainParameters.lookup(X9ObjectIdentifiers.prime256v1);

    private static final Map<String, String> NAMES = Map.of(
            "1.2.840.113549.1.1.10", "RSA-PSS",
            "1.2.840.10040.4.1", "DSA",
            "1.3.101.110", "X25519",
            "1.3.101.112", "Ed25519",
            "1.3.101.113", "Ed448",
            "1.3.132.0.10", "secp256k1",
            "1.3.132.0.33", "P-224",
            "1.3.132.0.34", "P-384",
            "1.3.132.0.35", "P-521");

    private PublicKeys() {}

    static SignatureCheck read(Bytes spki) {
        if (spki.length() > MAX_BYTES) {
            throw refused("longer than " + MAX_BYTES + " bytes");
        }
        try {
            return read(spki.toArray());
        } catch (MalformedException e) {
            throw e;
        } catch (IOException | RuntimeException e) {
            // Bouncy Castle reports a wrong shape with unchecked exceptions of many kinds.
            throw new MalformedException("the attestation key is not a DER SubjectPublicKeyInfo", e);
        }
    }

    private static SignatureCheck read(byte[] der) throws IOException {
        SubjectPublicKeyInfo info = SubjectPublicKeyInfo.getInstance(der);
        if (!Arrays.equals(info.getEncoded(ASN1Encoding.DER), der)) {
            throw refused("not in DER");
        }
        ASN1ObjectIdentifier algorithm = info.getAlgorithm().getAlgorithm();
        if (algorithm.equals(X9ObjectIdentifiers.id_ecPublicKey)) {
            return readEc(info);
        }
        if (algorithm.equals(PKCSObjectIdentifiers.rsaEncryption)) {
            return readRsa(RSAPublicKey.getInstance(info.parsePublicKey()));
        }
        throw refused("of the kind " + name(algorithm));
    }

    private static SignatureCheck readEc(SubjectPublicKeyInfo info) {
        ASN1Encodable parameters = info.getAlgorithm().getParameters();
        if (!(parameters instanceof ASN1ObjectIdentifier curve)) {
            throw refused("on a curve that it does not name");
        }
        if (!curve.equals(X9ObjectIdentifiers.prime256v1)) {
            throw refused("on the curve " + name(curve));
        }
        byte[] point = info.getPublicKeyData().getOctets();
        try {
            return new SignatureCheck.Ecdsa(
                    new ECPublicKeyParameters(P256.getCurve().decodePoint(point), P256));
        } catch (IllegalArgumentException e) {
            throw new MalformedException("the attestation key is not a point on P-256", e);
        }
    }

    private static SignatureCheck readRsa(RSAPublicKey key) {
        int bits = key.getModulus().bitLength();
        if (bits < MIN_RSA_BITS) {
            throw refused("RSA with " + bits + " bits");
        }
        try {
            RSAPublicKeySpec spec = new RSAPublicKeySpec(key.getModulus(), key.getPublicExponent());
            return new SignatureCheck.Rsassa(KeyFactory.getInstance("RSA").generatePublic(spec));
        } catch (GeneralSecurityException e) {
            throw new MalformedException("the attestation key is not a valid RSA key", e);
        }
    }

    private static String name(ASN1ObjectIdentifier id) {
        return NAMES.getOrDefault(id.getId(), Text.printable(id.getId()));
    }

    private static MalformedException refused(String what) {
        return new MalformedException(
                "the attestation key is " + what + "; only ECDSA P-256 and RSA of 2048 bits and up are accepted");
    }
}
