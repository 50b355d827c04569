package dev.sporf.internal.scheme;

import dev.sporf.internal.key.Schemes;
import java.math.BigInteger;
import java.util.Optional;
import org.slf4j.LoggerFactory;

/** The costly operations on secrets. Arrays are big-endian, and results have the modulus's width. */
interface Arithmetic {
    /** libcrypto's, or else Java's with a warning that says why. */
    static Arithmetic best() {
        Optional<String> obstacle = Schemes.nativeObstacle();
        if (obstacle.isEmpty()) {
            return new NativeArithmetic();
        }
        LoggerFactory.getLogger(Arithmetic.class)
                .warn(
                        "Signing with BigInteger, which is not constant-time, and not with libcrypto: {}",
                        obstacle.get());
        return new JavaArithmetic();
    }

    String name();

    /** Two distinct safe primes whose product has exactly so many bits. */
    Factors newFactors(int modulusBits);

    /** From safe primes that are already known, and so no secret: for tests and benchmarks. */
    Factors factors(BigInteger p, BigInteger q);

    /** A product of two forgotten primes, modulo which raising to the prime {@code exponent} is a permutation. */
    BigInteger newModulus(int modulusBits, BigInteger exponent);

    /** {@code factor · base^exponent}, modulo an odd modulus above the factor and the base. All three may be secret. */
    byte[] timesPower(byte[] factor, byte[] base, byte[] exponent, BigInteger modulus);

    /** {@code k·G} on P-256, uncompressed, for {@code k} from 1 to {@code n - 1}. */
    byte[] timesGenerator(byte[] k);

    default byte[] power(byte[] base, byte[] exponent, BigInteger modulus) {
        return timesPower(new byte[] {1}, base, exponent, modulus);
    }
}
