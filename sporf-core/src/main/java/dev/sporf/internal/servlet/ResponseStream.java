package dev.sporf.internal.servlet;

import dev.sporf.internal.protocol.stream.StreamField;
import jakarta.servlet.ServletOutputStream;
import jakarta.servlet.WriteListener;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * The stream that a handler writes to. It passes bytes on, holds them back for signing, or signs them as events.
 *
 * <p>A handler's own thread may still be writing when a time-out ends the request, so what is held is under a lock.
 */
final class ResponseStream extends ServletOutputStream {
    private static final Set<String> STREAM_TYPES =
            Set.of("text/event-stream", "application/stream+json", "multipart/x-mixed-replace");

    /** A handler that still flushes this long after its first flush is taken to be streaming. */
    private static final Duration LONGEST_FLUSHING = Duration.ofSeconds(10);

    private static final String NO_KEY = "no key was live to sign the head of its stream";

    private enum State {
        PASSING,
        HOLDING,
        /** The container is to answer with an error page, which will get a body of its own. */
        LEFT,
        /** The head has been signed, and events follow it. */
        STREAMING,
        TAKEN
    }

    private final ExchangeResponse response;
    private final ServletExchange exchange;
    private final ReentrantLock lock = new ReentrantLock();

    private volatile State state = State.PASSING;
    private volatile HeldBody body = new HeldBody();
    private volatile boolean flushed;
    private volatile boolean closed;
    private boolean cutShort;
    private boolean replaced;
    private long firstFlushNanos;

    ResponseStream(ExchangeResponse response, ServletExchange exchange) {
        this.response = response;
        this.exchange = exchange;
    }

    boolean isPassing() {
        return state == State.PASSING;
    }

    boolean isHolding() {
        return state == State.HOLDING;
    }

    boolean isLeft() {
        return state == State.LEFT;
    }

    /** Whether the container would have committed the response by now, had nothing been held. */
    boolean isCommitted() {
        return flushed;
    }

    /** Whether the handler has ended the body: by closing it, or by writing the length that it stated. */
    boolean isWhole() {
        return closed;
    }

    boolean hasFailed() {
        return isHolding() && body.failure() != null;
    }

    /** Starts over with an empty body. */
    void hold() {
        lock.lock();
        try {
            body.close();
            body = new HeldBody();
            flushed = false;
            closed = false;
            cutShort = false;
            state = State.HOLDING;
        } finally {
            lock.unlock();
        }
    }

    /** Drops what was written, flushed or not. */
    void clear() {
        lock.lock();
        try {
            body.truncate(0);
            flushed = false;
            cutShort = false;
            replaced = true;
        } finally {
            lock.unlock();
        }
    }

    /** Stops holding, and frees the body, whether it has been sent or not. */
    void leave() {
        var unused = release(State.LEFT);
        body.close();
    }

    /** Hands over what is held, once. */
    @Nullable
    HeldBody take() {
        lock.lock();
        try {
            if (isHolding() && cutShort && !hasFailed()) {
                body.fail("its handler timed out part of the way through the body");
            }
            return release(State.TAKEN);
        } finally {
            lock.unlock();
        }
    }

    /** Stops holding, and gives the container what has been written so far. */
    void sendUnsigned(String cause) throws IOException {
        HeldBody written = release(State.PASSING);
        if (written != null) {
            try (written) {
                exchange.goesUnsigned(cause);
                written.writeTo(container());
            }
        }
    }

    /** Signs the head of a stream, and stops holding. Returns null if the response has failed, or goes unsigned. */
    @Nullable
    StreamHead beginStream(StreamField field) throws IOException {
        HttpServletResponse container = (HttpServletResponse) response.getResponse();
        if (response.statedLength() >= 0) {
            container.setContentLengthLong(-1); // Signatures make the body longer.
        }
        StreamHead head = exchange.signHead(container, field);
        if (head != null) {
            var unused = release(State.STREAMING);
        } else if (exchange.signing().sendUnsigned()) {
            sendUnsigned(NO_KEY);
        } else {
            body.fail(NO_KEY);
        }
        return head;
    }

    /** If what is held is the start of an event stream, sends it as one. */
    void releaseEvents() throws IOException {
        lock.lock();
        try {
            if (isHolding() && !hasFailed() && !cutShort && holdsEvents()) {
                StreamHead head = beginStream(new StreamField(StreamField.newId(), 0, false));
                if (head != null) {
                    SignedStream events = exchange.openEvents(head, container());
                    try (HeldBody first = body) {
                        body = new HeldBody();
                        first.writeTo(events);
                    }
                    events.flush();
                }
            }
        } finally {
            lock.unlock();
        }
    }

    /** A time-out has cut the handler short. What it had flushed must not be signed as if it were all. */
    void timedOut() {
        lock.lock();
        try {
            cutShort = flushed && !closed;
            replaced = false;
        } finally {
            lock.unlock();
        }
    }

