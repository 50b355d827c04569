package dev.sporf.verifier.internal.ecdsa;

import static dev.sporf.verifier.internal.ecdsa.Field.LIMBS;
import static dev.sporf.verifier.internal.ecdsa.Field.multiply;
import static dev.sporf.verifier.internal.ecdsa.Field.reduce;
import static dev.sporf.verifier.internal.ecdsa.Field.square;
import static dev.sporf.verifier.internal.ecdsa.Field.subtract;

import java.math.BigInteger;

/**
 * A running sum of points on P-256. It is the point {@code (x/zz, y/zzz)}, so that an addition takes ten multiplications
 * and no inversion.
 *
 * <p>The formula does not hold for a point that is the sum so far, or its negative. Either makes {@code zz} zero, and
 * since {@code zz} is only ever multiplied, it is still zero at the end, where one check finds it.
 */
final class PointSum {
    private static final long[] ONE = Field.of(BigInteger.ONE);

    private final long[] x = new long[LIMBS];
    private final long[] y = new long[LIMBS];
    private final long[] zz = new long[LIMBS];
    private final long[] zzz = new long[LIMBS];
    private boolean empty = true;

    private final long[] dx = new long[LIMBS];
    private final long[] dy = new long[LIMBS];
    private final long[] power = new long[LIMBS];
    private final long[] scaledX = new long[LIMBS];

    /** Adds or subtracts the point whose affine coordinates begin at {@code points[at]}. */
    void add(long[] points, int at, boolean negative) {
        System.arraycopy(points, at, dx, 0, LIMBS);
        System.arraycopy(points, at + LIMBS, dy, 0, LIMBS);
        if (negative) {
            Field.negate(dy);
        }
        if (empty) {
            System.arraycopy(dx, 0, x, 0, LIMBS);
            System.arraycopy(dy, 0, y, 0, LIMBS);
            System.arraycopy(ONE, 0, zz, 0, LIMBS);
            System.arraycopy(ONE, 0, zzz, 0, LIMBS);
            reduce(y);
            empty = false;
            return;
        }
        // The differences between the two points, over the sum's denominators.
        multiply(dx, zz, dx);
        multiply(dy, zzz, dy);
        subtract(dx, x, dx);
        subtract(dy, y, dy);

        // The sum so far, over denominators that are dx² and dx³ times as large.
        square(dx, power);
        multiply(x, power, scaledX);
        multiply(zz, power, zz);
        multiply(dx, power, power);
        multiply(y, power, y);
        multiply(zzz, power, zzz);

        // x = dy² - dx³ - 2·scaledX
        square(dy, x);
        subtract(x, power, x);
        subtract(x, scaledX, x);
        subtract(x, scaledX, x);
        reduce(x);

        // y = dy·(scaledX - x) - y
        subtract(scaledX, x, scaledX);
        multiply(dy, scaledX, dy);
        subtract(dy, y, y);
        reduce(y);
    }

    /** Whether every addition held, and the sum has this affine x. */
    boolean hasX(BigInteger expected) {
        multiply(Field.of(expected), zz, scaledX);
        return !Field.isZero(zz) && Field.areEqual(x, scaledX);
    }
}
