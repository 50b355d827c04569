package dev.sporf.internal.scheme;

import dev.sporf.internal.key.Protection;
import java.math.BigInteger;

/** The secret primes of a many-times key. Any number of threads may take roots, until one closes it. */
abstract class Factors implements AutoCloseable {
    abstract BigInteger modulus();

    Protection protection() {
        return Protection.NONE;
    }

    /** {@code a^(1/e)} by the Chinese remainder theorem. */
    abstract BigInteger uncheckedRoot(BigInteger a, BigInteger e);

    /** {@code a^(1/e)}, verified: a result that is wrong modulo one prime would give away the other. */
    final BigInteger root(BigInteger a, BigInteger e) {
        BigInteger z = uncheckedRoot(a, e);
        if (!z.modPow(e, modulus()).equals(a)) {
            throw new IllegalStateException("A many-times signature was wrong, and is withheld. Suspect the hardware.");
        }
        return z;
    }

    @Override
    public abstract void close();
}
