package dev.sporf.internal.servlet.stream;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.sporf.internal.protocol.stream.Framer;
import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.Text;
import dev.sporf.internal.signing.StreamHead;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The events that one handler writes, each signed as soon as it is whole. Writes block, as the container's do. */
public final class SignedStream extends OutputStream implements OpenStreams.Stream {
    private static final Logger log = LoggerFactory.getLogger(SignedStream.class);
    private static final Bytes HEARTBEAT = Bytes.of(":\n".getBytes(US_ASCII));

    private enum State {
        OPEN,
        /** The handler has failed. What is written now is an error's body, and is dropped. */
        FAILED,
        /** Sporf has given the stream up, and has to end the request. */
        CUT,
        OVER
    }

    private interface Output {
        void run() throws IOException;
    }

    private final OpenStreams streams;
    private final Runnable endRequest;
    private final String path;
    private final SessionWatch session;
    private final StreamHead head;
    private final OutputStream container;
    private final Framer framer;
    private final ReentrantLock writing = new ReentrantLock();
    private final AtomicReference<State> state = new AtomicReference<>(State.OPEN);
    private volatile @Nullable Future<?> heartbeats;
    private long next;

    /** {@code endRequest} is called, on a thread of its own, once the stream has been cut. */
    public SignedStream(
            String path,
            StreamHead head,
            SessionWatch session,
            OutputStream container,
            long maxEventSize,
            OpenStreams streams,
            Runnable endRequest) {
        this.path = path;
        this.head = head;
        this.session = session;
        this.container = container;
        this.framer = new Framer(maxEventSize);
        this.streams = streams;
        this.endRequest = endRequest;
    }

    public void start() {
        streams.add(this);
        heartbeats = StreamThreads.every(streams.heartbeat(), this::beat);
    }

    @Override
    public void write(int b) throws IOException {
        write(new byte[] {(byte) b}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        if (hasLineEnd(bytes, offset, length)) {
            cutIfSessionEnded(); // Nothing else can make a block whole.
        }
        output(() -> {
            for (Bytes content : frame(bytes, offset, length)) {
                send(head.event(next++, content));
            }
        });
    }

    @Override
    public void flush() throws IOException {
        output(container::flush);
    }

    /** Vouches that the handler has said all that it had to say, unless it has failed. */
    public void end() throws IOException {
        cutIfSessionEnded();
        if (state.get() != State.OPEN) {
            return;
        }
        output(() -> {
            if (framer.isMidBlock()) {
                warnOfCut("its handler did not end the last event with a blank line");
            } else {
                send(head.end(next));
            }
            state.set(State.OVER);
        });
    }

    public void fail() {
        state.compareAndSet(State.OPEN, State.FAILED);
    }

    /** As {@link #fail}, and keeps the container from appending an error page. */
    public void failAndClose() {
        fail();
        StreamThreads.awaitWriter(writing);
        try {
            container.close();
        } catch (IOException e) {
            log.debug("A client left before its stream was cut", e);
        }
    }

    @Override
    public void cut() {
        if (state.compareAndSet(State.OPEN, State.CUT)) {
            forget(); // After a failed write, Jetty does not say that the request is over.
            StreamThreads.run(endRequest);
        }
    }

    public boolean isCut() {
        return state.get() == State.CUT;
    }

    /** The request is over. */
    public void release() {
        state.set(State.OVER);
        forget();
        StreamThreads.awaitWriter(writing);
    }

    private void forget() {
        streams.remove(this);
        Future<?> scheduled = heartbeats;
        if (scheduled != null) {
            scheduled.cancel(false);
        }
    }

    // A handler that is writing needs no heartbeat, and one that is blocked could not send it.
    private void beat() {
        cutIfSessionEnded();
        if (!writing.tryLock()) {
            return;
        }
        try {
            output(() -> {
                send(head.event(next++, HEARTBEAT));
                container.flush();
            });
        } catch (IOException e) {
            log.debug("A stream's heartbeat was not sent", e);
        } finally {
            writing.unlock();
        }
    }

    private void cutIfSessionEnded() {
        if (state.get() == State.OPEN && !session.lasts()) {
            log.debug("Cutting the stream of {}: its session has ended", Text.printable(path));
            cut();
        }
    }

    private static boolean hasLineEnd(byte[] bytes, int offset, int length) {
        return IntStream.range(offset, offset + length).anyMatch(i -> bytes[i] == '\n' || bytes[i] == '\r');
    }

    private void output(Output output) throws IOException {
        writing.lock();
        try {
            State now = state.get();
            if (now == State.OPEN) {
                output.run();
            } else if (now != State.FAILED) {
                throw new IOException("The signed stream has been closed");
            }
        } catch (IOException e) {
            cut();
            throw e;
        } finally {
            writing.unlock();
        }
    }

    private List<Bytes> frame(byte[] bytes, int offset, int length) throws IOException {
        try {
            return framer.feed(bytes, offset, length);
        } catch (IOException tooLarge) {
            warnOfCut(String.valueOf(tooLarge.getMessage()));
            throw tooLarge;
        }
    }

    private void send(byte @Nullable [] block) throws IOException {
        if (block == null) {
            String cause = "its run has ended, or has no fresh quote or no key";
            warnOfCut(cause);
            throw new IOException("The stream cannot be signed: " + cause);
        }
        container.write(block);
    }

    private void warnOfCut(String cause) {
        log.warn("Cutting the stream of {}: {}", Text.printable(path), cause);
    }
}
