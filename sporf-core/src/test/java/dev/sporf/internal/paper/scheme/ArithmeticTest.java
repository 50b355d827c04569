package dev.sporf.internal.paper.scheme;

import static java.math.BigInteger.ONE;
import static java.math.BigInteger.TWO;
import static java.math.BigInteger.ZERO;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigInteger;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ArithmeticTest {
    private final Random random = new Random(2008);

    /** Modulo 48 bits, the primes can be found again. */
    @ParameterizedTest
    @EnumSource
    void factorsAreDistinctSafePrimesThatFillTheModulus(Engines engine) {
        for (int i = 0; i < 5; i++) {
            try (Factors factors = engine.arithmetic().newFactors(48)) {
                assertThat(factors.modulus().bitLength()).isEqualTo(48);
                assertThat(factor(factors.modulus()))
                        .doesNotHaveDuplicates()
                        .allMatch(p -> p.bitLength() == 24 && p.isProbablePrime(64))
                        .allMatch(p -> p.shiftRight(1).isProbablePrime(64));
            }
        }
    }

    /** Half of all primes are 1 modulo 3. */
    @ParameterizedTest
    @EnumSource
    void aNewModulusSuitsItsExponent(Engines engine) {
        BigInteger three = BigInteger.valueOf(3);
        try (Keeper keeper = engine.arithmetic().newKeeper()) {
            for (int i = 0; i < 10; i++) {
                BigInteger modulus = keeper.newModulus(48, three);
                assertThat(modulus.bitLength()).isEqualTo(48);
                assertThat(factor(modulus))
                        .allMatch(p -> p.isProbablePrime(64) && p.mod(three).equals(TWO));
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void takesRootsByPrimeAndCompositeExponents(Engines engine) {
        try (Factors factors = TestKeys.factors(Profile.PAPER, engine.arithmetic())) {
            BigInteger n = factors.modulus();
            BigInteger smooth = BigInteger.valueOf(3L * 5 * 7 * 11 * 13 * 17 * 19 * 23);
            for (BigInteger e : List.of(BigInteger.valueOf(3), smooth, new BigInteger(1024, random).setBit(0))) {
                for (BigInteger z : edgesAndRandom(n)) {
                    assertThat(factors.root(z.modPow(e, n), e)).isEqualTo(z);
                }
            }
            assertThatThrownBy(() -> factors.root(TWO, TWO))
                    .isInstanceOfAny(IllegalStateException.class, ArithmeticException.class);
        }
    }

    /** With one prime damaged, the root is right modulo the other alone, and would give it away. */
    @ParameterizedTest
    @EnumSource
    void aFaultyRootIsWithheld(Engines engine) {
        BigInteger sound = BigInteger.probablePrime(512, random);
        BigInteger damaged = BigInteger.probablePrime(512, random).flipBit(7);
        BigInteger e = BigInteger.probablePrime(1024, random);

        for (List<BigInteger> primes : List.of(List.of(sound, damaged), List.of(damaged, sound))) {
            try (Factors factors = engine.arithmetic().factors(primes.get(0), primes.get(1))) {
                assertThatThrownBy(() -> factors.root(TWO, e)).hasMessageContaining("a root that verifies");
            }
        }
    }

    @Test
    void closedNativeFactorsRefuseAndMayBeClosedAgain() {
        Factors factors = TestKeys.factors(Profile.PAPER, Engines.NATIVE.arithmetic());
        factors.close();
        factors.close();

        assertThatThrownBy(() -> factors.root(TWO, BigInteger.valueOf(3)))
                .hasMessage("libcrypto could not take a root that verifies");
    }

    @Test
    void secretsCoverTheirRangeAndNoMore() {
        BigInteger bound = BigInteger.valueOf(5);
        Function<Supplier<byte[]>, Stream<Integer>> seen = draw ->
                Stream.generate(draw).limit(500).map(bytes -> (int) bytes[0]).distinct();

        assertThat(seen.apply(() -> Secrets.below(bound))).containsExactlyInAnyOrder(0, 1, 2, 3, 4);
        assertThat(seen.apply(() -> Secrets.positiveBelow(bound))).containsExactlyInAnyOrder(1, 2, 3, 4);
        assertThat(Stream.generate(() -> new BigInteger(1, Secrets.below(BigInteger.valueOf(384))))
                        .limit(500))
                .allMatch(value -> value.intValue() < 384)
                .anyMatch(value -> value.intValue() >= 256)
                .anyMatch(value -> value.intValue() >= 128 && value.intValue() < 256);
    }

    private List<BigInteger> edgesAndRandom(BigInteger bound) {
        BigInteger any = new BigInteger(bound.bitLength() + 64, random).mod(bound);
        return List.of(ZERO, ONE, TWO, any.shiftRight(72), any, bound.subtract(ONE));
    }

    /** Fermat's method, which is quick because the primes have their top two bits in common. */
    private static List<BigInteger> factor(BigInteger modulus) {
        long n = modulus.longValueExact();
        for (long middle = (long) Math.sqrt((double) n); ; middle++) {
            long gap = (long) Math.sqrt((double) (middle * middle - n));
            if ((middle - gap) * (middle + gap) == n) {
                return List.of(BigInteger.valueOf(middle - gap), BigInteger.valueOf(middle + gap));
            }
        }
    }
}
