package dev.sporf.internal.protocol.quote;

import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.MalformedException;
import java.nio.ByteBuffer;

/** Reads one TPM structure from a stranger's bytes. It allocates nothing that the input does not hold. */
final class TpmReader {
    private final String structure;
    private final ByteBuffer in;

    TpmReader(String structure, Bytes bytes) {
        this.structure = structure;
        this.in = ByteBuffer.wrap(bytes.toArray());
    }

    int u8() {
        return Byte.toUnsignedInt(need(1).get());
    }

    int u16() {
        return Short.toUnsignedInt(need(2).getShort());
    }

    long u32() {
        return Integer.toUnsignedLong(need(4).getInt());
    }

    long u64() {
        return need(8).getLong();
    }

    byte[] bytes(int length) {
        need(length);
        byte[] bytes = new byte[length];
        in.get(bytes);
        return bytes;
    }

    /** A TPM2B: a 16-bit size, then that many bytes. */
    byte[] sized() {
        return bytes(u16());
    }

    void end() {
        if (in.hasRemaining()) {
            throw new MalformedException("the " + structure + " has " + in.remaining() + " bytes left over");
        }
    }

    private ByteBuffer need(int length) {
        if (in.remaining() < length) {
            throw new MalformedException("the " + structure + " is cut short");
        }
        return in;
    }
}
