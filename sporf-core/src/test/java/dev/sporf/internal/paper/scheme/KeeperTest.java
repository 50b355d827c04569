package dev.sporf.internal.paper.scheme;

import static java.math.BigInteger.ONE;
import static java.math.BigInteger.TWO;
import static java.math.BigInteger.ZERO;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import java.math.BigInteger;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Holds each keeper against BigInteger. A secret is learnt by misusing it, as no scheme would. */
class KeeperTest {
    private static final byte[] ABSENT = {};

    @ParameterizedTest
    @EnumSource
    void secretsCoverTheirRangeAndNoMore(Engines engine) {
        try (Keeper keeper = engine.arithmetic().newKeeper()) {
            assertThat(draws(keeper, 5).distinct()).containsExactlyInAnyOrder(1, 2, 3, 4);
            assertThat(draws(keeper, 385))
                    .allMatch(value -> value > 0 && value < 385)
                    .anyMatch(value -> value >= 256)
                    .anyMatch(value -> value >= 128 && value < 256);
        }
    }

    @ParameterizedTest
    @EnumSource
    void rsaAgreesWithBigInteger(Engines engine) {
        BigInteger n = PaperGroup.derived().prime();
        try (Keeper keeper = engine.arithmetic().newKeeper()) {
            List<byte[]> secrets = List.of(keeper.draw(n), keeper.draw(n), keeper.draw(n));
            List<BigInteger> values =
                    secrets.stream().map(secret -> residue(keeper, secret, n)).toList();
            for (BigInteger m : edges(ONE.shiftLeft(160))) {
                BigInteger expected = values.get(0)
                        .multiply(values.get(1).modPow(m, n))
                        .multiply(values.get(2).pow(3));
                byte[] r =
                        keeper.rsaOpen(secrets.get(0), secrets.subList(1, 3), Numbers.bytes(m, 20), new byte[] {3}, n);

                assertThat(new BigInteger(1, r)).isEqualTo(expected.mod(n));
            }
            assertThat(values).doesNotHaveDuplicates();
        }
    }

    @ParameterizedTest
    @CsvSource({"NATIVE, PAPER", "NATIVE, DEFAULT", "JAVA, PAPER", "JAVA, DEFAULT"})
    void dlAgreesWithBigInteger(Engines engine, Profile profile) {
        BigInteger n = profile.group().order();
        Scalars scalars = new Scalars(n);
        try (Keeper keeper = engine.arithmetic().newKeeper()) {
            List<byte[]> secrets = List.of(keeper.draw(n), keeper.draw(n), keeper.draw(n));
            List<BigInteger> values =
                    secrets.stream().map(secret -> residue(keeper, secret, n)).toList();
            byte[] s = Numbers.bytes(n.subtract(TWO));
            for (BigInteger m : edges(ONE.shiftLeft(n.bitLength()))) {
                BigInteger expected = values.get(0)
                        .subtract(m)
                        .add(values.get(2).shiftLeft(1))
                        .multiply(values.get(1));
                byte[] r = keeper.dlOpen(secrets.get(0), secrets.subList(1, 3), Numbers.residue(m, n), s, scalars);

                assertThat(new BigInteger(1, r)).isEqualTo(expected.mod(n));
            }
            assertThat(profile.group().timesGenerator(keeper.invert(secrets.get(0), scalars), keeper))
                    .isEqualTo(profile.group()
                            .timesGenerator(Numbers.residue(values.get(0).modInverse(n), n), new JavaKeeper()));
        }
    }

    @ParameterizedTest
    @EnumSource
    void chainsHaveStartsOfTheirOwn(Engines engine) {
        byte[] id = new byte[16];
        try (Keeper keeper = engine.arithmetic().newKeeper()) {
            Stream<BigInteger> starts = Stream.of(keeper.drawStarts(67, 32), keeper.drawStarts(67, 32))
                    .flatMap(secret -> IntStream.range(0, 67).mapToObj(i -> keeper.chainLink(secret, id, i, 0, 32)))
                    .map(BigInteger::new);

            assertThat(starts).hasSize(134).doesNotHaveDuplicates();
        }
    }

    @Test
    void aTicketNamesAnotherSecretUnderAnotherSeed() {
        BigInteger n = PaperGroup.derived().prime();
        try (Keeper first = Engines.NATIVE.arithmetic().newKeeper();
                Keeper second = Engines.NATIVE.arithmetic().newKeeper()) {
            byte[] ticket = first.draw(n);

            assertThat(residue(first, ticket, n))
                    .isEqualTo(residue(first, ticket, n))
                    .isNotEqualTo(residue(second, ticket, n));
        }
    }

    @Test
    void nativeCodeRefusesMalformedOperandsAndAClosedKeeper() {
        BigInteger seven = BigInteger.valueOf(7);
        Keeper keeper = Engines.NATIVE.arithmetic().newKeeper();
        byte[] k = keeper.draw(seven);

        assertThatIllegalStateException().isThrownBy(() -> keeper.rsaPower(k, ONE.shiftLeft(3072), seven));
        assertThatIllegalStateException().isThrownBy(() -> keeper.rsaPower(k, TWO, BigInteger.TEN));
        assertThatIllegalStateException().isThrownBy(() -> keeper.rsaPower(k, TWO, ONE));
        assertThatIllegalStateException().isThrownBy(() -> keeper.rsaOpen(k, List.of(ABSENT), k, ABSENT, seven));
        assertThatIllegalStateException().isThrownBy(() -> keeper.dlPoint(new byte[32]));
        assertThatIllegalStateException().isThrownBy(() -> keeper.chainLink(k, k, 0, 0, 33));
        keeper.close();
        keeper.close();
        assertThatIllegalStateException().isThrownBy(() -> keeper.dlPoint(k));
    }

    private static Stream<Integer> draws(Keeper keeper, int bound) {
        BigInteger n = BigInteger.valueOf(bound);
        return Stream.generate(() -> residue(keeper, keeper.draw(n), n).intValueExact())
                .limit(500);
    }

    private static BigInteger residue(Keeper keeper, byte[] secret, BigInteger n) {
        return new BigInteger(1, keeper.rsaPower(secret, ONE, n));
    }

    private static List<BigInteger> edges(BigInteger bound) {
        return List.of(ZERO, ONE, bound.divide(BigInteger.valueOf(7)), bound.subtract(ONE));
    }
}
