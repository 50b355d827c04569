package dev.sporf.internal.paper.scheme;

import static java.math.BigInteger.ONE;
import static java.math.BigInteger.TWO;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * Arithmetic modulo a group's order, in which no branch or index depends on a value. A scalar is an array of 32-bit
 * limbs, the least significant first, and is changed in place so that its owner can erase the only copy.
 */
final class Scalars {
    private static final long LIMB = 0xffff_ffffL;

    private final BigInteger order;
    private final int size;
    private final int[] n;
    /** {@code -1/n} modulo 2^32. */
    private final int negatedInverse;
    /** {@code R²}, where {@code R = 2^(32·size)}. */
    private final int[] rSquared;

    /** The order is a prime that fills its top limb. */
    Scalars(BigInteger order) {
        this.order = order;
        this.size = order.bitLength() / Integer.SIZE;
        this.n = limbs(Numbers.bytes(order));
        this.negatedInverse = -order.modInverse(ONE.shiftLeft(Integer.SIZE)).intValue();
        this.rSquared =
                limbs(Numbers.residue(ONE.shiftLeft(2 * order.bitLength()).mod(order), order));
    }

    BigInteger order() {
        return order;
    }

    /** Reduces any big-endian value of the order's width. */
    int[] read(byte[] bytes) {
        int[] a = limbs(bytes);
        reduce(a, 0);
        return a;
    }

    byte[] write(int[] a) {
        ByteBuffer out = ByteBuffer.allocate(size * Integer.BYTES);
        for (int i = size - 1; i >= 0; i--) {
            out.putInt(a[i]);
        }
        return out.array();
    }

    /** {@code a -= b}. */
    void subtract(int[] a, int[] b) {
        addOrderIf(a, subtractLimbs(a, b));
    }

    /** Reads a value as {@code value·R}, which is the form that {@link #multiply} wants its factor in. */
    int[] factor(byte[] bytes) {
        int[] a = read(bytes);
        multiply(a, rSquared);
        return a;
    }

    /** The inverse of a non-zero value, as a factor. Fermat's exponent is public, so branching on it is safe. */
    int[] inverseFactor(byte[] bytes) {
        int[] base = factor(bytes);
        int[] result = base.clone();
        BigInteger exponent = order.subtract(TWO);
        for (int bit = exponent.bitLength() - 2; bit >= 0; bit--) {
            multiply(result, result);
            if (exponent.testBit(bit)) {
                multiply(result, base);
            }
        }
        erase(base);
        return result;
    }

    /** {@code a = a·factor/R}, by Montgomery's method. */
    void multiply(int[] a, int[] factor) {
        int[] sum = new int[size];
        long top = 0;
        for (int i = 0; i < size; i++) {
            top += addProduct(sum, a, factor[i]);
            top += addProduct(sum, n, sum[0] * negatedInverse);
            // The lowest limb is now zero, and is shifted out.
            System.arraycopy(sum, 1, sum, 0, size - 1);
            sum[size - 1] = (int) top;
            top >>>= Integer.SIZE;
        }
        reduce(sum, (int) top);
        System.arraycopy(sum, 0, a, 0, size);
        erase(sum);
    }

    static void erase(int[] a) {
        Arrays.fill(a, 0);
    }

    /** {@code sum += a·limb}. Returns the carry. */
    private long addProduct(int[] sum, int[] a, int limb) {
        long carry = 0;
        for (int i = 0; i < size; i++) {
            carry += (sum[i] & LIMB) + (a[i] & LIMB) * (limb & LIMB);
            sum[i] = (int) carry;
            carry >>>= Integer.SIZE;
        }
        return carry;
    }

    /** Brings {@code a + top·R}, which is below {@code 2n}, below {@code n}. */
    private void reduce(int[] a, int top) {
        addOrderIf(a, subtractLimbs(a, n) + top);
    }

    /** Returns -1 if it borrowed, and otherwise 0. */
    private int subtractLimbs(int[] a, int[] b) {
        long borrow = 0;
        for (int i = 0; i < size; i++) {
            borrow += (a[i] & LIMB) - (b[i] & LIMB);
            a[i] = (int) borrow;
            borrow >>= Integer.SIZE;
        }
        return (int) borrow;
    }

    /** The mask is -1 or 0. */
    private void addOrderIf(int[] a, int mask) {
        long carry = 0;
        for (int i = 0; i < size; i++) {
            carry += (a[i] & LIMB) + (n[i] & mask & LIMB);
            a[i] = (int) carry;
            carry >>>= Integer.SIZE;
        }
    }

    private int[] limbs(byte[] bytes) {
        ByteBuffer in = ByteBuffer.wrap(bytes);
        int[] a = new int[size];
        for (int i = size - 1; i >= 0; i--) {
            a[i] = in.getInt();
        }
        return a;
    }
}
