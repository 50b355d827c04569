package dev.sporf.internal.protocol.puzzle;

import static java.math.BigInteger.ONE;
import static java.math.BigInteger.TWO;

import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.MalformedException;
import java.math.BigInteger;
import java.security.SecureRandom;

/** A client's primes, {@code p = 3 mod 8} and {@code q = 7 mod 8}. Safe for any number of threads. */
public final class FvdsPrivateKey {
    private static final SecureRandom RANDOM = new SecureRandom();

    private final BigInteger p;
    private final BigInteger q;
    private final BigInteger qInverse;
    private final BigInteger powerOfHalf;
    private final FvdsPublicKey publicKey;

    FvdsPrivateKey(BigInteger p, BigInteger q) {
        if ((p.intValue() & 7) != 3 || (q.intValue() & 7) != 7 || !p.gcd(q).equals(ONE)) {
            throw new MalformedException("expected primes that are 3 and 7 mod 8");
        }
        this.p = p;
        this.q = q;
        this.qInverse = q.modInverse(p);
        this.publicKey = new FvdsPublicKey(p.multiply(q));
        this.powerOfHalf = combine(
                TWO.modPow(quarter(p).negate(), p), TWO.modPow(quarter(q).negate(), q));
    }

    public static FvdsPrivateKey generate() {
        return generate(FvdsPublicKey.BITS);
    }

    public static FvdsPrivateKey generate(int bits) {
        return new FvdsPrivateKey(prime(bits / 2, 3), prime(bits / 2, 7));
    }

    public FvdsPublicKey publicKey() {
        return publicKey;
    }

    /**
     * A digest has one signature, since two roots of one number would factor the modulus. The input is blinded by a
     * fourth power, whose principal root is known, so the blinding leaves no trace in the result.
     */
    public FvdsSignature sign(Bytes digest) {
        BigInteger n = publicKey.modulus();
        BigInteger h = publicKey.expand(digest);
        BigInteger blind = new BigInteger(n.bitLength() + 128, RANDOM).modPow(TWO, n);
        BigInteger blinded = h.multiply(blind).multiply(blind).mod(n);

        // A power is a root of its base or of the base's negative, so each one also tells which of them is a square.
        BigInteger modQ = blinded.modPow(quarter(q), q);
        int e = isRoot(modQ, blinded, q) ? 1 : -1;
        BigInteger signed = blinded.multiply(BigInteger.valueOf(e));
        BigInteger modP = signed.modPow(quarter(p), p);
        int f = isRoot(modP, signed, p) ? 1 : 2;
        BigInteger combined = combine(modP, modQ);
        BigInteger halved = f == 2 ? combined.multiply(powerOfHalf) : combined;
        BigInteger root = halved.multiply(blind.modInverse(n)).mod(n);

        BigInteger s = root.min(n.subtract(root));
        BigInteger t = s.multiply(s)
                .multiply(BigInteger.valueOf(f))
                .subtract(h.multiply(BigInteger.valueOf(e)))
                .divide(n);
        return checked(digest, new FvdsSignature(e, f, s, t));
    }

    BigInteger p() {
        return p;
    }

    BigInteger q() {
        return q;
    }

    // One faulty half of a root would factor the modulus.
    private FvdsSignature checked(Bytes digest, FvdsSignature signature) {
        if (publicKey.verify(digest, signature) != FvdsPublicKey.Outcome.VALID) {
            throw new IllegalStateException("The client key made a wrong signature, which was withheld");
        }
        return signature;
    }

    private BigInteger combine(BigInteger modP, BigInteger modQ) {
        return modP.subtract(modQ).multiply(qInverse).mod(p).multiply(q).add(modQ);
    }

    private static BigInteger quarter(BigInteger prime) {
        return prime.add(ONE).shiftRight(2);
    }

    private static boolean isRoot(BigInteger root, BigInteger square, BigInteger prime) {
        return root.multiply(root).subtract(square).mod(prime).signum() == 0;
    }

    // The top two bits give the product its full length.
    private static BigInteger prime(int bits, int modEight) {
        while (true) {
            BigInteger candidate = new BigInteger(bits - 3, RANDOM)
                    .shiftLeft(3)
                    .add(BigInteger.valueOf(modEight))
                    .setBit(bits - 1)
                    .setBit(bits - 2);
            if (!SmallPrimes.divide(candidate) && candidate.isProbablePrime(128)) {
                return candidate;
            }
        }
    }

    /** Spares most candidates an exponentiation. */
    private static final class SmallPrimes {
        private static final BigInteger PRODUCT = product();

        static boolean divide(BigInteger candidate) {
            return !candidate.gcd(PRODUCT).equals(ONE);
        }

        private static BigInteger product() {
            BigInteger product = ONE;
            for (int i = 3; i < 1000; i += 2) {
                BigInteger next = BigInteger.valueOf(i);
                product = product.gcd(next).equals(ONE) ? product.multiply(next) : product;
            }
            return product;
        }
    }
}
