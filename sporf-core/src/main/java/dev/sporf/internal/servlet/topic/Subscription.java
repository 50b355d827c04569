package dev.sporf.internal.servlet.topic;

import static java.util.Objects.requireNonNull;

import dev.sporf.internal.protocol.stream.StreamField;
import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.Encoder;
import dev.sporf.internal.protocol.wire.RunId;
import dev.sporf.internal.servlet.ServletExchange;
import dev.sporf.internal.servlet.container.Containers;
import dev.sporf.internal.servlet.stream.OpenStreams;
import dev.sporf.internal.servlet.stream.SessionWatch;
import dev.sporf.internal.servlet.stream.StreamThreads;
import dev.sporf.internal.settings.Settings;
import dev.sporf.internal.signing.StreamHead;
import jakarta.servlet.AsyncContext;
import jakarta.servlet.AsyncEvent;
import jakarta.servlet.AsyncListener;
import jakarta.servlet.ServletOutputStream;
import jakarta.servlet.WriteListener;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One subscriber's connection. It is written without blocking, so a slow client holds a queue and no thread. */
final class Subscription implements OpenStreams.Stream, WriteListener, AsyncListener {
    /** A place in a queue, which may have as many again to spare. */
    static final int BYTES_PER_PLACE = 8;

    private static final Logger log = LoggerFactory.getLogger(Subscription.class);
    private static final long MAX_QUEUED_BYTES = 4 << 20;
    private static final long NO_END = -1;
    private static final ByteBuffer NOTHING = ByteBuffer.allocate(0);

    /** Tomcat copies whatever it cannot send at once, for each subscriber. */
    private static final int MAX_WRITE = 8 << 10;

    /** The bytes that wait for a subscriber: those that it shares with the topic's others, and those that it does not. */
    record Lag(long shared, long own) {}

    /** Null on an unsigned route. */
    private final @Nullable ServletExchange exchange;

    private final SessionWatch session;
    private final AsyncContext async;
    private final ServletOutputStream container;
    private final Consumer<Subscription> onOver;
    private final AtomicBoolean over = new AtomicBoolean();
    private volatile @Nullable StreamHead head;

    private final ReentrantLock writing = new ReentrantLock();
    // Signed only as they are written, so that a long replay takes no memory and does not go stale.
    private final Queue<Backlog.Entry> missed = new ArrayDeque<>();
    private final Queue<byte[]> queued = new ArrayDeque<>();
    private long missedBytes;
    private long queuedBytes;
    private ByteBuffer current = NOTHING;
    private boolean ownsCurrent;
    private long endSeq = NO_END;
    private boolean endWritten;
    private boolean writable;
    private boolean unflushed = true;
    private boolean asking;
    private boolean givenUp;

    /** How many of the waiting blocks were there before the session was last found to last. */
    private int cleared;

    private Subscription(HttpServletRequest request, HttpServletResponse response, Consumer<Subscription> onOver)
            throws IOException {
        ServletExchange found = ServletExchange.of(request);
        this.exchange = found != null && found.isHolding() ? found : null;
        this.onOver = onOver;
        this.session = SessionWatch.of(request, found != null && found.hasShownSession());
        // Wrappers, Spring's among them, do not all support writing without blocking.
        HttpServletResponse own = Containers.own(response);
        // Security filters add their fields at a flush. A held one sends nothing, unless its type opens a stream.
        StreamHead.keepFlowing(response::setHeader);
        response.setContentType(exchange != null ? null : StreamField.MEDIA_TYPE);
        response.flushBuffer();
        own.setContentType(StreamField.MEDIA_TYPE);

        this.container = own.getOutputStream();
        this.async = request.startAsync();
    }

    /** Takes the request over from its handler. */
    static Subscription open(HttpServletRequest request, HttpServletResponse response, Consumer<Subscription> onOver)
            throws IOException {
        Subscription subscription = new Subscription(request, response, onOver);
        subscription.async.setTimeout(0);
        subscription.async.addListener(subscription);
        return subscription;
    }

    /** Signs the head. Returns false if it cannot, and the request is being answered with an error. */
    boolean begin(StreamField field, List<Backlog.Entry> replay) throws IOException {
        missed.addAll(replay);
        missedBytes = replay.stream().mapToLong(Backlog.Entry::weight).sum();
        if (exchange == null) {
            return true;
        }
        head = exchange.beginStream(field);
        if (exchange.hasFailed()) {
            return false;
        }
        exchange.streams().add(this);
        exchange.leaveGate();
        return true;
    }

    void start() {
        try {
            container.setWriteListener(this);
        } catch (UnsupportedOperationException mock) {
            onWritePossible();
        }
    }

    Duration heartbeat() {
        return exchange == null
                ? requireNonNull(Settings.HEARTBEAT.fallback())
                : exchange.streams().heartbeat();
    }

    /** Subscribers of one run can share their blocks. */
    Optional<RunId> run() {
        return Optional.ofNullable(head).map(StreamHead::run);
    }

    /** Null if it cannot be signed. */
    byte @Nullable [] blockOf(Backlog.Entry entry) {
        StreamHead signed = head;
        return signed == null ? unsigned(entry.content()) : signed.event(entry.seq(), entry.content());
    }

