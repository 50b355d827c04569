package dev.sporf.verifier.internal.enrolment;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.sporf.internal.protocol.enrolment.ActivationChallenge;
import dev.sporf.internal.protocol.enrolment.EndorsementKey;
import dev.sporf.internal.protocol.quote.Role;
import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.Encoder;
import dev.sporf.internal.protocol.wire.MalformedException;
import java.io.IOException;
import java.math.BigInteger;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.function.Supplier;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.asn1.pkcs.PKCSObjectIdentifiers;
import org.bouncycastle.asn1.pkcs.RSAPublicKey;
import org.bouncycastle.asn1.x509.AlgorithmIdentifier;
import org.bouncycastle.asn1.x509.SubjectPublicKeyInfo;
import org.bouncycastle.crypto.BlockCipher;
import org.bouncycastle.crypto.Digest;
import org.bouncycastle.crypto.InvalidCipherTextException;
import org.bouncycastle.crypto.agreement.kdf.ConcatenationKDFGenerator;
import org.bouncycastle.crypto.digests.SHA256Digest;
import org.bouncycastle.crypto.digests.SHA384Digest;
import org.bouncycastle.crypto.encodings.OAEPEncoding;
import org.bouncycastle.crypto.engines.AESEngine;
import org.bouncycastle.crypto.engines.RSAEngine;
import org.bouncycastle.crypto.macs.HMac;
import org.bouncycastle.crypto.modes.CFBBlockCipher;
import org.bouncycastle.crypto.modes.CFBModeCipher;
import org.bouncycastle.crypto.params.AsymmetricKeyParameter;
import org.bouncycastle.crypto.params.ECDomainParameters;
import org.bouncycastle.crypto.params.ECNamedDomainParameters;
import org.bouncycastle.crypto.params.ECPublicKeyParameters;
import org.bouncycastle.crypto.params.KDFParameters;
import org.bouncycastle.crypto.params.KeyParameter;
import org.bouncycastle.crypto.params.ParametersWithIV;
import org.bouncycastle.crypto.params.ParametersWithRandom;
import org.bouncycastle.crypto.params.RSAKeyParameters;
import org.bouncycastle.math.ec.ECPoint;
import org.bouncycastle.util.BigIntegers;

/** TPM2_MakeCredential (TPM 2.0 Library, Part 1, "Credential Protection"), with a fresh secret. */
final class Credential {
    private static final SecureRandom RANDOM = new SecureRandom();
    private static final int SECRET_BYTES = 32;
    private static final byte[] SEED_LABEL = label("IDENTITY");

    private final byte[] secret = random(SECRET_BYTES);
    private final ActivationChallenge challenge;

    /** The hash and cipher of the standard template for a kind of key. They are never the server's to choose. */
    private record Suite(Supplier<Digest> hash, int aesBytes) {
        static final Suite LOW = new Suite(SHA256Digest::new, 16);
        static final Suite HIGH = new Suite(SHA384Digest::new, 32);

        int hashBytes() {
            return hash.get().getDigestSize();
        }
    }

    private record Seed(Suite suite, Bytes plain, Bytes encrypted) {}

    /** Encrypts to the endorsement key, for the attestation key with this name. */
    Credential(EndorsementKey endorsementKey, Role role, Bytes name) {
        Seed seed = newSeed(endorsementKey.publicKey());
        byte[] cipherKey =
                deriveKey(seed, "STORAGE", name.toArray(), seed.suite().aesBytes());
        byte[] identity =
                encrypt(cipherKey, new Encoder().u16(secret.length).raw(secret).toArray());
        byte[] macKey = deriveKey(seed, "INTEGRITY", new byte[0], seed.suite().hashBytes());
        byte[] integrity =
                hmac(seed.suite(), macKey, new Encoder().raw(identity).raw(name.toArray()));
        challenge = new ActivationChallenge(
                role, endorsementKey.fingerprint(), Bytes.of(integrity), Bytes.of(identity), seed.encrypted());
    }

    ActivationChallenge challenge() {
        return challenge;
    }

    boolean isOpenedBy(Bytes answer) {
        return MessageDigest.isEqual(secret, answer.toArray());
    }

    private static Seed newSeed(Bytes spki) {
        AsymmetricKeyParameter key = parse(spki);
        if (key instanceof RSAKeyParameters rsa && rsa.getModulus().bitLength() == 2048) {
            return rsaSeed(rsa, Suite.LOW);
        }
        if (key instanceof ECPublicKeyParameters ecc) {
            int bits = ecc.getParameters().getCurve().getFieldSize();
            if (bits == 256 || bits == 384) {
                return eccSeed(ecc, bits == 256 ? Suite.LOW : Suite.HIGH);
            }
        }
        throw new MalformedException("the endorsement key is not RSA 2048, P-256 or P-384");
    }

