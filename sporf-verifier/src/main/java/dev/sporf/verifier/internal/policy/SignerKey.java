package dev.sporf.verifier.internal.policy;

import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.MalformedException;
import java.io.IOException;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.Set;
import org.bouncycastle.asn1.ASN1Encoding;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.asn1.DERNull;
import org.bouncycastle.asn1.pkcs.PKCSObjectIdentifiers;
import org.bouncycastle.asn1.pkcs.RSAPublicKey;
import org.bouncycastle.asn1.sec.SECObjectIdentifiers;
import org.bouncycastle.asn1.x509.AlgorithmIdentifier;
import org.bouncycastle.asn1.x509.DigestInfo;
import org.bouncycastle.asn1.x509.SubjectPublicKeyInfo;
import org.bouncycastle.asn1.x9.X9ObjectIdentifiers;
import org.bouncycastle.crypto.InvalidCipherTextException;
import org.bouncycastle.crypto.encodings.PKCS1Encoding;
import org.bouncycastle.crypto.engines.RSAEngine;
import org.bouncycastle.crypto.params.ECDomainParameters;
import org.bouncycastle.crypto.params.ECNamedDomainParameters;
import org.bouncycastle.crypto.params.ECPublicKeyParameters;
import org.bouncycastle.crypto.params.RSAKeyParameters;
import org.bouncycastle.crypto.signers.ECDSASigner;
import org.bouncycastle.crypto.signers.StandardDSAEncoding;

/** The arithmetic of a vendor's key, which signs a digest that is already computed. */
sealed interface SignerKey {
    boolean verifies(ASN1ObjectIdentifier hash, byte[] digest, byte[] signature);

    /** Takes each key in one encoding only, so that every verifier reads the same policies. */
    static SignerKey parse(Bytes spki) {
        try {
            SubjectPublicKeyInfo info = SubjectPublicKeyInfo.getInstance(spki.toArray());
            ASN1ObjectIdentifier algorithm = info.getAlgorithm().getAlgorithm();
            if (!Arrays.equals(info.getEncoded(ASN1Encoding.DER), spki.toArray())) {
                throw refused("not in DER");
            }
            if (algorithm.equals(PKCSObjectIdentifiers.rsaEncryption)) {
                return Rsa.read(info);
            }
            if (algorithm.equals(X9ObjectIdentifiers.id_ecPublicKey)) {
                return Ecdsa.read(info);
            }
            throw refused("of another kind");
        } catch (MalformedException e) {
            throw e;
        } catch (IOException | RuntimeException e) {
            // Bouncy Castle reports a wrong shape with unchecked exceptions of many kinds.
            throw new MalformedException("the signer's key is not a valid DER SubjectPublicKeyInfo", e);
        }
    }

    private static MalformedException refused(String what) {
        return new MalformedException("the signer's key is " + what
                + "; only RSA of 2048 to 8192 bits and ECDSA on P-256 or P-384 are accepted");
    }

    /** RSASSA-PKCS1-v1_5. */
    record Rsa(RSAKeyParameters key) implements SignerKey {
        private static final int MIN_BITS = 2048;
        private static final int MAX_BITS = 8192;
        private static final int MAX_EXPONENT_BITS = 64;

        private static Rsa read(SubjectPublicKeyInfo info) throws IOException {
            RSAPublicKey key = RSAPublicKey.getInstance(info.parsePublicKey());
            AlgorithmIdentifier rsa = new AlgorithmIdentifier(PKCSObjectIdentifiers.rsaEncryption, DERNull.INSTANCE);
            BigInteger modulus = key.getModulus();
            BigInteger exponent = key.getPublicExponent();
            if (!info.equals(new SubjectPublicKeyInfo(rsa, new RSAPublicKey(modulus, exponent)))) {
                throw refused("not in DER");
            }
            if (modulus.bitLength() < MIN_BITS || modulus.bitLength() > MAX_BITS) {
                throw refused("RSA with " + modulus.bitLength() + " bits");
            }
            // Under an exponent of 1 anyone can sign.
            if (!modulus.testBit(0)
                    || !exponent.testBit(0)
                    || exponent.equals(BigInteger.ONE)
                    || exponent.bitLength() > MAX_EXPONENT_BITS) {
                throw refused("not a valid RSA key");
            }
            // The last argument skips a slow test of the modulus for primality, which a browser does not make.
            return new Rsa(new RSAKeyParameters(false, modulus, exponent, true));
        }

        @Override
        public boolean verifies(ASN1ObjectIdentifier hash, byte[] digest, byte[] signature) {
            if (signature.length != (key.getModulus().bitLength() + 7) / 8) {
                return false;
            }
            PKCS1Encoding rsa = new PKCS1Encoding(new RSAEngine());
            rsa.init(false, key);
            try {
                DigestInfo expected = new DigestInfo(new AlgorithmIdentifier(hash, DERNull.INSTANCE), digest);
                return Arrays.equals(
                        rsa.processBlock(signature, 0, signature.length), expected.getEncoded(ASN1Encoding.DER));
            } catch (InvalidCipherTextException | IOException | RuntimeException e) {
                // A number that is out of range is reported unchecked.
                return false;
            }
        }
    }

    /** ECDSA, with the signature in DER. */
    record Ecdsa(ECPublicKeyParameters key) implements SignerKey {
        private static final Set<ASN1ObjectIdentifier> CURVES =
                Set.of(SECObjectIdentifiers.secp256r1, SECObjectIdentifiers.secp384r1);
        private static final byte UNCOMPRESSED = 4;

        /** P-384's longest. A hostile server's bytes reach a recursive parser only within this bound. */
        private static final int MAX_SIGNATURE_BYTES = 104;

        private static Ecdsa read(SubjectPublicKeyInfo info) {
            if (!(info.getAlgorithm().getParameters() instanceof ASN1ObjectIdentifier id && CURVES.contains(id))) {
                throw refused("on another curve");
            }
            byte[] point = info.getPublicKeyData().getOctets();
            if (point[0] != UNCOMPRESSED) {
                throw refused("not an uncompressed point");
            }
            ECDomainParameters curve = ECNamedDomainParameters.lookup(id);
            return new Ecdsa(new ECPublicKeyParameters(curve.getCurve().decodePoint(point), curve));
        }

        @Override
        public boolean verifies(ASN1ObjectIdentifier hash, byte[] digest, byte[] signature) {
            if (signature.length > MAX_SIGNATURE_BYTES) {
                return false;
            }
            BigInteger[] rs;
            try {
                rs = StandardDSAEncoding.INSTANCE.decode(key.getParameters().getN(), signature);
            } catch (IOException | RuntimeException e) {
                return false;
            }
            ECDSASigner verifier = new ECDSASigner();
            verifier.init(false, key);
            return verifier.verifySignature(digest, rs[0], rs[1]);
        }
    }
}
