package dev.sporf.benchmarks.server;

import com.amazon.corretto.crypto.provider.AmazonCorrettoCryptoProvider;
import dev.sporf.internal.protocol.wire.Sha256;
import java.security.GeneralSecurityException;
import java.security.KeyPairGenerator;
import java.security.PrivateKey;
import java.security.Provider;
import java.security.SecureRandom;
import java.security.Security;
import java.security.Signature;
import java.util.function.UnaryOperator;
import org.bouncycastle.crypto.AsymmetricCipherKeyPair;
import org.bouncycastle.crypto.ec.CustomNamedCurves;
import org.bouncycastle.crypto.generators.ECKeyPairGenerator;
import org.bouncycastle.crypto.params.ECDomainParameters;
import org.bouncycastle.crypto.params.ECKeyGenerationParameters;
import org.bouncycastle.crypto.signers.ECDSASigner;
import org.bouncycastle.jce.provider.BouncyCastleProvider;

/** The signers that Sporf is measured against, which do all their work when the message comes. */
public enum OneShotSigner {
    JDK_P256,
    JDK_ED25519,
    BOUNCY_CASTLE_P256,
    BOUNCY_CASTLE_ED25519,
    CORRETTO_P256,
    CORRETTO_ED25519;

    /** Signs with a new key. Each thread keeps its own initialised {@link Signature}, which is the fastest use. */
    public UnaryOperator<byte[]> open() {
        if (this == BOUNCY_CASTLE_P256) {
            return openBouncyCastle();
        }
        Provider provider = provider();
        PrivateKey key = generateKey(provider);
        ThreadLocal<Signature> signatures = ThreadLocal.withInitial(() -> newSignature(provider, key));
        return message -> sign(signatures.get(), message);
    }

    /** A key pair on Bouncy Castle's own code for P-256. */
    public static AsymmetricCipherKeyPair bouncyCastleKeys() {
        ECKeyPairGenerator generator = new ECKeyPairGenerator();
        generator.init(new ECKeyGenerationParameters(
                new ECDomainParameters(CustomNamedCurves.getByName("P-256")), new SecureRandom()));
        return generator.generateKeyPair();
    }

    // Its own API, where the curve code is ours to choose and no signature is encoded.
    private static UnaryOperator<byte[]> openBouncyCastle() {
        ECDSASigner ecdsa = new ECDSASigner();
        ecdsa.init(true, bouncyCastleKeys().getPrivate());
        return message -> ecdsa.generateSignature(Sha256.of(message).bytes())[1].toByteArray();
    }

    private Provider provider() {
        return switch (this) {
            case JDK_P256, JDK_ED25519 -> Security.getProvider("SunEC");
            case BOUNCY_CASTLE_P256, BOUNCY_CASTLE_ED25519 -> new BouncyCastleProvider();
            case CORRETTO_P256, CORRETTO_ED25519 -> AmazonCorrettoCryptoProvider.INSTANCE;
        };
    }

    private boolean isP256() {
        return name().endsWith("P256");
    }

    private PrivateKey generateKey(Provider provider) {
        try {
            KeyPairGenerator generator = KeyPairGenerator.getInstance(isP256() ? "EC" : "Ed25519", provider);
            if (isP256()) {
                generator.initialize(256);
            }
            return generator.generateKeyPair().getPrivate();
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    private Signature newSignature(Provider provider, PrivateKey key) {
        try {
            Signature signature = Signature.getInstance(isP256() ? "SHA256withECDSA" : "Ed25519", provider);
            signature.initSign(key);
            return signature;
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    private static byte[] sign(Signature signature, byte[] message) {
        try {
            signature.update(message);
            return signature.sign();
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }
}
