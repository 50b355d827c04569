package dev.sporf.internal.servlet;

import jakarta.servlet.ReadListener;
import jakarta.servlet.ServletInputStream;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import org.jspecify.annotations.Nullable;

/** Reads a request's body from the container and hashes it, until the rest has been read ahead. */
final class RequestStream extends ServletInputStream {
    private final ServletInputStream container;
    private final ContentDigest digest;
    private final HttpServletRequest request;
    private @Nullable InputStream readAhead;

    RequestStream(ServletInputStream container, ContentDigest digest, HttpServletRequest request) {
        this.container = container;
        this.digest = digest;
        this.request = request;
    }

    void continueFrom(InputStream rest) {
        if (readAhead == null) {
            readAhead = rest;
        }
    }

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 1 ? -1 : one[0] & 0xff;
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
        if (readAhead != null) {
            return readAhead.read(bytes, offset, length);
        }
        int read = container.read(bytes, offset, length);
        if (read > 0) {
            digest.update(bytes, offset, read);
        }
        return read;
    }

    @Override
    public int available() throws IOException {
        return readAhead == null ? container.available() : readAhead.available();
    }

    @Override
    public boolean isFinished() {
        try {
            return readAhead == null ? container.isFinished() : readAhead.available() == 0;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public boolean isReady() {
        return readAhead != null || container.isReady();
    }

    @Override
    public void setReadListener(ReadListener listener) {
        if (readAhead == null) {
            container.setReadListener(listener);
        } else {
            request.getAsyncContext().start(() -> replayTo(listener));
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
