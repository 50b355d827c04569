package dev.sporf.internal.paper.scheme;

import static java.math.BigInteger.ONE;

import java.math.BigInteger;

/** {@code BigInteger} and Bouncy Castle, which are not constant-time and leave copies of secrets on the heap. */
final class JavaArithmetic implements Arithmetic {
    @Override
    public String name() {
        return "Java (BigInteger)";
    }

    @Override
    public Factors newFactors(int modulusBits) {
        BigInteger p = SafePrimes.random(modulusBits / 2);
        BigInteger q;
        do {
            q = SafePrimes.random(modulusBits / 2);
        } while (q.equals(p));
        return factors(p, q);
    }

    @Override
    public Factors factors(BigInteger p, BigInteger q) {
        return new JavaFactors(p, q);
    }

    @Override
    public Keeper newKeeper() {
        return new JavaKeeper();
    }

    private static final class JavaFactors extends Factors {
        private final BigInteger p;
        private final BigInteger q;
        private final BigInteger qInverse;
        private final BigInteger modulus;

        JavaFactors(BigInteger p, BigInteger q) {
            this.p = p;
            this.q = q;
            this.qInverse = q.modInverse(p);
            this.modulus = p.multiply(q);
        }

        @Override
        BigInteger modulus() {
            return modulus;
        }

        @Override
        BigInteger root(BigInteger a, BigInteger e) {
            BigInteger modP = a.modPow(e.modInverse(p.subtract(ONE)), p);
            BigInteger modQ = a.modPow(e.modInverse(q.subtract(ONE)), q);
            BigInteger z =
                    modP.subtract(modQ).multiply(qInverse).mod(p).multiply(q).add(modQ);
            if (!z.modPow(e, modulus).equals(a)) {
                throw new IllegalStateException("Could not take a root that verifies. Suspect the hardware.");
            }
            return z;
        }

        @Override
        public void close() {
            // A BigInteger cannot be erased.
        }
    }
}
