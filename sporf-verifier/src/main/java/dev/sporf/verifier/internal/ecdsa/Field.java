package dev.sporf.verifier.internal.ecdsa;

import java.math.BigInteger;
import java.util.Arrays;

/**
 * Arithmetic modulo P-256's prime, {@code p = 2^256 - 2^224 + 2^192 + 2^96 - 1}. Bouncy Castle's works on 32 bits at a
 * time, which is too slow for a table to pay.
 *
 * <p>An element is five limbs of 52 bits, the least first, whose value is congruent to {@code 2^260} times the number
 * that it stands for (Montgomery's form). It is <i>reduced</i> if four limbs are from 0 to {@code 2^52 - 1}, and the
 * signed fifth keeps the value's magnitude below {@code 2^257}. A result may replace an operand.
 */
final class Field {
    static final int LIMBS = 5;

    private static final int BITS = 52;
    private static final long MASK = (1L << BITS) - 1;

    /** With both factors shifted by this, the halves of their 128-bit product part at a limb's edge. */
    private static final int ALIGN = (Long.SIZE - BITS) / 2;

    private static final BigInteger PRIME = EcdsaKey.P256.getCurve().getField().getCharacteristic();
    private static final long[] ZERO = new long[LIMBS];
    private static final long[] P = limbs(PRIME);
    private static final long[] R_SQUARED =
            limbs(BigInteger.ONE.shiftLeft(2 * LIMBS * BITS).mod(PRIME));

    private Field() {}

    /** The element for a number of at most 256 bits. */
    static long[] of(BigInteger number) {
        long[] element = limbs(number);
        multiply(element, R_SQUARED, element);
        return element;
    }

    /**
     * Each factor is reduced, or the difference of two that are. The product is {@code (a·b + m·p) / 2^260} for some
     * {@code m < 2^260}, which lies within {@code 2^256} of 0 to p, and so is reduced.
     */
    static void multiply(long[] a, long[] b, long[] product) {
        long a0 = a[0] << ALIGN;
        long a1 = a[1] << ALIGN;
        long a2 = a[2] << ALIGN;
        long a3 = a[3] << ALIGN;
        long a4 = a[4] << ALIGN;
        long b0 = b[0] << ALIGN;
        long b1 = b[1] << ALIGN;
        long b2 = b[2] << ALIGN;
        long b3 = b[3] << ALIGN;
        long b4 = b[4] << ALIGN;
        // Karatsuba's identity, ai·bj + aj·bi = ai·bi + aj·bj + (ai - aj)·(bj - bi), leaves 15 products of 25.
        long d0 = low(a0, b0);
        long d1 = high(a0, b0) + low(a1, b1);
        long d2 = high(a1, b1) + low(a2, b2);
        long d3 = high(a2, b2) + low(a3, b3);
        long d4 = high(a3, b3) + low(a4, b4);
        long d5 = high(a4, b4);
        finish(
                d0,
                d0 + d1 + low(a1 - a0, b0 - b1),
                d0 + d1 + d2 + high(a1 - a0, b0 - b1) + low(a2 - a0, b0 - b2),
                d0 + d1 + d2 + d3 + high(a2 - a0, b0 - b2) + low(a3 - a0, b0 - b3) + low(a2 - a1, b1 - b2),
                d0
                        + d1
                        + d2
                        + d3
                        + d4
                        + high(a3 - a0, b0 - b3)
                        + high(a2 - a1, b1 - b2)
                        + low(a4 - a0, b0 - b4)
                        + low(a3 - a1, b1 - b3),
                d1
                        + d2
                        + d3
                        + d4
                        + d5
                        + high(a4 - a0, b0 - b4)
                        + high(a3 - a1, b1 - b3)
                        + low(a4 - a1, b1 - b4)
                        + low(a3 - a2, b2 - b3),
                d2 + d3 + d4 + d5 + high(a4 - a1, b1 - b4) + high(a3 - a2, b2 - b3) + low(a4 - a2, b2 - b4),
                d3 + d4 + d5 + high(a4 - a2, b2 - b4) + low(a4 - a3, b3 - b4),
                d4 + d5 + high(a4 - a3, b3 - b4),
                d5,
                product);
    }

