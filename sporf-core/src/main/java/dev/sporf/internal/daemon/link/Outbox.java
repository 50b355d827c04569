package dev.sporf.internal.daemon.link;

import java.io.IOException;
import java.nio.ByteBuffer;

/** Gathers frames, so that one write carries many. For one thread at a time. */
public final class Outbox {
    private static final int BUFFER_BYTES = 64 << 10;

    /** Writes some of the bytes, at least. */
    public interface Sink {
        void write(ByteBuffer bytes) throws IOException;
    }

    private final ByteBuffer buffer = ByteBuffer.allocateDirect(BUFFER_BYTES);
    private final Sink sink;

    public Outbox(Sink sink) {
        this.sink = sink;
    }

    /** Writes only if the buffer fills. */
    public void add(Frame frame) throws IOException {
        if (buffer.remaining() < Frame.HEADER_BYTES) {
            flush();
        }
        byte[] payload = frame.payload();
        frame.putHeader(buffer);
        int added = 0;
        while (added < payload.length) {
            if (!buffer.hasRemaining()) {
                flush();
            }
            int part = Math.min(buffer.remaining(), payload.length - added);
            buffer.put(payload, added, part);
            added += part;
        }
    }

    public void flush() throws IOException {
        buffer.flip();
        try {
            while (buffer.hasRemaining()) {
                sink.write(buffer);
            }
        } finally {
            buffer.clear();
        }
    }
}
