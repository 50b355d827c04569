package dev.sporf.verifier.internal.ecdsa;

import static java.math.BigInteger.ONE;
import static java.math.BigInteger.ZERO;
import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigInteger;
import java.util.Arrays;
import java.util.Random;
import org.bouncycastle.math.ec.ECCurve;
import org.bouncycastle.math.ec.ECFieldElement;
import org.junit.jupiter.api.Test;

/** Holds the field to Bouncy Castle's, on all that its shape allows. Limbs at their extremes find the carries. */
class FieldTest {
    private static final int ROUNDS = Integer.getInteger("sporf.test.rounds", 5000);
    private static final ECCurve CURVE = EcdsaKey.P256.getCurve();
    private static final BigInteger P = CURVE.getField().getCharacteristic();
    private static final BigInteger R_INVERSE = ONE.shiftLeft(260).modInverse(P);
    private static final long FULL = (1L << 52) - 1;

    private final Random random = new Random(52);

    @Test
    void operationsAgreeAndKeepTheShape() {
        long[] result = new long[Field.LIMBS];
        for (int round = 0; round < ROUNDS; round++) {
            long[] a = element();
            long[] b = element();
            ECFieldElement x = meaning(a);
            ECFieldElement y = meaning(b);

            assertThat(Field.areEqual(a, b)).isEqualTo(x.equals(y));
            assertThat(Field.isZero(a)).isEqualTo(x.isZero());
            Field.multiply(a, b, result);
            assertMeans(result, x.multiply(y));

            // Differences are the largest factors that are allowed.
            long[] c = element();
            Field.subtract(a, b, a);
            Field.subtract(b, c, b);
            Field.multiply(a, b, result);
            assertMeans(result, x.subtract(y).multiply(y.subtract(meaning(c))));
            Field.square(a, result);
            assertMeans(result, x.subtract(y).square());

            Field.subtract(a, b, a);
            Field.negate(a);
            Field.reduce(a);
            assertMeans(a, y.add(y).subtract(x).subtract(meaning(c)));
        }
    }

    @Test
    void aNumberIsReadModuloThePrime() {
        for (int round = 0; round < ROUNDS / 10; round++) {
            BigInteger number = value(element()).mod(ONE.shiftLeft(256));
            assertMeans(Field.of(number), CURVE.fromBigInteger(number.mod(P)));
        }
    }

    @Test
    void elementsAreEqualJustWhenTheyDifferByAMultipleOfThePrime() {
        for (int round = 0; round < ROUNDS / 10; round++) {
            BigInteger a = value(element()).mod(P);
            long[] one = limbs(a.add(P.multiply(BigInteger.valueOf(random.nextInt(-2, 2)))));
            BigInteger other = a.add(P.multiply(BigInteger.valueOf(random.nextInt(-2, 2))));

            assertThat(Field.areEqual(one, limbs(other))).isTrue();
            assertThat(Field.areEqual(one, limbs(other.flipBit(random.nextInt(256)))))
                    .isFalse();
        }
    }

    private long[] element() {
        if (random.nextInt(4) == 0) {
            BigInteger multiple = P.multiply(BigInteger.valueOf(random.nextInt(-2, 3)));
            return limbs(multiple.add(BigInteger.valueOf(random.nextInt(-1, 2))));
        }
        long[] limbs = new long[Field.LIMBS];
        Arrays.setAll(limbs, i -> limb());
        limbs[4] = (limbs[4] >> 2) - (1L << 49);
        return limbs;
    }

    private long limb() {
        return switch (random.nextInt(6)) {
            case 0 -> 0;
            case 1 -> FULL;
            case 2 -> 1L << random.nextInt(52);
            case 3 -> FULL >> random.nextInt(52);
            default -> random.nextLong() & FULL;
        };
    }

    private static void assertMeans(long[] element, ECFieldElement expected) {
        assertThat(meaning(element)).isEqualTo(expected);
        assertThat(Arrays.equals(element, limbs(value(element)))).as("carried").isTrue();
        assertThat(value(element).bitLength()).isLessThanOrEqualTo(257);
    }

    private static ECFieldElement meaning(long[] element) {
        return CURVE.fromBigInteger(value(element).multiply(R_INVERSE).mod(P));
    }

    private static BigInteger value(long[] limbs) {
        BigInteger value = ZERO;
        for (int i = limbs.length - 1; i >= 0; i--) {
            value = value.shiftLeft(52).add(BigInteger.valueOf(limbs[i]));
        }
        return value;
    }

    private static long[] limbs(BigInteger value) {
        long[] limbs = new long[Field.LIMBS];
        Arrays.setAll(limbs, i -> value.shiftRight(52 * i).longValue() & (i < 4 ? FULL : -1));
        return limbs;
    }
}