    /** The same as a product with itself. */
    static void square(long[] a, long[] square) {
        long a0 = a[0] << ALIGN;
        long a1 = a[1] << ALIGN;
        long a2 = a[2] << ALIGN;
        long a3 = a[3] << ALIGN;
        long a4 = a[4] << ALIGN;
        finish(
                low(a0, a0),
                high(a0, a0) + low(a1, 2 * a0),
                high(a1, 2 * a0) + low(a2, 2 * a0) + low(a1, a1),
                high(a2, 2 * a0) + high(a1, a1) + low(a3, 2 * a0) + low(a2, 2 * a1),
                high(a3, 2 * a0) + high(a2, 2 * a1) + low(a4, 2 * a0) + low(a3, 2 * a1) + low(a2, a2),
                high(a4, 2 * a0) + high(a3, 2 * a1) + high(a2, a2) + low(a4, 2 * a1) + low(a3, 2 * a2),
                high(a4, 2 * a1) + high(a3, 2 * a2) + low(a4, 2 * a2) + low(a3, a3),
                high(a4, 2 * a2) + high(a3, a3) + low(a4, 2 * a3),
                high(a4, 2 * a3) + low(a4, a4),
                high(a4, a4),
                square);
    }

    /** Divides a product by {@code 2^260}. Its columns are below {@code 2^60}, so their carries could wait. */
    private static void finish(
            long c0, long c1, long c2, long c3, long c4, long c5, long c6, long c7, long c8, long c9, long[] element) {
        for (int i = 0; i < LIMBS; i++) {
            // As p is -1 modulo 2^52, adding m·p clears the lowest limb, which is dropped. The shifts are p's terms.
            long m = c0 & MASK;
            c0 = c1 + (c0 >> BITS) + ((m << 44) & MASK);
            c1 = c2 + (m >> 8);
            c2 = c3 + ((m << 36) & MASK);
            c3 = c4 + (m >> 16) - ((m << 16) & MASK) + ((m << 48) & MASK);
            c4 = c5 - (m >> 36) + (m >> 4);
            c5 = c6;
            c6 = c7;
            c7 = c8;
            c8 = c9;
        }
        carry(c0, c1, c2, c3, c4, element);
    }

    /** The difference is not reduced. */
    static void subtract(long[] a, long[] b, long[] difference) {
        for (int i = 0; i < LIMBS; i++) {
            difference[i] = a[i] - b[i];
        }
    }

    /** Brings what a few subtractions left within {@code 2^230} of 0 to {@code 2^256}: it takes off p for each {@code 2^256}. */
    static void reduce(long[] a) {
        long q = a[4] >> 48;
        carry(a[0] + q, a[1] - (q << 44), a[2], a[3] - (q << 36), a[4] + (q << 16) - (q << 48), a);
    }

    /** As a difference, it is not reduced. */
    static void negate(long[] a) {
        subtract(ZERO, a, a);
    }

    static boolean areEqual(long[] a, long[] b) {
        long[] difference = new long[LIMBS];
        subtract(a, b, difference);
        reduce(difference);
        return Arrays.equals(difference, ZERO) || Arrays.equals(difference, P);
    }

    static boolean isZero(long[] a) {
        return areEqual(a, ZERO);
    }

    private static long high(long a, long b) {
        return Math.multiplyHigh(a, b);
    }

    private static long low(long a, long b) {
        return (a * b) >>> (2 * ALIGN);
    }

    private static void carry(long c0, long c1, long c2, long c3, long c4, long[] element) {
        c1 += c0 >> BITS;
        c2 += c1 >> BITS;
        c3 += c2 >> BITS;
        element[0] = c0 & MASK;
        element[1] = c1 & MASK;
        element[2] = c2 & MASK;
        element[3] = c3 & MASK;
        element[4] = c4 + (c3 >> BITS);
    }

    private static long[] limbs(BigInteger number) {
        long[] limbs = new long[LIMBS];
        Arrays.setAll(limbs, i -> number.shiftRight(i * BITS).longValue() & MASK);
        return limbs;
    }
}