    // Bouncy Castle's PublicKeyFactory needs classes that the command's jar leaves out.
    private static AsymmetricKeyParameter parse(Bytes spki) {
        try {
            SubjectPublicKeyInfo info = SubjectPublicKeyInfo.getInstance(spki.toArray());
            AlgorithmIdentifier algorithm = info.getAlgorithm();
            if (algorithm.getAlgorithm().equals(PKCSObjectIdentifiers.rsaEncryption)) {
                RSAPublicKey rsa = RSAPublicKey.getInstance(info.parsePublicKey());
                return new RSAKeyParameters(false, rsa.getModulus(), rsa.getPublicExponent());
            }
            ECDomainParameters domain =
                    ECNamedDomainParameters.lookup(ASN1ObjectIdentifier.getInstance(algorithm.getParameters()));
            return new ECPublicKeyParameters(
                    domain.getCurve().decodePoint(info.getPublicKeyData().getOctets()), domain);
        } catch (IOException | RuntimeException e) {
            throw new MalformedException("the endorsement key is not the SubjectPublicKeyInfo of an RSA or ECC key", e);
        }
    }

    private static Seed rsaSeed(RSAKeyParameters key, Suite suite) {
        byte[] seed = random(suite.hashBytes());
        OAEPEncoding oaep = new OAEPEncoding(new RSAEngine(), suite.hash().get(), SEED_LABEL);
        oaep.init(true, new ParametersWithRandom(key, RANDOM));
        try {
            return new Seed(suite, Bytes.of(seed), Bytes.of(oaep.processBlock(seed, 0, seed.length)));
        } catch (InvalidCipherTextException e) {
            throw new IllegalStateException(e);
        }
    }

    // One-pass Diffie-Hellman, then the TPM's KDFe, which is the concatenation KDF of SP 800-56A.
    private static Seed eccSeed(ECPublicKeyParameters key, Suite suite) {
        ECDomainParameters domain = key.getParameters();
        BigInteger scalar =
                BigIntegers.createRandomInRange(BigInteger.ONE, domain.getN().subtract(BigInteger.ONE), RANDOM);
        ECPoint ours = domain.getG().multiply(scalar).normalize();
        byte[] x = ours.getAffineXCoord().getEncoded();
        byte[] y = ours.getAffineYCoord().getEncoded();
        byte[] shared =
                key.getQ().multiply(scalar).normalize().getAffineXCoord().getEncoded();
        Encoder parties = new Encoder()
                .raw(SEED_LABEL)
                .raw(x)
                .raw(key.getQ().getAffineXCoord().getEncoded());
        ConcatenationKDFGenerator kdf =
                new ConcatenationKDFGenerator(suite.hash().get());
        kdf.init(new KDFParameters(shared, parties.toArray()));
        byte[] seed = new byte[suite.hashBytes()];
        kdf.generateBytes(seed, 0, seed.length);
        return new Seed(
                suite,
                Bytes.of(seed),
                Bytes.of(new Encoder().u16(x.length).raw(x).u16(y.length).raw(y).toArray()));
    }

    // The TPM's KDFa. No key here is longer than the hash, so its first block is enough.
    private static byte[] deriveKey(Seed seed, String purpose, byte[] context, int length) {
        Encoder block = new Encoder().u32(1).raw(label(purpose)).raw(context).u32((long) Byte.SIZE * length);
        return Arrays.copyOf(hmac(seed.suite(), seed.plain().toArray(), block), length);
    }

    private static byte[] hmac(Suite suite, byte[] key, Encoder message) {
        HMac mac = new HMac(suite.hash().get());
        mac.init(new KeyParameter(key));
        byte[] bytes = message.toArray();
        mac.update(bytes, 0, bytes.length);
        byte[] tag = new byte[mac.getMacSize()];
        mac.doFinal(tag, 0);
        return tag;
    }

    // The key is used once, so the IV is zero.
    private static byte[] encrypt(byte[] key, byte[] plain) {
        BlockCipher aes = AESEngine.newInstance();
        CFBModeCipher cipher = CFBBlockCipher.newInstance(aes, Byte.SIZE * aes.getBlockSize());
        cipher.init(true, new ParametersWithIV(new KeyParameter(key), new byte[aes.getBlockSize()]));
        byte[] encrypted = new byte[plain.length];
        cipher.processBytes(plain, 0, plain.length, encrypted, 0);
        return encrypted;
    }

    private static byte[] label(String text) {
        return (text + "\0").getBytes(US_ASCII);
    }

    private static byte[] random(int length) {
        byte[] bytes = new byte[length];
        RANDOM.nextBytes(bytes);
        return bytes;
    }
}
