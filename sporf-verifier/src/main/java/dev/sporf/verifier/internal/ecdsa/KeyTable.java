package dev.sporf.verifier.internal.ecdsa;

import static dev.sporf.verifier.internal.ecdsa.EcdsaKey.P256;

import java.math.BigInteger;
import org.bouncycastle.math.ec.ECPoint;
import org.bouncycastle.util.BigIntegers;

/** Checks one key's signatures in some 60 additions, with no doubling. */
final class KeyTable {
    /** 340 KB for each key. */
    static final int KEY_WINDOW = 8;

    /** 1.1 MB, once a process has a first table. */
    static final int GENERATOR_WINDOW = 10;

    private static final Multiples GENERATOR = new Multiples(P256.getG(), GENERATOR_WINDOW);
    private static final BigInteger N = P256.getN();

    private final Multiples key;

    KeyTable(ECPoint key) {
        this.key = new Multiples(key, KEY_WINDOW);
    }

    /**
     * True only for a valid signature of the digest {@code e}. False is no verdict: it is also the answer where a partial
     * sum doubles or cancels, and where {@code R.x} is not below {@code n}. No honest signer meets those by chance.
     */
    boolean confirms(BigInteger e, BigInteger r, BigInteger s) {
        if (!isScalar(r) || !isScalar(s)) {
            return false;
        }
        BigInteger w = BigIntegers.modOddInverseVar(N, s);
        PointSum sum = new PointSum();
        GENERATOR.addTo(sum, e.multiply(w).mod(N));
        key.addTo(sum, r.multiply(w).mod(N));
        return sum.hasX(r);
    }

    private static boolean isScalar(BigInteger value) {
        return value.signum() > 0 && value.compareTo(N) < 0;
    }
}
