package dev.sporf.internal.paper.scheme;

import static java.math.BigInteger.ONE;
import static java.math.BigInteger.TWO;

import java.math.BigInteger;
import java.util.BitSet;
import java.util.stream.IntStream;

/** Finds primes {@code p = 2h + 1} with {@code h} prime, by sieving both at once. */
final class SafePrimes {
    private static final int WINDOW = 1 << 18;

    private SafePrimes() {}

    /** The top two bits are set, so that a product of two has all its bits. */
    static BigInteger random(int bits) {
        // A test costs the cube of the size, so a deeper sieve pays for larger primes.
        int[] smallPrimes = oddPrimesBelow(bits * bits / 2);
        while (true) {
            BigInteger start = Secrets.ofBits(bits)
                    .setBit(bits - 1)
                    .setBit(bits - 2)
                    .setBit(1)
                    .setBit(0);
            BitSet struck = sieve(start, smallPrimes);
            for (int i = struck.nextClearBit(0); i < WINDOW; i = struck.nextClearBit(i + 1)) {
                BigInteger p = start.add(BigInteger.valueOf(4L * i));
                if (p.bitLength() == bits && isSafe(p)) {
                    return p;
                }
            }
        }
    }

    /** One Fermat test turns nearly every candidate away. */
    private static boolean isSafe(BigInteger p) {
        return TWO.modPow(p.subtract(ONE), p).equals(ONE) && Numbers.isPrime(p.shiftRight(1)) && Numbers.isPrime(p);
    }

    /** Strikes each {@code i} where {@code start + 4i} is 0 or 1 modulo a small prime, which then divides p or h. */
    private static BitSet sieve(BigInteger start, int[] smallPrimes) {
        BitSet struck = new BitSet(WINDOW);
        for (int prime : smallPrimes) {
            long half = (prime + 1L) / 2;
            long quarter = half * half % prime;
            long remainder = start.mod(BigInteger.valueOf(prime)).longValue();
            for (int unwanted = 0; unwanted <= 1; unwanted++) {
                for (int i = (int) ((prime + unwanted - remainder) * quarter % prime); i < WINDOW; i += prime) {
                    struck.set(i);
                }
            }
        }
        return struck;
    }

    private static int[] oddPrimesBelow(int limit) {
        BitSet composite = new BitSet(limit);
        for (int i = 3; i * i < limit; i += 2) {
            for (int multiple = i * i; multiple < limit; multiple += 2 * i) {
                composite.set(multiple);
            }
        }
        return IntStream.iterate(3, i -> i < limit, i -> i + 2)
                .filter(i -> !composite.get(i))
                .toArray();
    }
}
