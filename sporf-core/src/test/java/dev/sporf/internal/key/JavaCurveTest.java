package dev.sporf.internal.key;

import static java.math.BigInteger.ONE;
import static java.math.BigInteger.TWO;
import static java.math.BigInteger.ZERO;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.Hash;
import java.math.BigInteger;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import org.bouncycastle.crypto.ec.CustomNamedCurves;
import org.bouncycastle.util.BigIntegers;
import org.junit.jupiter.api.Test;

class JavaCurveTest {
    private static final BigInteger N = CustomNamedCurves.getByName("secp256r1").getN();

    @Test
    void scalarsOutOfRangeAreRejectedAndNotReduced() {
        Iterator<BigInteger> candidates =
                List.of(ZERO, N, N.add(ONE), N.subtract(ONE)).iterator();

        assertThat(JavaCurve.draw(() -> bytes(candidates.next()))).isEqualTo(N.subtract(ONE));
    }

    @Test
    void anInLineNonceDependsOnRandomnessKeyAndDigest() {
        Stream<byte[]> nonces = Stream.of(
                JavaCurve.hedge(ONE, bytes(ONE), digest(ONE)),
                JavaCurve.hedge(TWO, bytes(ONE), digest(ONE)),
                JavaCurve.hedge(ONE, bytes(TWO), digest(ONE)),
                JavaCurve.hedge(ONE, bytes(ONE), digest(TWO)));

        assertThat(nonces.map(Bytes::of)).doesNotHaveDuplicates();
    }

    @Test
    void aZeroROrSIsNoSignature() {
        assertThat(signs(ONE, ONE)).isTrue();
        assertThat(signs(ZERO, ONE)).isFalse();
        assertThat(signs(ONE, N.subtract(ONE))).isFalse();
    }

    private static boolean signs(BigInteger r, BigInteger z) {
        return new JavaCurve.OneTimeKey(r, ONE).sign(ONE, digest(z), new byte[Engine.SIGNATURE_LENGTH]);
    }

    private static Hash digest(BigInteger value) {
        return Hash.of(bytes(value));
    }

    private static byte[] bytes(BigInteger value) {
        return BigIntegers.asUnsignedByteArray(32, value);
    }
}
