package dev.sporf.internal.servlet.body;

import jakarta.servlet.ReadListener;
import jakarta.servlet.ServletInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.concurrent.Executor;

/**
 * The stream of a request's body. Once that has been read ahead, the container takes it for finished, so listeners are
 * called from here. In a container that has no tap, this is also where the body is hashed and replayed.
 */
public final class RequestStream extends ServletInputStream {
    private final ServletInputStream container;
    private final RequestBody body;
    private final Executor listeners;

    /** Its {@code listeners} are called as the container would call them. */
    public RequestStream(ServletInputStream container, RequestBody body, Executor listeners) {
        this.container = container;
        this.body = body;
        this.listeners = listeners;
    }

    @Override
    public int read() throws IOException {
        if (body.isTapped()) {
            return container.read();
        }
        byte[] one = new byte[1];
        return read(one, 0, 1) < 1 ? -1 : one[0] & 0xff;
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
        InputStream ahead = body.readAhead();
        if (ahead != null && !body.isTapped()) {
            return ahead.read(bytes, offset, length);
        }
        int read = container.read(bytes, offset, length);
        if (read > 0 && !body.isTapped()) {
            body.saw(ByteBuffer.wrap(bytes, offset, read));
        }
        return read;
    }

    @Override
    public int available() throws IOException {
        return Math.max(container.available(), unread());
    }

    @Override
    public boolean isFinished() {
        return unread() == 0 && container.isFinished();
    }

    @Override
    public boolean isReady() {
        return body.readAhead() != null || container.isReady();
    }

    @Override
    public void setReadListener(ReadListener listener) {
        if (body.readAhead() == null) {
            container.setReadListener(listener);
        } else {
            listeners.execute(() -> replayTo(listener));
        }
    }

    @Override
    public void close() throws IOException {
        // A filter that is done with the stream must not keep the rest from being checked.
        if (body.readAhead() != null) {
            container.close();
        }
    }

    private int unread() {
        InputStream ahead = body.readAhead();
        try {
            return ahead == null ? 0 : ahead.available();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void replayTo(ReadListener listener) {
        try {
            if (!isFinished()) {
                listener.onDataAvailable();
            }
            listener.onAllDataRead();
        } catch (IOException | RuntimeException e) {
            listener.onError(e);
        }
    }
}
