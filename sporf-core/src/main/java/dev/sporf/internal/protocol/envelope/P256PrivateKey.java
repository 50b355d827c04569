package dev.sporf.internal.protocol.envelope;

import static dev.sporf.internal.protocol.envelope.P256PublicKey.CURVE;

import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.MalformedException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigInteger;
import java.security.SecureRandom;
import java.util.List;
import org.bouncycastle.asn1.ASN1Encodable;
import org.bouncycastle.asn1.ASN1Encoding;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.asn1.sec.ECPrivateKey;
import org.bouncycastle.asn1.x509.AlgorithmIdentifier;
import org.bouncycastle.asn1.x509.SubjectPublicKeyInfo;
import org.bouncycastle.asn1.x9.X9ObjectIdentifiers;
import org.bouncycastle.crypto.digests.SHA256Digest;
import org.bouncycastle.crypto.params.ECPrivateKeyParameters;
import org.bouncycastle.crypto.signers.ECDSASigner;
import org.bouncycastle.crypto.signers.HMacDSAKCalculator;
import org.bouncycastle.crypto.signers.StandardDSAEncoding;
import org.bouncycastle.math.ec.FixedPointCombMultiplier;
import org.bouncycastle.util.BigIntegers;
import org.jspecify.annotations.Nullable;

/** A publisher's or an issuer's private key. Its signatures are deterministic, as RFC 6979 makes them. */
public final class P256PrivateKey {
    /** The most that a file of keys, private or public, may hold. */
    public static final int MAX_FILE_BYTES = 1 << 20;

    private static final int MAX_DER_BYTES = 512;
    private static final String PKCS8 = "PRIVATE KEY";
    private static final String SEC1 = "EC PRIVATE KEY";
    private static final String OTHER_KIND = "expected a private key for ECDSA P-256, but this is of another kind";

    private final ECPrivateKeyParameters key;
    private final P256PublicKey publicKey;

    /** @throws IllegalArgumentException unless the scalar is from 1 to the curve's order less one */
    public P256PrivateKey(BigInteger scalar) {
        this.key = new ECPrivateKeyParameters(scalar, CURVE);
        this.publicKey = new P256PublicKey(new FixedPointCombMultiplier().multiply(CURVE.getG(), scalar));
    }

    public static P256PrivateKey generate() {
        return new P256PrivateKey(BigIntegers.createRandomInRange(
                BigInteger.ONE, CURVE.getN().subtract(BigInteger.ONE), new SecureRandom()));
    }

    /** Reads PEM: PKCS#8, or SEC 1 as {@code openssl ecparam -genkey} writes it. No complaint quotes the text. */
    public static P256PrivateKey parse(String text) {
        List<Pem> blocks = Pem.blocks(text);
        List<Pem> secrets =
                blocks.stream().filter(block -> block.label().endsWith(PKCS8)).toList();
        if (secrets.size() != 1) {
            String found = blocks.isEmpty() ? "none" : "a " + blocks.get(0).label();
            throw new MalformedException(
                    "expected one private key as PEM, but found " + (secrets.isEmpty() ? found : "several"));
        }
        Pem block = secrets.get(0);
        if (block.label().startsWith("ENCRYPTED") || block.body().contains("Proc-Type:")) {
            throw new MalformedException(
                    "the key is encrypted; decrypt it into a pipe, as with <(openssl pkey -in FILE)");
        }
        if (!block.label().equals(PKCS8) && !block.label().equals(SEC1)) {
            throw new MalformedException(OTHER_KIND);
        }
        return read(block.der(), block.label().equals(PKCS8));
    }

    private static P256PrivateKey read(byte[] der, boolean wrapped) {
        if (der.length > MAX_DER_BYTES) {
            throw new MalformedException(OTHER_KIND);
        }
        try {
            if (wrapped) {
                PrivateKeyInfo info = PrivateKeyInfo.getInstance(der);
                checkCurve(info.getPrivateKeyAlgorithm().getParameters());
                return new P256PrivateKey(
                        ECPrivateKey.getInstance(info.parsePrivateKey()).getKey());
            }
            ECPrivateKey bare = ECPrivateKey.getInstance(der);
            checkCurve(bare.getParametersObject());
            return new P256PrivateKey(bare.getKey());
        } catch (MalformedException e) {
            throw e;
        } catch (IOException | RuntimeException e) {
            throw new MalformedException("the private key is damaged", e);
        }
    }

    private static void checkCurve(@Nullable ASN1Encodable curve) {
        if (!X9ObjectIdentifiers.prime256v1.equals(curve)) {
            throw new MalformedException(OTHER_KIND);
        }
    }

    public P256PublicKey publicKey() {
        return publicKey;
    }

    /** As PKCS#8. */
    public String pem() {
        SubjectPublicKeyInfo spki =
                SubjectPublicKeyInfo.getInstance(publicKey.encoded().toArray());
        AlgorithmIdentifier algorithm = spki.getAlgorithm();
        try {
            ECPrivateKey bare = new ECPrivateKey(CURVE.getN().bitLength(), key.getD(), spki.getPublicKeyData(), null);
            return Pem.write(PKCS8, new PrivateKeyInfo(algorithm, bare).getEncoded(ASN1Encoding.DER));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    Bytes sign(Hash digest) {
        ECDSASigner ecdsa = new ECDSASigner(new HMacDSAKCalculator(new SHA256Digest()));
        ecdsa.init(true, key);
        BigInteger[] rs = ecdsa.generateSignature(digest.bytes());
        try {
            return Bytes.of(StandardDSAEncoding.INSTANCE.encode(CURVE.getN(), rs[0], rs[1]));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
