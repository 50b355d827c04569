package dev.sporf.internal.protocol.puzzle;

import dev.sporf.internal.protocol.wire.Mgf;
import dev.sporf.internal.protocol.wire.Sha256;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.function.Predicate;

/** {@code H_256(fields, X)} for any {@code X}. The fields are hashed once. */
final class Trials {
    private static final int BETWEEN_INTERRUPT_CHECKS = 4096;

    private final MessageDigest prefix = Sha256.newDigest();

    Trials(byte[]... fields) {
        prefix.update(Mgf.enc(fields));
    }

    byte[] hash(long x) {
        byte[] lastFieldAndCounter = ByteBuffer.allocate(Integer.BYTES + Long.BYTES + Integer.BYTES)
                .putInt(Long.BYTES)
                .putLong(x)
                .array();
        try {
            return ((MessageDigest) prefix.clone()).digest(lastFieldAndCounter);
        } catch (CloneNotSupportedException e) {
            throw new IllegalStateException("This provider's SHA-256 cannot be cloned", e);
        }
    }

    /** The least {@code X} whose hash is wanted. */
    long search(Predicate<byte[]> wanted) throws InterruptedException {
        for (long x = 0; ; x++) {
            if (wanted.test(hash(x))) {
                return x;
            }
            if (x % BETWEEN_INTERRUPT_CHECKS == 0 && Thread.interrupted()) {
                throw new InterruptedException("Interrupted while solving a puzzle");
            }
        }
    }
}
