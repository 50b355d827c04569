package dev.sporf.internal.paper.scheme;

import static java.math.BigInteger.ONE;

import java.math.BigInteger;
import org.bouncycastle.math.Primes;
import org.bouncycastle.util.BigIntegers;

/** Public numbers: nothing here is constant-time. */
final class Numbers {
    private static final int CERTAINTY = 128;

    private Numbers() {}

    static int length(BigInteger value) {
        return BigIntegers.getUnsignedByteLength(value);
    }

    static byte[] bytes(BigInteger value) {
        return bytes(value, length(value));
    }

    static byte[] bytes(BigInteger value, int width) {
        return BigIntegers.asUnsignedByteArray(width, value);
    }

    /** In the modulus's width. */
    static byte[] residue(BigInteger value, BigInteger modulus) {
        return bytes(value, length(modulus));
    }

    static boolean isUnitOtherThanOne(BigInteger value, BigInteger oddModulus) {
        return value.compareTo(ONE) > 0 && BigIntegers.modOddIsCoprimeVar(oddModulus, value);
    }

    /** For numbers far above the small primes, by which the JDK does not try dividing first. */
    static boolean isPrime(BigInteger candidate) {
        return !Primes.hasAnySmallFactors(candidate) && candidate.isProbablePrime(CERTAINTY);
    }

    /** Uniform among the primes of exactly so many bits. */
    static BigInteger randomPrime(int bits) {
        while (true) {
            BigInteger candidate = Secrets.ofBits(bits).setBit(bits - 1).setBit(0);
            if (isPrime(candidate)) {
                return candidate;
            }
        }
    }

    static BigInteger randomSquare(BigInteger modulus) {
        while (true) {
            BigInteger root = new BigInteger(1, Secrets.below(modulus));
            BigInteger square = root.multiply(root).mod(modulus);
            if (isUnitOtherThanOne(square, modulus)) {
                return square;
            }
        }
    }
}
