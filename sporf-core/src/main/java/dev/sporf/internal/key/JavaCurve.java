package dev.sporf.internal.key;

import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.KernelRandom;
import dev.sporf.internal.protocol.wire.Sha256;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.bouncycastle.asn1.x9.X9ECParameters;
import org.bouncycastle.crypto.digests.SHA256Digest;
import org.bouncycastle.crypto.ec.CustomNamedCurves;
import org.bouncycastle.crypto.macs.HMac;
import org.bouncycastle.crypto.params.KeyParameter;
import org.bouncycastle.math.ec.ECPoint;
import org.bouncycastle.math.ec.FixedPointCombMultiplier;
import org.bouncycastle.util.BigIntegers;

/** ECDSA's steps on P-256, over Bouncy Castle's lightweight API, which needs no provider. */
final class JavaCurve {
    private static final int SCALAR_LENGTH = 32;
    private static final X9ECParameters P256 = CustomNamedCurves.getByName("secp256r1");
    private static final BigInteger N = P256.getN();

    /** The pair {@code (r, 1/k)}. Not a record, which would print it. */
    static final class OneTimeKey {
        private final BigInteger r;
        private final BigInteger kInverse;

        OneTimeKey(BigInteger r, BigInteger kInverse) {
            this.r = r;
            this.kInverse = kInverse;
        }

        /** Writes {@code r ‖ s}, or returns false if either is zero and another one-time key is needed. */
        boolean sign(BigInteger d, Hash digest, byte[] signature) {
            BigInteger z = new BigInteger(1, digest.bytes());
            BigInteger s = multiply(z.add(r.multiply(d)), kInverse);
            if (r.signum() == 0 || s.signum() == 0) {
                return false;
            }
            BigIntegers.asUnsignedByteArray(r, signature, 0, SCALAR_LENGTH);
            BigIntegers.asUnsignedByteArray(s, signature, SCALAR_LENGTH, SCALAR_LENGTH);
            return true;
        }
    }

    BigInteger newSigningKey() {
        return draw(JavaCurve::fromKernel);
    }

    static Bytes publicKey(BigInteger d) {
        return Bytes.of(timesBase(d).getEncoded(false));
    }

    List<OneTimeKey> batch(int count) {
        BigInteger[] k = new BigInteger[count];
        Arrays.setAll(k, i -> draw(JavaCurve::fromKernel));
        return oneTimeKeys(k);
    }

    /** Draws {@code k = HMAC(d, randomness ‖ z)}: clones that share their randomness still differ by digest. */
    OneTimeKey hedged(BigInteger d, Hash digest) {
        return oneTimeKeys(draw(() -> hedge(d, fromKernel(), digest))).get(0);
    }

    static byte[] hedge(BigInteger d, byte[] randomness, Hash digest) {
        HMac mac = new HMac(new SHA256Digest());
        mac.init(new KeyParameter(BigIntegers.asUnsignedByteArray(SCALAR_LENGTH, d)));
        mac.update(randomness, 0, randomness.length);
        mac.update(digest.bytes(), 0, Sha256.LENGTH);
        byte[] candidate = new byte[SCALAR_LENGTH];
        mac.doFinal(candidate, 0);
        return candidate;
    }

    /** Uniform from 1 to n - 1, by rejection. Reducing instead would bias it. */
    static BigInteger draw(Supplier<byte[]> candidates) {
        while (true) {
            BigInteger candidate = new BigInteger(1, candidates.get());
            if (candidate.signum() > 0 && candidate.compareTo(N) < 0) {
                return candidate;
            }
        }
    }

    private static byte[] fromKernel() {
        return KernelRandom.bytes(SCALAR_LENGTH);
    }

    private static List<OneTimeKey> oneTimeKeys(BigInteger... k) {
        ECPoint[] points = Arrays.stream(k).map(JavaCurve::timesBase).toArray(ECPoint[]::new);
        P256.getCurve().normalizeAll(points);
        BigInteger[] inverses = invertAll(k);
        List<OneTimeKey> keys = new ArrayList<>(k.length);
        for (int i = 0; i < k.length; i++) {
            BigInteger r = points[i].getAffineXCoord().toBigInteger().mod(N);
            keys.add(new OneTimeKey(r, inverses[i]));
        }
        return keys;
    }

    /** Montgomery's trick: one inversion, and three multiplications for each value. */
    private static BigInteger[] invertAll(BigInteger[] values) {
        BigInteger[] result = new BigInteger[values.length];
        BigInteger product = BigInteger.ONE;
        for (int i = 0; i < values.length; i++) {
            result[i] = product;
            product = multiply(product, values[i]);
        }
        BigInteger inverse = BigIntegers.modOddInverse(N, product);
        for (int i = values.length - 1; i >= 0; i--) {
            result[i] = multiply(result[i], inverse);
            inverse = multiply(inverse, values[i]);
        }
        return result;
    }

    private static ECPoint timesBase(BigInteger scalar) {
        return new FixedPointCombMultiplier().multiply(P256.getG(), scalar);
    }

    private static BigInteger multiply(BigInteger a, BigInteger b) {
        return a.multiply(b).mod(N);
    }
}
