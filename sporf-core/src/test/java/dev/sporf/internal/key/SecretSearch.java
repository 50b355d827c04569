package dev.sporf.internal.key;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.bouncycastle.util.BigIntegers;

/** Looks through a dump for any eight bytes of a secret, which is as little as one register holds. */
final class SecretSearch {
    private static final int FILTER_MASK = (1 << 20) - 1;
    private static final byte[] ZEROS = new byte[4096];

    private final Map<Long, String> kinds = new HashMap<>();
    private final boolean[] filter = new boolean[FILTER_MASK + 1];

    /** Plain and in Montgomery form, and so too its negative and its inverse. */
    void addScalar(String kind, BigInteger value, BigInteger order) {
        for (BigInteger form : new BigInteger[] {value, order.subtract(value), value.modInverse(order)}) {
            addBytes(kind, BigIntegers.asUnsignedByteArray(32, form));
            addBytes(
                    kind,
                    BigIntegers.asUnsignedByteArray(32, form.shiftLeft(256).mod(order)));
        }
    }

    /** In either byte order, and as the pairs of ints that a BigInteger or SHA-256 keeps. */
    void addBytes(String kind, byte[] secret) {
        for (int at = 0; at + Long.BYTES <= secret.length; at += Integer.BYTES) {
            long word = ByteBuffer.wrap(secret).getLong(at);
            for (long form : new long[] {word, Long.reverseBytes(word), Long.rotateLeft(Long.reverseBytes(word), 32)}) {
                kinds.put(form, kind);
                filter[(int) form & FILTER_MASK] = true;
            }
        }
    }

    /** The kinds of secret that the file holds, at any offset. */
    Set<String> in(Path dump) throws IOException {
        Set<String> found = new TreeSet<>();
        try (InputStream file = new BufferedInputStream(Files.newInputStream(dump), 1 << 20)) {
            byte[] page = new byte[ZEROS.length];
            long word = 0;
            for (int length; (length = file.readNBytes(page, 0, page.length)) > 0; ) {
                // Most of a core is zeros.
                if (word != 0 || !Arrays.equals(page, ZEROS)) {
                    word = slide(word, page, length, found);
                }
            }
        }
        return found;
    }

    /** Takes the last eight bytes before these, and returns the last eight of them. */
    private long slide(long before, byte[] bytes, int length, Set<String> found) {
        long word = before;
        for (int at = 0; at < length; at++) {
            word = (word << Byte.SIZE) | (bytes[at] & 0xff);
            if (filter[(int) word & FILTER_MASK] && kinds.containsKey(word)) {
                found.add(kinds.get(word));
            }
        }
        return word;
    }
}
