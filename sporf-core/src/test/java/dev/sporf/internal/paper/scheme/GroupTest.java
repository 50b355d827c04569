package dev.sporf.internal.paper.scheme;

import static java.math.BigInteger.ONE;
import static java.math.BigInteger.ZERO;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.sporf.internal.protocol.wire.Mgf;
import java.math.BigInteger;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

/** Opens commitments whose logarithms are known, so that terms vanish, double and cancel. */
class GroupTest {
    private final Random random = new Random(2008);

    @Test
    void p256TakesOnlyTheRightSum() {
        assertOpenings(
                new P256Group(), log -> P256Group.CURVE.getG().multiply(log).getEncoded(false));
    }

    @Test
    void thePapersGroupTakesOnlyTheRightSum() {
        PaperGroup group = PaperGroup.derived();
        assertOpenings(group, log -> Numbers.residue(group.generator().modPow(log, group.prime()), group.prime()));
    }

    private void assertOpenings(Group<?> group, Function<BigInteger, byte[]> element) {
        BigInteger n = group.order();
        BigInteger last = n.subtract(ONE);
        for (int round = 0; round < 60; round++) {
            BigInteger d = new BigInteger(n.bitLength() - 1, random);
            BigInteger k = new BigInteger(n.bitLength() - 1, random);
            BigInteger x1 = oneOf(ONE, last, d);
            BigInteger x2 = oneOf(x1, n.subtract(x1), d);
            BigInteger r = oneOf(ZERO, ONE, last, k);
            BigInteger s = oneOf(ZERO, r, last);
            BigInteger rest = r.multiply(x1).add(s.multiply(x2)).mod(n);
            BigInteger m = oneOf(ZERO, n, k, rest, n.subtract(rest));
            BigInteger log = m.add(rest).mod(n);
            byte[] opening = FixedFields.join(Numbers.residue(r, n), Numbers.residue(s, n));

            for (BigInteger claimed : log.equals(ZERO) ? List.of(ONE) : List.of(log, n.subtract(log))) {
                OneTimeScheme.Verifier verifier = new DlCommitments<>(group, 2)
                        .read(
                                FixedFields.prefixed(Mgf.enc(element.apply(x1), element.apply(x2))),
                                FixedFields.prefixed(Mgf.enc(element.apply(claimed))));
                Throwable refusal =
                        catchThrowable(() -> verifier.check(Numbers.residue(m, n), FixedFields.joined(opening)));
                if (claimed.equals(log)) {
                    assertThat(refusal).isNull();
                } else {
                    assertThat(refusal).hasMessage("pi does not open the commitment");
                }
            }
        }
    }

    private BigInteger oneOf(BigInteger... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
