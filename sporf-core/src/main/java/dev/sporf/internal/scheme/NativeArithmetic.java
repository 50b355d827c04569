package dev.sporf.internal.scheme;

import dev.sporf.internal.key.Libcrypto;
import java.math.BigInteger;

/** libcrypto's constant-time arithmetic. The primes that it finds never reach the heap. */
final class NativeArithmetic implements Arithmetic {
    @Override
    public String name() {
        return "native (" + Libcrypto.version() + ")";
    }

    @Override
    public Factors newFactors(int modulusBits) {
        return new NativeFactors(Libcrypto.newFactors(modulusBits), modulusBits / Byte.SIZE);
    }

    @Override
    public Factors factors(BigInteger p, BigInteger q) {
        return new NativeFactors(
                Libcrypto.knownFactors(Numbers.bytes(p), Numbers.bytes(q)), Numbers.length(p.multiply(q)));
    }

    @Override
    public BigInteger newModulus(int modulusBits, BigInteger exponent) {
        byte[] modulus = new byte[modulusBits / Byte.SIZE];
        check(Libcrypto.newModulus(Numbers.bytes(exponent), modulus), "find primes");
        return new BigInteger(1, modulus);
    }

    @Override
    public byte[] timesPower(byte[] factor, byte[] base, byte[] exponent, BigInteger modulus) {
        byte[] result = new byte[Numbers.length(modulus)];
        check(Libcrypto.timesPower(factor, base, exponent, Numbers.bytes(modulus), result), "raise to a power");
        return result;
    }

    @Override
    public byte[] timesGenerator(byte[] k) {
        byte[] point = new byte[P256Group.POINT_LENGTH];
        check(Libcrypto.timesGenerator(k, point), "multiply a point");
        return point;
    }

    private static void check(boolean succeeded, String task) {
        if (!succeeded) {
            throw new IllegalStateException("libcrypto could not " + task);
        }
    }

    private static final class NativeFactors extends Factors {
        private static final long NONE = 0;

        private final BigInteger modulus;
        private long handle;

        NativeFactors(long handle, int modulusLength) {
            byte[] product = new byte[modulusLength];
            check(handle != NONE && Libcrypto.modulus(handle, product), "make a many-times key");
            this.handle = handle;
            this.modulus = new BigInteger(1, product);
        }

        @Override
        BigInteger modulus() {
            return modulus;
        }

        @Override
        BigInteger uncheckedRoot(BigInteger a, BigInteger e) {
            byte[] z = new byte[Numbers.length(modulus)];
            check(handle != NONE && Libcrypto.root(handle, Numbers.bytes(a), Numbers.bytes(e), z), "take a root");
            return new BigInteger(1, z);
        }

        @Override
        public void close() {
            Libcrypto.freeFactors(handle);
            handle = NONE;
        }
    }
}
