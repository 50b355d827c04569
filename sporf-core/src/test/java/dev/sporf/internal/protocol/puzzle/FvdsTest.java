package dev.sporf.internal.protocol.puzzle;

import static java.math.BigInteger.ONE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sporf.internal.protocol.puzzle.FvdsPublicKey.Outcome;
import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.Encoder;
import dev.sporf.internal.protocol.wire.MalformedException;
import java.math.BigInteger;
import java.util.HashSet;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.bouncycastle.crypto.digests.SHA256Digest;
import org.bouncycastle.crypto.generators.MGF1BytesGenerator;
import org.bouncycastle.crypto.params.MGFParameters;
import org.junit.jupiter.api.Test;

/** Where it can, a case satisfies the equation, so that only its own check stands in its way. */
class FvdsTest {
    private static final FvdsPrivateKey KEY = PuzzleVectors.KEY;
    private static final BigInteger N = KEY.publicKey().modulus();

    /** With {@code e = -1} and {@code f = 1}. */
    private static final Bytes DIGEST = IntStream.range(0, 256)
            .mapToObj(i -> Bytes.of(new byte[] {(byte) i}))
            .filter(digest -> KEY.sign(digest).e() == -1 && KEY.sign(digest).f() == 1)
            .findFirst()
            .orElseThrow();

    private static final BigInteger S = KEY.sign(DIGEST).s();
    private static final BigInteger T = KEY.sign(DIGEST).t();

    @Test
    void aDigestHasOneSignatureWhateverTheBlinding() {
        assertThat(KEY.sign(DIGEST)).isEqualTo(KEY.sign(DIGEST));
        assertThat(verify(-1, 1, S, T)).isEqualTo(Outcome.VALID);
    }

    @Test
    void eIsOneOrMinusOne() {
        assertThat(verify(0, 1, S, T)).isEqualTo(Outcome.BAD_E);
        assertThat(verify(-2, 1, S, T)).isEqualTo(Outcome.BAD_E);
    }

    @Test
    void fIsOneOrTwo() {
        assertThat(verify(-1, 0, S, T)).isEqualTo(Outcome.BAD_F);
        assertThat(verify(-1, 3, S, T)).isEqualTo(Outcome.BAD_F);
    }

    @Test
    void sIsInTheLowerHalf() {
        BigInteger other = N.subtract(S);
        BigInteger fitting = T.add(N).subtract(S.shiftLeft(1));

        assertThat(verify(-1, 1, other, fitting)).isEqualTo(Outcome.BAD_S);
        assertThat(verify(-1, 1, S.negate(), T)).isEqualTo(Outcome.BAD_S);
        assertThat(verify(-1, 1, N.shiftRight(1).add(ONE), T)).isEqualTo(Outcome.BAD_S);
        assertThat(verify(-1, 1, N.shiftRight(1), T)).isEqualTo(Outcome.BAD_EQUATION);
    }

    @Test
    void tIsBelowTheModulus() {
        assertThat(verify(-1, 1, S, N)).isEqualTo(Outcome.BAD_T);
        assertThat(verify(-1, 1, S, ONE.negate())).isEqualTo(Outcome.BAD_T);
        assertThat(verify(-1, 1, S, N.subtract(ONE))).isEqualTo(Outcome.BAD_EQUATION);
    }

    @Test
    void theEquationHolds() {
        assertThat(verify(1, 1, S, T)).isEqualTo(Outcome.BAD_EQUATION);
        assertThat(verify(-1, 2, S, T)).isEqualTo(Outcome.BAD_EQUATION);
        assertThat(KEY.publicKey().verify(Bytes.of(new byte[2]), KEY.sign(DIGEST)))
                .isEqualTo(Outcome.BAD_EQUATION);
    }

    @Test
    void aSignatureIsARootOfBouncyCastlesMgf1AndNoNeighbourIs() {
        Random random = new Random(3072);
        Set<Integer> tweaks = new HashSet<>();
        for (int round = 0; round < 20; round++) {
            byte[] digest = new byte[32];
            random.nextBytes(digest);
            MGF1BytesGenerator mgf = new MGF1BytesGenerator(new SHA256Digest());
            mgf.init(new MGFParameters(new Encoder().str("fvds").str(digest).toArray()));
            byte[] h = new byte[383];
            mgf.generateBytes(h, 0, h.length);
            FvdsSignature good = KEY.sign(Bytes.of(digest));
            int e = good.e();
            int f = good.f();
            int bit = random.nextInt(3000);
            tweaks.add(e * f);

            assertThat(good.s()
                            .pow(2)
                            .multiply(BigInteger.valueOf((long) e * f))
                            .mod(N))
                    .isEqualTo(new BigInteger(1, h));
            assertThat(Stream.of(
                                    good,
                                    new FvdsSignature(-e, f, good.s(), good.t()),
                                    new FvdsSignature(e, 3 - f, good.s(), good.t()),
                                    new FvdsSignature(e, f, good.s().flipBit(bit), good.t()),
                                    new FvdsSignature(e, f, good.s(), good.t().flipBit(bit)),
                                    new FvdsSignature(e, f, BigInteger.ZERO, BigInteger.ZERO))
                            .filter(each -> KEY.publicKey().verify(Bytes.of(digest), each) == Outcome.VALID))
                    .containsExactly(good);
        }
        assertThat(tweaks).containsExactlyInAnyOrder(-2, -1, 1, 2);
    }

    @Test
    void aModulusIsFiveModEightAndOfItsExactSize() {
        assertThatThrownBy(() -> new FvdsPublicKey(N.clearBit(2))).hasMessageContaining("5 mod 8");
        assertThatThrownBy(() -> new FvdsPublicKey(N.clearBit(0))).hasMessageContaining("5 mod 8");
        assertThatThrownBy(() -> new FvdsPublicKey(N.clearBit(3071))).hasMessageContaining("3072 bits");
        assertThatThrownBy(() -> new FvdsPublicKey(N.setBit(3072))).hasMessageContaining("3072 bits");
        assertThatThrownBy(() -> new FvdsPrivateKey(KEY.q(), KEY.p())).isInstanceOf(MalformedException.class);
    }

    @Test
    void aFaultyRootIsWithheld() {
        // A product of two large primes in the place of p, so that the blinding still has an inverse.
        BigInteger composite = Stream.iterate(BigInteger.valueOf(3).shiftLeft(766), BigInteger::nextProbablePrime)
                .skip(1)
                .map(factor -> factor.multiply(ONE.shiftLeft(768).nextProbablePrime()))
                .filter(product -> (product.intValue() & 7) == 3)
                .findFirst()
                .orElseThrow();
        FvdsPrivateKey damaged = new FvdsPrivateKey(composite, KEY.q());

        assertThatThrownBy(() -> damaged.sign(DIGEST)).hasMessageContaining("withheld");
    }

    @Test
    void aNewKeySigns() {
        FvdsPrivateKey key = FvdsPrivateKey.generate(FvdsPublicKey.PAPER_BITS);

        assertThat(key.publicKey().verify(DIGEST, key.sign(DIGEST))).isEqualTo(Outcome.VALID);
    }

    private static Outcome verify(int e, int f, BigInteger s, BigInteger t) {
        return KEY.publicKey().verify(DIGEST, new FvdsSignature(e, f, s, t));
    }
}
