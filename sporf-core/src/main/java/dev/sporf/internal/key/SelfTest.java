package dev.sporf.internal.key;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.Sha256;
import java.math.BigInteger;
import org.bouncycastle.crypto.ec.CustomNamedCurves;
import org.bouncycastle.crypto.params.ECDomainParameters;
import org.bouncycastle.crypto.params.ECPublicKeyParameters;
import org.bouncycastle.crypto.signers.ECDSASigner;

/** Catches a bad compiler or CPU before a client does: Bouncy Castle must accept each kind of signature. */
final class SelfTest {
    /** Enough for a batch to have a first, a middle and a last key. */
    private static final int POOL_SIZE = 3;

    private static final Hash DIGEST = Sha256.of("self-test".getBytes(UTF_8));

    private SelfTest() {}

    static boolean passes(Engine engine) {
        try (Engine.Filler filler = engine.newFiller();
                Engine.Secret secret = engine.newSecret();
                Engine.Pool pool = secret.newPool(POOL_SIZE)) {
            ECDSASigner verifier = verifier(secret.publicKey());
            byte[] signature = new byte[Engine.SIGNATURE_LENGTH];
            pool.addBatch(filler);
            for (int left = POOL_SIZE - 1; left >= 0; left--) {
                if (pool.sign(DIGEST, signature) != left || !accepts(verifier, signature)) {
                    return false;
                }
            }
            byte[] inLine = new byte[Engine.SIGNATURE_LENGTH];
            secret.signInLine(DIGEST, inLine);
            return accepts(verifier, inLine);
        }
    }

    private static ECDSASigner verifier(Bytes publicKey) {
        ECDomainParameters p256 = new ECDomainParameters(CustomNamedCurves.getByName("secp256r1"));
        ECDSASigner verifier = new ECDSASigner();
        verifier.init(false, new ECPublicKeyParameters(p256.getCurve().decodePoint(publicKey.toArray()), p256));
        return verifier;
    }

    private static boolean accepts(ECDSASigner verifier, byte[] signature) {
        int half = signature.length / 2;
        BigInteger r = new BigInteger(1, signature, 0, half);
        BigInteger s = new BigInteger(1, signature, half, half);
        return verifier.verifySignature(DIGEST.bytes(), r, s);
    }
}