    @Override
    public void write(int b) throws IOException {
        if (isPassing()) {
            container().write(b);
        } else {
            write(new byte[] {(byte) b}, 0, 1);
        }
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        SignedStream events = exchange.events();
        if (events != null) {
            events.write(bytes, offset, length);
        } else if (isPassing() || !keep(bytes, offset, length)) {
            container().write(bytes, offset, length);
        }
    }

    @Override
    public void flush() throws IOException {
        SignedStream events = exchange.events();
        if (events != null) {
            events.flush();
        } else if (isPassing() || !noteFlush()) {
            container().flush();
        }
    }

    @Override
    public void close() throws IOException {
        if (isPassing()) {
            container().close();
        } else if (exchange.events() != null) {
            flush(); // The end marker waits for the handler to return, since a failing one closes its stream too.
        } else if (!exchange.fence().excludesCaller()) {
            end();
        }
    }

    @Override
    public boolean isReady() {
        return !isPassing() || containerUnchecked().isReady();
    }

    @Override
    public void setWriteListener(WriteListener listener) {
        if (isPassing()) {
            containerUnchecked().setWriteListener(listener);
            return;
        }
        // A held body is always ready, so the listener is called once.
        exchange.request().callListener(() -> {
            try {
                listener.onWritePossible();
            } catch (IOException | RuntimeException e) {
                listener.onError(e);
            }
        });
    }

    /** Returns false if the stream has turned to passing. */
    private boolean keep(byte[] bytes, int offset, int length) throws IOException {
        lock.lock();
        try {
            long maxSize = exchange.signing().limits().maxBodySize();
            if (isOpen() && (long) body.length() + length > maxSize) {
                giveUp(HeldBody.tooLarge(maxSize));
            }
            if (isOpen()) {
                append(bytes, offset, length);
            }
            return !isPassing();
        } finally {
            lock.unlock();
            exchange.abortIfFailed();
        }
    }

    private void append(byte[] bytes, int offset, int length) throws IOException {
        try {
            body.append(bytes, offset, length);
        } catch (Spool.NoRoomException e) {
            giveUp(String.valueOf(e.getMessage()));
            return;
        }
        replaced = true;
        cutShort &= flushed; // An answer to a time-out replaces only what a client would not yet have had.
        if (response.statedLength() > 0 && body.length() >= response.statedLength()) {
            end();
        }
    }

    private void end() {
        closed = true;
        flushed = true;
    }

    private boolean noteFlush() throws IOException {
        lock.lock();
        try {
            if (isOpen()) {
                releaseEvents();
            }
            if (isOpen() && isStreaming()) {
                giveUp(HeldBody.STREAM);
            }
            flushed |= !exchange.fence().excludesCaller();
            return !isPassing();
        } finally {
            lock.unlock();
            exchange.abortIfFailed();
        }
    }

    private boolean isStreaming() {
        long now = System.nanoTime();
        if (flushed) {
            return now - firstFlushNanos > LONGEST_FLUSHING.toNanos();
        }
        firstFlushNanos = now;
        // An error under a stream's type is an ordinary answer.
        return response.getStatus() < 300 && STREAM_TYPES.contains(FieldValues.mediaType(response.getContentType()));
    }

    private boolean holdsEvents() {
        ClientRequest client = exchange.client();
        return FieldValues.mediaType(response.getContentType()).equals(StreamField.MEDIA_TYPE)
                && response.getStatus() == HttpServletResponse.SC_OK
                && client != null
                && !client.method().equals("HEAD")
                && !response.containsHeader("Content-Encoding");
    }

    /** Whether bytes are wanted. Where they never will be again it throws, which is what stops an endless writer. */
    private boolean isOpen() throws IOException {
        if (exchange.fence().excludesCaller() && !isPassing()) {
            cutShort |= !replaced && !closed;
            if (exchange.fence().hasEnded()) {
                throw new IOException("The request has ended");
            }
            return false; // Spring takes any failed write to mean that the time-out cannot be answered either.
        }
        if (state == State.TAKEN && !closed) {
            throw new IOException("The signed response has been sent");
        }
        if (hasFailed()) {
            throw new IOException("The response cannot be signed: " + body.failure());
        }
        return isHolding() && !closed;
    }

    private void giveUp(String cause) throws IOException {
        if (!exchange.signing().sendUnsigned()) {
            body.fail(cause);
            throw new IOException("The response cannot be signed: " + cause);
        }
        sendUnsigned(cause);
    }

    private @Nullable HeldBody release(State next) {
        lock.lock();
        try {
            if (!isHolding()) {
                return null;
            }
            state = next;
            return body;
        } finally {
            lock.unlock();
        }
    }

    private ServletOutputStream container() throws IOException {
        return response.getResponse().getOutputStream();
    }

    private ServletOutputStream containerUnchecked() {
        try {
            return container();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
