package dev.sporf.internal.paper.scheme;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.sporf.internal.protocol.wire.Sha256;
import java.math.BigInteger;
import java.security.MessageDigest;

/** {@code H_k}: the first bytes of MGF1-SHA-256 over {@code enc(label, fields)}. */
final class Mgf {
    private Mgf() {}

    static byte[] hash(int length, String label, byte[]... fields) {
        byte[] out = new byte[length];
        MessageDigest digest = Sha256.newDigest();
        for (int at = 0; at < length; at += Sha256.LENGTH) {
            feed(digest, label.getBytes(US_ASCII));
            for (byte[] field : fields) {
                feed(digest, field);
            }
            digest.update(u32(at / Sha256.LENGTH));
            byte[] block = digest.digest();
            System.arraycopy(block, 0, out, at, Math.min(block.length, length - at));
            Secrets.erase(block);
        }
        return out;
    }

    static BigInteger integer(int length, String label, byte[]... fields) {
        return new BigInteger(1, hash(length, label, fields));
    }

    /** With its top and bottom bits set. */
    static BigInteger odd(int length, String label, byte[]... fields) {
        return integer(length, label, fields).setBit(Byte.SIZE * length - 1).setBit(0);
    }

    private static void feed(MessageDigest digest, byte[] field) {
        digest.update(u32(field.length));
        digest.update(field);
    }

    private static byte[] u32(int value) {
        return new byte[] {(byte) (value >>> 24), (byte) (value >>> 16), (byte) (value >>> 8), (byte) value};
    }
}
