package dev.sporf.internal.paper.scheme;

import dev.sporf.internal.key.Protection;
import java.math.BigInteger;

/** The secret primes of a many-times key. Any number of threads may take roots, until one closes it. */
abstract class Factors implements AutoCloseable {
    abstract BigInteger modulus();

    Protection protection() {
        return Protection.NONE;
    }

    /**
     * {@code a^(1/e)} by the Chinese remainder theorem, verified: a result that is wrong modulo one prime would give
     * away the other.
     */
    abstract BigInteger root(BigInteger a, BigInteger e);

    @Override
    public abstract void close();
}
