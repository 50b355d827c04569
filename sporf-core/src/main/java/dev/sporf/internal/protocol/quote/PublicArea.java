package dev.sporf.internal.protocol.quote;

import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.Encoder;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.internal.protocol.wire.Sha256;
import java.io.IOException;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.Optional;
import org.bouncycastle.asn1.ASN1Encoding;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.asn1.DERNull;
import org.bouncycastle.asn1.pkcs.PKCSObjectIdentifiers;
import org.bouncycastle.asn1.pkcs.RSAPublicKey;
import org.bouncycastle.asn1.sec.SECObjectIdentifiers;
import org.bouncycastle.asn1.x509.AlgorithmIdentifier;
import org.bouncycastle.asn1.x509.SubjectPublicKeyInfo;
import org.bouncycastle.asn1.x9.X9ObjectIdentifiers;
import org.bouncycastle.crypto.params.ECNamedDomainParameters;
import org.bouncycastle.math.ec.ECPoint;

/**
 * A TPMT_PUBLIC: a key, and what its TPM lets be done with it.
 *
 * @param attributes the TPMA_OBJECT bits
 * @param publicKey the DER SubjectPublicKeyInfo
 */
public record PublicArea(Bytes encoded, int nameAlgorithm, long attributes, Bytes publicKey) {
    private static final int RSA = 0x0001;
    private static final int ECC = 0x0023;
    private static final int NULL = 0x0010;
    private static final int NIST_P256 = 0x0003;
    private static final int NIST_P384 = 0x0004;
    private static final int MAX_RSA_BYTES = 512;
    private static final long USUAL_EXPONENT = 65_537;

    /** What keeps a key inside its TPM, and has it sign only what that TPM has made. */
    private enum Attribute {
        FIXED_TPM("fixedTPM", 1),
        FIXED_PARENT("fixedParent", 4),
        SENSITIVE_DATA_ORIGIN("sensitiveDataOrigin", 5),
        RESTRICTED("restricted", 16),
        SIGN("sign", 18);

        private final String tpmName;
        private final int bit;

        Attribute(String tpmName, int bit) {
            this.tpmName = tpmName;
            this.bit = bit;
        }
    }

    /** Reads the public area of an RSA, P-256 or P-384 key, and throws {@link MalformedException} on all else. */
    public static PublicArea parse(Bytes encoded) {
        TpmReader in = new TpmReader("TPMT_PUBLIC", encoded);
        int type = in.u16();
        if (type != RSA && type != ECC) {
            throw new MalformedException("the TPMT_PUBLIC is of neither an RSA nor an ECC key");
        }
        int nameAlgorithm = in.u16();
        long attributes = in.u32();
        in.sized(); // The authorisation policy.
        if (in.u16() != NULL) {
            in.u32(); // The cipher's key size and mode.
        }
        skipScheme(in);
        try {
            SubjectPublicKeyInfo key = type == RSA ? readRsa(in) : readEcc(in);
            in.end();
            return new PublicArea(encoded, nameAlgorithm, attributes, Bytes.of(key.getEncoded(ASN1Encoding.DER)));
        } catch (IllegalArgumentException | IOException e) {
            throw new MalformedException("the TPMT_PUBLIC holds no valid key", e);
        }
    }

    /** The first attribute that an attestation key must have and this key lacks. */
    public Optional<String> missingAttribute() {
        return Arrays.stream(Attribute.values())
                .filter(attribute -> (attributes & (1L << attribute.bit)) == 0)
                .map(attribute -> attribute.tpmName)
                .findFirst();
    }

    /** How the TPM names the key. It covers every attribute. */
    public Bytes name() {
        if (nameAlgorithm != Algorithms.SHA256) {
            throw new MalformedException(
                    "the key is named with " + Algorithms.name(nameAlgorithm) + "; only SHA-256 is accepted");
        }
        return Bytes.of(new Encoder()
                .u16(nameAlgorithm)
                .hash(Sha256.of(encoded.toArray()))
                .toArray());
    }

    // Other schemes have other lengths, and the TPM would then read another key from these bytes than is read here.
    private static void skipScheme(TpmReader in) {
        int scheme = in.u16();
        if (scheme == Algorithms.RSASSA || scheme == Algorithms.ECDSA) {
            in.u16(); // Its hash.
        } else if (scheme != NULL) {
            throw new MalformedException("the TPMT_PUBLIC has the scheme " + Algorithms.name(scheme));
        }
    }

    private static SubjectPublicKeyInfo readRsa(TpmReader in) throws IOException {
        in.u16(); // The size, which the modulus shows.
        long exponent = in.u32();
        byte[] modulus = in.sized();
        if (modulus.length > MAX_RSA_BYTES) {
            throw new MalformedException("the TPMT_PUBLIC holds an RSA key of over 4096 bits");
        }
        RSAPublicKey key = new RSAPublicKey(
                new BigInteger(1, modulus), BigInteger.valueOf(exponent == 0 ? USUAL_EXPONENT : exponent));
        return new SubjectPublicKeyInfo(
                new AlgorithmIdentifier(PKCSObjectIdentifiers.rsaEncryption, DERNull.INSTANCE), key);
    }

    private static SubjectPublicKeyInfo readEcc(TpmReader in) {
        ASN1ObjectIdentifier curve = switch (in.u16()) {
            case NIST_P256 -> SECObjectIdentifiers.secp256r1;
            case NIST_P384 -> SECObjectIdentifiers.secp384r1;
            default -> throw new MalformedException("the TPMT_PUBLIC is on neither P-256 nor P-384");
        };
        if (in.u16() != NULL) {
            throw new MalformedException("the TPMT_PUBLIC names a key derivation function");
        }
        ECNamedDomainParameters domain = ECNamedDomainParameters.lookup(curve);
        BigInteger x = new BigInteger(1, in.sized());
        BigInteger y = new BigInteger(1, in.sized());
        ECPoint point = domain.getCurve().validatePoint(x, y);
        return new SubjectPublicKeyInfo(
                new AlgorithmIdentifier(X9ObjectIdentifiers.id_ecPublicKey, curve), point.getEncoded(false));
    }
}
