package dev.sporf.verifier.internal.ecdsa;

import dev.sporf.internal.protocol.wire.Hash;
import java.math.BigInteger;
import java.util.Optional;
import org.bouncycastle.crypto.ec.CustomNamedCurves;
import org.bouncycastle.crypto.params.ECDomainParameters;
import org.bouncycastle.crypto.params.ECPublicKeyParameters;
import org.bouncycastle.crypto.signers.ECDSASigner;

/**
 * A key of the default scheme, for any number of threads. Once it has earned a table, that confirms its signatures. What
 * the table does not confirm, Bouncy Castle decides.
 */
public final class EcdsaKey {
    static final ECDomainParameters P256 = new ECDomainParameters(CustomNamedCurves.getByName("P-256"));

    private static final int WIDTH = 32;
    private static final byte UNCOMPRESSED = 4;

    private final ECPublicKeyParameters key;
    private final Tables.Claim claim;

    private EcdsaKey(ECPublicKeyParameters key, Tables tables) {
        this.key = key;
        this.claim = tables.claimFor(key.getQ());
    }

    /** Empty if the point is invalid. */
    public static Optional<EcdsaKey> of(byte[] point) {
        return of(point, Tables.SHARED);
    }

    static Optional<EcdsaKey> of(byte[] point, Tables tables) {
        if (point.length != 1 + 2 * WIDTH || point[0] != UNCOMPRESSED) {
            return Optional.empty();
        }
        try {
            return Optional.of(
                    new EcdsaKey(new ECPublicKeyParameters(P256.getCurve().decodePoint(point), P256), tables));
        } catch (IllegalArgumentException e) {
            return Optional.empty();
        }
    }

    public boolean verifies(Hash baseHash, byte[] signature) {
        if (signature.length != 2 * WIDTH) {
            return false;
        }
        byte[] digest = baseHash.bytes();
        BigInteger r = new BigInteger(1, signature, 0, WIDTH);
        BigInteger s = new BigInteger(1, signature, WIDTH, WIDTH);
        KeyTable table = claim.use();
        if (table != null && table.confirms(new BigInteger(1, digest), r, s)) {
            return true;
        }
        ECDSASigner ecdsa = new ECDSASigner();
        ecdsa.init(false, key);
        return ecdsa.verifySignature(digest, r, s);
    }
}
