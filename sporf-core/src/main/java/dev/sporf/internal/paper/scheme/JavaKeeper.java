package dev.sporf.internal.paper.scheme;

import static java.math.BigInteger.ONE;

import dev.sporf.internal.key.Protection;
import dev.sporf.internal.protocol.wire.KernelRandom;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import org.bouncycastle.math.ec.FixedPointCombMultiplier;

/** Each secret is its own bytes, on the heap. {@code BigInteger} and Bouncy Castle leave copies there. */
final class JavaKeeper implements Keeper {
    @Override
    public Protection protection() {
        return Protection.NONE;
    }

    @Override
    public byte[] draw(BigInteger bound) {
        return Secrets.positiveBelow(bound);
    }

    @Override
    public byte[] invert(byte[] k, Scalars scalars) {
        int[] inverse = scalars.inverseFactor(k);
        int[] plain = scalars.read(Numbers.bytes(ONE, k.length));
        scalars.multiply(plain, inverse);
        byte[] bytes = scalars.write(plain);
        Scalars.erase(inverse);
        Scalars.erase(plain);
        return bytes;
    }

    @Override
    public byte[] dlPoint(byte[] k) {
        return new FixedPointCombMultiplier()
                .multiply(P256Group.CURVE.getG(), number(k))
                .getEncoded(false);
    }

    @Override
    public byte[] dlPower(byte[] k, PaperGroup group) {
        return Numbers.residue(group.generator().modPow(number(k), group.prime()), group.prime());
    }

    /** The result takes the place of {@code k}, so no copy of that is left. */
    @Override
    public byte[] dlOpen(byte[] k, List<byte[]> trapdoors, byte[] m, byte[] s, Scalars scalars) {
        int[] r = scalars.read(k);
        scalars.subtract(r, scalars.read(m));
        if (trapdoors.size() == 2) {
            int[] product = scalars.read(s);
            multiply(product, trapdoors.get(1), scalars);
            scalars.subtract(r, product);
            Scalars.erase(product);
        }
        multiply(r, trapdoors.get(0), scalars);
        return scalars.write(r);
    }

    @Override
    public BigInteger newModulus(int modulusBits, BigInteger exponent) {
        return primeFor(modulusBits / 2, exponent).multiply(primeFor(modulusBits / 2, exponent));
    }

    @Override
    public byte[] rsaPower(byte[] k, BigInteger e, BigInteger n) {
        return Numbers.residue(number(k).modPow(e, n), n);
    }

    @Override
    public byte[] rsaOpen(byte[] k, List<byte[]> trapdoors, byte[] m, byte[] s, BigInteger n) {
        BigInteger r = number(k).multiply(number(trapdoors.get(0)).modPow(number(m), n));
        if (trapdoors.size() == 2) {
            r = r.multiply(number(trapdoors.get(1)).modPow(number(s), n));
        }
        return Numbers.residue(r.mod(n), n);
    }

    @Override
    public byte[] drawStarts(int chains, int linkLength) {
        return KernelRandom.bytes(chains * linkLength);
    }

    @Override
    public byte[] chainLink(byte[] starts, byte[] id, int chain, int position, int linkLength) {
        byte[] start = Arrays.copyOfRange(starts, chain * linkLength, (chain + 1) * linkLength);
        return HashChains.walk(id, chain, start, 0, position);
    }

    @Override
    public void close() {
        // The callers hold every secret.
    }

    private static void multiply(int[] a, byte[] trapdoor, Scalars scalars) {
        int[] factor = scalars.factor(trapdoor);
        scalars.multiply(a, factor);
        Scalars.erase(factor);
    }

    private static BigInteger number(byte[] bytes) {
        return new BigInteger(1, bytes);
    }

    /** With its top two bits set, a product of two has all its bits. */
    private static BigInteger primeFor(int bits, BigInteger exponent) {
        while (true) {
            BigInteger p =
                    Secrets.ofBits(bits).setBit(bits - 1).setBit(bits - 2).setBit(0);
            if (Numbers.isPrime(p) && !p.mod(exponent).equals(ONE)) {
                return p;
            }
        }
    }
}