    /** Sends a block, now or when the client has caught up. Null stands for one that could not be signed. */
    void offer(byte @Nullable [] block) {
        update(() -> {
            if (block == null || queuedBytes + block.length > MAX_QUEUED_BYTES) {
                giveUp();
            } else {
                queued.add(block);
                queuedBytes += block.length;
            }
        });
    }

    /** Returns what still waits for it. */
    Lag cutIfBehind(long maxBytes) {
        writing.lock();
        try {
            long copy = ownsCurrent ? current.capacity() : 0;
            long shared = missedBytes + queuedBytes + current.capacity() - copy;
            long own = copy + (long) BYTES_PER_PLACE * waiting();
            if (shared + own <= maxBytes) {
                return new Lag(shared, own);
            }
            update(this::giveUp);
            return new Lag(0, 0);
        } finally {
            writing.unlock();
        }
    }

    void endAt(long seq) {
        update(() -> endSeq = seq);
    }

    @Override
    public void cut() {
        if (leave()) {
            // A container holds locks of its own while it ends a request, so this is never done under ours.
            StreamThreads.run(this::complete);
        }
    }

    @Override
    public void onWritePossible() {
        update(() -> {
            writable = true;
            cleared = 0; // The client may have kept us waiting for any time.
        });
    }

    @Override
    public void onError(Throwable failure) {
        log.debug("A subscriber's connection failed", failure);
        var unused = leave();
        complete();
    }

    @Override
    public void onError(AsyncEvent event) {
        onError(event.getThrowable());
    }

    @Override
    public void onComplete(AsyncEvent event) {
        var unused = leave();
        StreamThreads.awaitWriter(writing);
    }

    @Override
    public void onTimeout(AsyncEvent event) {}

    @Override
    public void onStartAsync(AsyncEvent event) {}

    private void update(Runnable change) {
        writing.lock();
        try {
            change.run();
            drain();
        } catch (IOException | RuntimeException e) {
            log.debug("A subscriber's connection failed", e);
            cut();
        } finally {
            if (givenUp || over.get()) {
                dropBlocks();
            }
            writing.unlock();
        }
    }

    /** Cuts it once it can be written to, or has timed out: Tomcat would hold a thread until then to end the request. */
    private void giveUp() {
        givenUp = true;
        onOver.accept(this);
    }

    private void dropBlocks() {
        missed.clear();
        queued.clear();
        current = NOTHING;
    }

    private void drain() throws IOException {
        while (writable && !over.get() && container.isReady()) {
            if (givenUp) {
                cut();
            } else if (current.hasRemaining()) {
                writeSome();
            } else if (waiting() > 0 && isCleared()) {
                ownsCurrent = !missed.isEmpty();
                current = ByteBuffer.wrap(requireSigned(nextBlock()));
            } else if (unflushed) {
                unflushed = false;
                container.flush();
            } else if (endWritten) {
                cut(); // All has been sent, the end marker too.
            } else {
                return;
            }
        }
    }

    private int waiting() {
        return missed.size() + queued.size() + (endSeq != NO_END && !endWritten ? 1 : 0);
    }

    /** Whether the session lets the next block out. A publisher is never the one to ask, since that may block. */
    private boolean isCleared() throws IOException {
        SessionWatch.Standing standing = session.glance();
        if (standing == SessionWatch.Standing.ENDED) {
            throw new IOException("The stream's session has ended");
        }
        if (standing == SessionWatch.Standing.UNSURE && cleared == 0 && !asking) {
            asking = true;
            int blocks = waiting();
            StreamThreads.ask(() -> askFor(blocks));
        }
        return !asking;
    }

    private void askFor(int blocks) {
        if (!over.get() && session.lasts()) {
            update(() -> {
                asking = false;
                cleared = blocks;
            });
        } else {
            cut();
        }
    }

    private byte @Nullable [] nextBlock() {
        cleared = Math.max(0, cleared - 1);
        if (!missed.isEmpty()) {
            missedBytes -= missed.element().weight();
            return blockOf(missed.remove());
        }
        if (!queued.isEmpty()) {
            queuedBytes -= queued.element().length;
            return queued.remove();
        }
        endWritten = true;
        StreamHead signed = head;
        return signed == null ? new byte[0] : signed.end(endSeq);
    }

    private static byte[] requireSigned(byte @Nullable [] block) throws IOException {
        if (block == null) {
            throw new IOException("The stream's run has ended, or has no fresh quote");
        }
        return block;
    }

    private void writeSome() throws IOException {
        ByteBuffer block = current;
        int from = block.position();
        int count = Math.min(block.remaining(), MAX_WRITE);
        current = block.position(from + count).hasRemaining() ? block : NOTHING;
        container.write(block.array(), block.arrayOffset() + from, count);
        unflushed = true;
    }

    /** Returns true once. */
    private boolean leave() {
        onOver.accept(this);
        if (exchange != null) {
            exchange.streams().remove(this);
        }
        return over.compareAndSet(false, true);
    }

    private void complete() {
        StreamThreads.awaitWriter(writing);
        try {
            async.complete();
        } catch (IllegalStateException e) {
            log.debug("The container had already ended a subscriber's request", e);
        }
    }

    private static byte[] unsigned(Bytes content) {
        return new Encoder().raw(content.toArray()).u8('\n').toArray();
    }
}
