package dev.sporf.verifier.internal.ecdsa;

import static dev.sporf.verifier.internal.ecdsa.Field.LIMBS;

import java.math.BigInteger;
import java.nio.LongBuffer;
import org.bouncycastle.math.ec.ECPoint;
import org.bouncycastle.util.BigIntegers;
import org.bouncycastle.util.Pack;

/**
 * Multiples of one point {@code P}, from which any other is a sum with no doubling. A scalar is written in signed digits
 * of {@code window} bits, and row {@code i} holds {@code d·2^(window·i)·P} for each positive digit {@code d}.
 */
final class Multiples {
    private static final int SCALAR_BITS = 256;

    private final int window;
    private final int maxDigit;
    /** Each point's affine coordinates, one after the other. */
    private final long[][] rows;

    Multiples(ECPoint point, int window) {
        this.window = window;
        this.maxDigit = 1 << (window - 1);
        // With room for a carry out of the scalar's top bit.
        this.rows = new long[SCALAR_BITS / window + 1][];
        ECPoint unit = point;
        for (int i = 0; i < rows.length; i++) {
            ECPoint[] multiples = new ECPoint[maxDigit + 1];
            multiples[0] = unit;
            for (int d = 1; d < maxDigit; d++) {
                multiples[d] = multiples[d - 1].add(unit);
            }
            // The next row's unit shares this row's one inversion.
            multiples[maxDigit] = multiples[maxDigit - 1].twice();
            point.getCurve().normalizeAll(multiples);
            rows[i] = pack(multiples);
            unit = multiples[maxDigit];
        }
    }

    private long[] pack(ECPoint[] multiples) {
        LongBuffer row = LongBuffer.allocate(maxDigit * 2 * LIMBS);
        for (int d = 0; d < maxDigit; d++) {
            row.put(Field.of(multiples[d].getAffineXCoord().toBigInteger()));
            row.put(Field.of(multiples[d].getAffineYCoord().toBigInteger()));
        }
        return row.array();
    }

    /** Adds {@code scalar·P}, for a scalar of at most 256 bits. */
    void addTo(PointSum sum, BigInteger scalar) {
        // With zeros in front, for the last window to reach into.
        byte[] bytes = BigIntegers.asUnsignedByteArray(SCALAR_BITS / Byte.SIZE + Integer.BYTES, scalar);
        int carry = 0;
        for (int i = 0; i < rows.length; i++) {
            int digit = windowAt(bytes, i * window) + carry;
            carry = digit > maxDigit ? 1 : 0;
            digit -= carry << window;
            if (digit != 0) {
                sum.add(rows[i], (Math.abs(digit) - 1) * 2 * LIMBS, digit < 0);
            }
        }
    }

    private int windowAt(byte[] bigEndian, int bit) {
        int word = Pack.bigEndianToInt(bigEndian, bigEndian.length - Integer.BYTES - bit / Byte.SIZE);
        return (word >>> (bit % Byte.SIZE)) & ((1 << window) - 1);
    }
}
