package dev.sporf.verifier.internal.appraisal;

import dev.sporf.internal.protocol.wire.Hash;
import java.math.BigInteger;
import java.util.Optional;
import org.bouncycastle.crypto.ec.CustomNamedCurves;
import org.bouncycastle.crypto.params.ECDomainParameters;
import org.bouncycastle.crypto.params.ECPublicKeyParameters;
import org.bouncycastle.crypto.signers.ECDSASigner;

/** A key of the default scheme. Bouncy Castle keeps its tables with the point, so that reuse is cheap. */
final class EcdsaKey implements VerificationKey {
    private static final ECDomainParameters P256 = new ECDomainParameters(CustomNamedCurves.getByName("P-256"));
    private static final int WIDTH = 32;
    private static final byte UNCOMPRESSED = 4;

    private final ECPublicKeyParameters key;

    private EcdsaKey(ECPublicKeyParameters key) {
        this.key = key;
    }

    /** Empty if the point is invalid. */
    static Optional<VerificationKey> of(byte[] point) {
        if (point.length != 1 + 2 * WIDTH || point[0] != UNCOMPRESSED) {
            return Optional.empty();
        }
        try {
            return Optional.of(
                    new EcdsaKey(new ECPublicKeyParameters(P256.getCurve().decodePoint(point), P256)));
        } catch (IllegalArgumentException e) {
            return Optional.empty();
        }
    }

    @Override
    public boolean verifies(Hash baseHash, byte[] signature) {
        if (signature.length != 2 * WIDTH) {
            return false;
        }
        ECDSASigner ecdsa = new ECDSASigner();
        ecdsa.init(false, key);
        return ecdsa.verifySignature(
                baseHash.bytes(), new BigInteger(1, signature, 0, WIDTH), new BigInteger(1, signature, WIDTH, WIDTH));
    }
}
