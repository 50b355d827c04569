package dev.sporf.internal.protocol.puzzle;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.sporf.internal.protocol.wire.MalformedException;
import java.math.BigInteger;
import java.nio.ByteBuffer;

/** Writes and reads the fields of a puzzle's messages, each with its length before it. */
final class Enc {
    private Enc() {}

    /** Splits what must be exactly the fields of these lengths. */
    static byte[][] split(byte[] encoded, String what, int... lengths) {
        ByteBuffer in = ByteBuffer.wrap(encoded);
        byte[][] fields = new byte[lengths.length][];
        for (int i = 0; i < lengths.length; i++) {
            if (in.remaining() < Integer.BYTES + lengths[i] || in.getInt() != lengths[i]) {
                throw new MalformedException(
                        "field " + (i + 1) + " of " + what + " must have " + lengths[i] + " bytes");
            }
            fields[i] = new byte[lengths[i]];
            in.get(fields[i]);
        }
        if (in.hasRemaining()) {
            throw new MalformedException(what + " has bytes left over");
        }
        return fields;
    }

    static byte[] label(String label) {
        return label.getBytes(US_ASCII);
    }

    static byte[] u64(long value) {
        return ByteBuffer.allocate(Long.BYTES).putLong(value).array();
    }

    static long u64(byte[] bytes) {
        return ByteBuffer.wrap(bytes).getLong();
    }

    static byte[] unsigned(BigInteger value, int length) {
        if (value.signum() < 0 || value.bitLength() > length * Byte.SIZE) {
            throw new IllegalArgumentException("The number does not fit " + length + " bytes");
        }
        byte[] signed = value.toByteArray();
        int used = Math.min(signed.length, length);
        byte[] out = new byte[length];
        System.arraycopy(signed, signed.length - used, out, length - used, used);
        return out;
    }
}
