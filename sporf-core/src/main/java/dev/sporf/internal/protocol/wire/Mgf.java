package dev.sporf.internal.protocol.wire;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.Arrays;

/** The notation that puzzles and the paper's schemes share: {@code enc}, and {@code H_k} over it. */
public final class Mgf {
    private Mgf() {}

    /** Puts each field's length, in four bytes, before it. */
    public static byte[] enc(byte[]... fields) {
        int length = 0;
        for (byte[] field : fields) {
            length += Integer.BYTES + field.length;
        }
        ByteBuffer out = ByteBuffer.allocate(length);
        for (byte[] field : fields) {
            out.putInt(field.length).put(field);
        }
        return out.array();
    }

    /** The first bytes of MGF1-SHA-256 over {@code enc(label, fields)}. It leaves no copy of a secret behind. */
    public static byte[] hash(int length, String label, byte[]... fields) {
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
            Arrays.fill(block, (byte) 0);
        }
        return out;
    }

    public static BigInteger integer(int length, String label, byte[]... fields) {
        return new BigInteger(1, hash(length, label, fields));
    }

    /** With its top and bottom bits set. */
    public static BigInteger odd(int length, String label, byte[]... fields) {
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
