package dev.sporf.internal.daemon.link;

import dev.sporf.internal.protocol.wire.MalformedException;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ReadableByteChannel;
import org.jspecify.annotations.Nullable;

/** Cuts a connection's bytes into frames, however they arrive. For one thread at a time. */
public final class Inbox {
    private static final int BUFFER_BYTES = 64 << 10;
    private static final Op[] OPS = Op.values();

    private final ByteBuffer buffer = ByteBuffer.allocateDirect(BUFFER_BYTES).flip();
    private int maxPayload;
    private @Nullable Frame partial;
    private int filled;

    public Inbox(int maxPayload) {
        this.maxPayload = maxPayload;
    }

    public void allow(int largestPayload) {
        maxPayload = largestPayload;
    }

    /** Reads once, and says whether anything came. Call it only when {@link #next} has returned null. */
    public boolean fill(ReadableByteChannel channel) throws IOException {
        buffer.compact();
        try {
            int read = channel.read(buffer);
            if (read < 0) {
                throw new EOFException("it closed the connection");
            }
            return read > 0;
        } finally {
            buffer.flip();
        }
    }

    /**
     * The next whole frame, or null if more must be read.
     *
     * @throws MalformedException if it is no frame, or too large; nothing has then been allocated for it
     */
    public @Nullable Frame next() {
        if (partial == null) {
            if (buffer.remaining() < Frame.HEADER_BYTES) {
                return null;
            }
            partial = readHeader();
            filled = 0;
        }
        Frame frame = partial;
        int taken = Math.min(buffer.remaining(), frame.payload().length - filled);
        buffer.get(frame.payload(), filled, taken);
        filled += taken;
        if (filled < frame.payload().length) {
            return null;
        }
        partial = null;
        return frame;
    }

    private Frame readHeader() {
        long length = Integer.toUnsignedLong(buffer.getInt());
        int op = Byte.toUnsignedInt(buffer.get());
        if (length > maxPayload) {
            throw new MalformedException("a frame of " + length + " bytes, where " + maxPayload + " are allowed");
        }
        if (op >= OPS.length) {
            throw new MalformedException("a frame of the unknown kind " + op);
        }
        return new Frame(OPS[op], buffer.getInt(), new byte[(int) length]);
    }
}
