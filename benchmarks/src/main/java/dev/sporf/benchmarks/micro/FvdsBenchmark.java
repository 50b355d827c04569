package dev.sporf.benchmarks.micro;

import com.amazon.corretto.crypto.provider.AmazonCorrettoCryptoProvider;
import dev.sporf.internal.protocol.puzzle.FvdsPrivateKey;
import dev.sporf.internal.protocol.puzzle.FvdsPublicKey;
import dev.sporf.internal.protocol.puzzle.FvdsSignature;
import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.Sha256;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.Signature;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** FVDS against RSA of the same size, with the exponent 65537. Each hashes a 350-byte message, and has its key ready. */
@State(Scope.Thread)
@SuppressWarnings("NullAway.Init")
public class FvdsBenchmark {
    private static final String RSA = "SHA256withRSA";

    @Param({"1024", "3072"})
    public int bits;

    private final byte[] message = new byte[350];
    private FvdsPrivateKey key;
    private FvdsSignature signature;
    private Signature jdk;
    private Signature corretto;
    private byte[] rsaSignature;

    @Setup
    public void makeKeys() throws GeneralSecurityException {
        key = FvdsPrivateKey.generate(bits);
        signature = signFvds();

        KeyPairGenerator generator = KeyPairGenerator.getInstance("RSA");
        generator.initialize(bits);
        KeyPair pair = generator.generateKeyPair();
        jdk = Signature.getInstance(RSA);
        jdk.initSign(pair.getPrivate());
        jdk.update(message);
        rsaSignature = jdk.sign();
        jdk.initVerify(pair.getPublic());
        corretto = Signature.getInstance(RSA, AmazonCorrettoCryptoProvider.INSTANCE);
        corretto.initVerify(pair.getPublic());

        if (!verifyFvds() || !verifyJdkRsa() || !verifyCorrettoRsa()) {
            throw new IllegalStateException("A signature that is to be measured does not verify");
        }
    }

    @Benchmark
    public FvdsSignature signFvds() {
        return key.sign(digest());
    }

    @Benchmark
    public boolean verifyFvds() {
        return key.publicKey().verify(digest(), signature) == FvdsPublicKey.Outcome.VALID;
    }

    @Benchmark
    public boolean verifyJdkRsa() throws GeneralSecurityException {
        jdk.update(message);
        return jdk.verify(rsaSignature);
    }

    @Benchmark
    public boolean verifyCorrettoRsa() throws GeneralSecurityException {
        corretto.update(message);
        return corretto.verify(rsaSignature);
    }

    private Bytes digest() {
        return Bytes.of(Sha256.of(message).bytes());
    }
}
