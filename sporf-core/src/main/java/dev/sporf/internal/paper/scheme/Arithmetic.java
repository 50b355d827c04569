package dev.sporf.internal.paper.scheme;

import dev.sporf.internal.key.MemoryProtection;
import java.math.BigInteger;
import java.util.Optional;
import org.slf4j.LoggerFactory;

/** The code that makes and uses secrets: the native library's, or Java's. */
interface Arithmetic {
    static Arithmetic best() {
        return best(MemoryProtection.IF_NATIVE);
    }

    /** libcrypto's, or else Java's with a warning that says why. */
    static Arithmetic best(MemoryProtection protection) {
        Optional<String> obstacle = protection.reasonForBigInteger();
        if (obstacle.isEmpty()) {
            return new NativeArithmetic(protection.isWanted());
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

    Keeper newKeeper();
}
