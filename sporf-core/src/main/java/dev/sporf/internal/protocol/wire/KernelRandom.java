package dev.sporf.internal.protocol.wire;

import java.security.NoSuchAlgorithmException;
import java.security.SecureRandom;

/**
 * Random bytes that are read from the kernel at each call. {@code SecureRandom.nextBytes} works from a buffer and a
 * generator in the JVM, which the clones of a VM share; {@code generateSeed} has neither.
 */
public final class KernelRandom {
    private static final SecureRandom SOURCE = source();

    private KernelRandom() {}

    public static byte[] bytes(int length) {
        return SOURCE.generateSeed(length);
    }

    // The default's seeds come from /dev/random, which can block before Linux 5.6. Windows has only the default.
    private static SecureRandom source() {
        try {
            return SecureRandom.getInstance("NativePRNGNonBlocking");
        } catch (NoSuchAlgorithmException e) {
            return new SecureRandom();
        }
    }
}
