package dev.sporf.internal.protocol.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;

/** Joins values in the protocol's notation. Integers are big-endian. */
public final class Encoder {
    private final ByteArrayOutputStream out = new ByteArrayOutputStream();

    public Encoder u8(int value) {
        return integer(value, 1);
    }

    public Encoder u16(int value) {
        return integer(value, 2);
    }

    public Encoder u32(long value) {
        return integer(value, 4);
    }

    public Encoder u64(long value) {
        return integer(value, 8);
    }

    public Encoder raw(byte[] bytes) {
        out.writeBytes(bytes);
        return this;
    }

    public Encoder hash(Hash hash) {
        return raw(hash.bytes());
    }

    public Encoder str(byte[] bytes) {
        return u32(bytes.length).raw(bytes);
    }

    public Encoder str(String text) {
        return str(text.getBytes(UTF_8));
    }

    public byte[] toArray() {
        return out.toByteArray();
    }

    private Encoder integer(long value, int width) {
        for (int i = width - 1; i >= 0; i--) {
            out.write((int) (value >>> (8 * i)));
        }
        return this;
    }
}
