package dev.sporf.internal.servlet;

import static java.util.Objects.requireNonNull;

import dev.sporf.internal.protocol.stream.StreamField;
import dev.sporf.internal.servlet.ExchangeState.Event;
import dev.sporf.internal.servlet.ExchangeState.Phase;
import dev.sporf.internal.servlet.body.HeldBody;
import dev.sporf.internal.servlet.body.Spool;
import dev.sporf.internal.servlet.stream.SignedStream;
import dev.sporf.internal.signing.FieldText;
import dev.sporf.internal.signing.RequestFacts;
import dev.sporf.internal.signing.StreamHead;
import dev.sporf.internal.signing.UnencodedDigest;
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

    private final ExchangeResponse response;
    private final ServletExchange exchange;
    private final ExchangeState state;
    private final ReentrantLock lock = new ReentrantLock();

    private volatile HeldBody body = new HeldBody();
    private long firstFlushNanos;

    ResponseStream(ExchangeResponse response, ServletExchange exchange, ExchangeState state) {
        this.response = response;
        this.exchange = exchange;
        this.state = state;
    }

    boolean hasFailed() {
        return state.phase().isHeld() && body.failure() != null;
    }

    /** Starts over with an empty body. */
    void hold() {
        lock.lock();
        try {
            body.close();
            body = new HeldBody();
            state.on(Event.HOLD);
        } finally {
            lock.unlock();
        }
    }

    /** Drops what was written, flushed or not. */
    void clear() {
        lock.lock();
        try {
            body.truncate(0);
            state.on(Event.RESET);
        } finally {
            lock.unlock();
        }
    }

    /** Stops holding, and frees the body, whether it has been sent or not. */
    void leave() {
        var unused = release(Event.LEAVE);
        body.close();
    }

    /** Hands over what is held, once. */
    @Nullable
    HeldBody take() {
        lock.lock();
        try {
            if (state.phase().isHeld() && state.isCutShort() && !hasFailed()) {
                body.fail("its handler timed out part of the way through the body");
            }
            return release(Event.TAKE);
        } finally {
            lock.unlock();
        }
    }

    /** If the policy allows, stops holding, and gives the container what has been written so far. */
    boolean passUnsigned(String cause) throws IOException {
        if (!exchange.signing().onFailure().excuses(requireNonNull(exchange.client()), cause)) {
            return false;
        }
        try (HeldBody written = release(Event.PASS)) {
            if (written != null) {
                exchange.leaveGate(); // A stop need not wait for what will not be signed, and may never end.
                written.writeTo(container());
            }
        }
        return true;
    }

    /** Signs the head of a stream, and stops holding. Returns null if the response has failed, or goes unsigned. */
    @Nullable
    StreamHead beginStream(StreamField field) throws IOException {
        HttpServletResponse container = (HttpServletResponse) response.getResponse();
        if (response.statedLength() >= 0) {
            container.setContentLengthLong(-1); // Signatures make the body longer.
        }
        exchange.noteSubject();
        StreamHead head = exchange.headSigner()
                .signStream(new ServletHead(container, exchange.signing().origins()), field);
        if (head != null) {
            var unused = release(Event.STREAM);
        } else if (!passUnsigned(NO_KEY)) {
            body.fail(NO_KEY);
        }
        return head;
    }

    /** If what is held is the start of an event stream, sends it as one. */
    void releaseEvents() throws IOException {
        lock.lock();
        try {
            if (state.phase().isHeld() && !hasFailed() && !state.isCutShort() && holdsEvents()) {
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
            state.timedOut();
        } finally {
            lock.unlock();
        }
    }

    @Override
    public void write(int b) throws IOException {
        if (state.phase().isPassing()) {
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
        } else if (state.phase().isPassing() || !keep(bytes, offset, length)) {
            container().write(bytes, offset, length);
        }
    }

    @Override
    public void flush() throws IOException {
        SignedStream events = exchange.events();
        if (events != null) {
            events.flush();
        } else if (state.phase().isPassing() || !noteFlush()) {
            container().flush();
        }
    }

    @Override
    public void close() throws IOException {
        if (state.phase().isPassing()) {
            container().close();
        } else if (exchange.events() != null) {
            flush(); // The end marker waits for the handler to return, since a failing one closes its stream too.
        } else if (!exchange.turn().excludesCaller()) {
            state.on(Event.END);
        }
    }

    @Override
    public boolean isReady() {
        return !state.phase().isPassing() || containerUnchecked().isReady();
    }

    @Override
    public void setWriteListener(WriteListener listener) {
        if (state.phase().isPassing()) {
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
                giveUp(UnencodedDigest.tooLarge(maxSize));
            }
            if (isOpen()) {
                append(bytes, offset, length);
            }
            return !state.phase().isPassing();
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
        state.wrote();
        if (response.statedLength() > 0 && body.length() >= response.statedLength()) {
            state.on(Event.END);
        }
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
            if (!exchange.turn().excludesCaller()) {
                state.on(Event.FLUSH);
            }
            return !state.phase().isPassing();
        } finally {
            lock.unlock();
            exchange.abortIfFailed();
        }
    }

    private boolean isStreaming() {
        long now = System.nanoTime();
        if (state.phase() != Phase.HOLDING) {
            return now - firstFlushNanos > LONGEST_FLUSHING.toNanos();
        }
        firstFlushNanos = now;
        // An error under a stream's type is an ordinary answer.
        return response.getStatus() < 300 && STREAM_TYPES.contains(FieldText.mediaType(response.getContentType()));
    }

    private boolean holdsEvents() {
        RequestFacts client = exchange.client();
        return FieldText.mediaType(response.getContentType()).equals(StreamField.MEDIA_TYPE)
                && response.getStatus() == HttpServletResponse.SC_OK
                && client != null
                && !client.method().equals("HEAD")
                && !response.containsHeader("Content-Encoding");
    }

    /** Whether bytes are wanted. Where they never will be again it throws, which is what stops an endless writer. */
    private boolean isOpen() throws IOException {
        if (exchange.turn().excludesCaller() && !state.phase().isPassing()) {
            state.wroteTooLate();
            if (exchange.turn().hasEnded()) {
                throw new IOException("The request has ended");
            }
            return false; // Spring takes any failed write to mean that the time-out cannot be answered either.
        }
        if (state.phase() == Phase.TAKEN) {
            throw new IOException("The signed response has been sent");
        }
        if (hasFailed()) {
            throw new IOException("The response cannot be signed: " + body.failure());
        }
        return state.phase().isOpen();
    }

    private void giveUp(String cause) throws IOException {
        if (!passUnsigned(cause)) {
            body.fail(cause);
            throw new IOException("The response cannot be signed: " + cause);
        }
    }

    private @Nullable HeldBody release(Event event) {
        lock.lock();
        try {
            return state.on(event).isHeld() ? body : null;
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
