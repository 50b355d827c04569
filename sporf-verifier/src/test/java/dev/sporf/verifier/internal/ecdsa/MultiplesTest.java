package dev.sporf.verifier.internal.ecdsa;

import static dev.sporf.verifier.internal.ecdsa.EcdsaKey.P256;
import static java.math.BigInteger.ONE;
import static java.math.BigInteger.ZERO;
import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigInteger;
import java.util.Random;
import java.util.function.IntSupplier;
import org.bouncycastle.math.ec.ECPoint;
import org.bouncycastle.math.ec.FixedPointCombMultiplier;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MultiplesTest {
    private final Random random = new Random(256);

    @ParameterizedTest
    @ValueSource(ints = {KeyTable.KEY_WINDOW, KeyTable.GENERATOR_WINDOW})
    void eachDigitInEachRowGivesBouncyCastlesProduct(int window) {
        ECPoint point = P256.getG().multiply(new BigInteger(255, random)).normalize();
        Multiples multiples = new Multiples(point, window);
        int half = 1 << (window - 1);
        int[] edges = {0, 1, half - 1, half, half + 1, 2 * half - 1};

        for (int digit = 1; digit < 2 * half; digit++) {
            int everywhere = digit;
            assertProduct(multiples, point, scalar(window, () -> everywhere));
        }
        for (int round = 0; round < 100; round++) {
            assertProduct(multiples, point, scalar(window, () -> edges[random.nextInt(edges.length)]));
        }
        assertProduct(multiples, point, ONE);
        assertProduct(multiples, point, P256.getN().subtract(ONE));
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1})
    void infinityHasNoX(int timesTheOrder) {
        PointSum sum = new PointSum();
        new Multiples(P256.getG(), 4).addTo(sum, P256.getN().multiply(BigInteger.valueOf(timesTheOrder)));

        assertThat(sum.hasX(ZERO)).isFalse();
        assertThat(sum.hasX(ONE)).isFalse();
    }

    private static BigInteger scalar(int window, IntSupplier digits) {
        BigInteger scalar = ZERO;
        for (int bit = 0; bit < 256; bit += window) {
            scalar = scalar.or(BigInteger.valueOf(digits.getAsInt()).shiftLeft(bit));
        }
        return scalar.mod(ONE.shiftLeft(256));
    }

    private void assertProduct(Multiples multiples, ECPoint point, BigInteger scalar) {
        ECPoint product = new FixedPointCombMultiplier().multiply(point, scalar);
        BigInteger x = product.normalize().getAffineXCoord().toBigInteger();
        PointSum sum = new PointSum();
        multiples.addTo(sum, scalar);

        assertThat(sum.hasX(x)).as("%x", scalar).isTrue();
        assertThat(sum.hasX(x.flipBit(random.nextInt(255)))).as("%x", scalar).isFalse();
    }
}
