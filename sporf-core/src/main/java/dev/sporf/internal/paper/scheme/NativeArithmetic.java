package dev.sporf.internal.paper.scheme;

import dev.sporf.internal.key.Libcrypto;
import dev.sporf.internal.key.Protection;
import java.math.BigInteger;

/** Constant-time arithmetic in C. Its secrets never reach the heap, and rest in protected pages if that is asked for. */
record NativeArithmetic(boolean protect) implements Arithmetic {
    @Override
    public String name() {
        return "native (" + Libcrypto.version() + ")";
    }

    @Override
    public Factors newFactors(int modulusBits) {
        return new NativeFactors(new Safe(protect), modulusBits / Byte.SIZE, Libcrypto::newFactors);
    }

    @Override
    public Factors factors(BigInteger p, BigInteger q) {
        return new NativeFactors(
                new Safe(protect),
                Numbers.length(p.multiply(q)),
                (safe, out) -> Libcrypto.knownFactors(safe, Numbers.bytes(p), Numbers.bytes(q), out));
    }

    @Override
    public Keeper newKeeper() {
        return new NativeKeeper(protect);
    }

    private static final class NativeFactors extends Factors {
        private final Safe primes;
        private final BigInteger modulus;

        NativeFactors(Safe primes, int modulusLength, Safe.Call make) {
            this.primes = primes;
            this.modulus = new BigInteger(1, primes.stock("make a many-times key", modulusLength, make));
        }

        @Override
        BigInteger modulus() {
            return modulus;
        }

        @Override
        Protection protection() {
            return primes.protection();
        }

        @Override
        BigInteger root(BigInteger a, BigInteger e) {
            byte[] z = primes.ask(
                    "take a root that verifies",
                    Numbers.length(modulus),
                    (safe, out) -> Libcrypto.root(safe, Numbers.bytes(a), Numbers.bytes(e), out));
            return new BigInteger(1, z);
        }

        @Override
        public void close() {
            primes.close();
        }
    }
}
