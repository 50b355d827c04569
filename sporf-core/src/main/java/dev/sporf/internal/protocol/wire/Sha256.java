package dev.sporf.internal.protocol.wire;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;

/** The protocol's {@code H}. */
public final class Sha256 {
    public static final int LENGTH = 32;

    // Cloning skips the provider look-up, and unlike a ThreadLocal stays cheap on virtual threads.
    private static final MessageDigest PROTOTYPE = lookUp();

    private Sha256() {}

    public static MessageDigest newDigest() {
        try {
            return (MessageDigest) PROTOTYPE.clone();
        } catch (CloneNotSupportedException e) {
            return lookUp();
        }
    }

    /** Hashes the parts, joined. */
    public static Hash of(byte[]... parts) {
        MessageDigest digest = newDigest();
        for (byte[] part : parts) {
            digest.update(part);
        }
        return Hash.finish(digest);
    }

    private static MessageDigest lookUp() {
        try {
            return MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every Java platform has SHA-256", e);
        }
    }
}
