package dev.sporf.internal.paper.scheme;

import dev.sporf.internal.protocol.wire.KernelRandom;
import java.math.BigInteger;
import java.security.MessageDigest;
import java.util.Arrays;

/** Random values, as big-endian arrays: unlike a {@code BigInteger}, an array has a fixed width and can be erased. */
final class Secrets {
    private Secrets() {}

    /** Uniform below {@code 2^bits}. */
    static BigInteger ofBits(int bits) {
        int length = (bits + Byte.SIZE - 1) / Byte.SIZE;
        return new BigInteger(1, KernelRandom.bytes(length)).shiftRight(length * Byte.SIZE - bits);
    }

    /** Uniform from 0 to {@code bound - 1}, by rejection. Reducing instead would bias it. */
    static byte[] below(BigInteger bound) {
        byte[] limit = Numbers.bytes(bound);
        int topMask = 0xff >>> (Byte.SIZE * limit.length - bound.bitLength());
        byte[] candidate;
        do {
            candidate = KernelRandom.bytes(limit.length);
            candidate[0] = (byte) (candidate[0] & topMask);
        } while (!isLess(candidate, limit));
        return candidate;
    }

    /** Uniform from 1 to {@code bound - 1}. */
    static byte[] positiveBelow(BigInteger bound) {
        while (true) {
            byte[] candidate = below(bound);
            if (!MessageDigest.isEqual(candidate, new byte[candidate.length])) {
                return candidate;
            }
        }
    }

    static void erase(byte[] secret) {
        Arrays.fill(secret, (byte) 0);
    }

    /** Subtracts, and does not stop at the first byte that differs. */
    private static boolean isLess(byte[] a, byte[] b) {
        int borrow = 0;
        for (int i = a.length - 1; i >= 0; i--) {
            borrow = ((a[i] & 0xff) - (b[i] & 0xff) - borrow) >>> 31;
        }
        return borrow == 1;
    }
}
