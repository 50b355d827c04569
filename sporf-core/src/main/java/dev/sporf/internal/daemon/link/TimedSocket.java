package dev.sporf.internal.daemon.link;

import java.io.Closeable;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.nio.channels.CancelledKeyException;
import java.nio.channels.ClosedSelectorException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Either end's socket, for one reader and one writer at a time. They wait in selectors and never in the socket. So a
 * wait can be bounded, and a thread that is interrupted does not close the socket for all the others. It is also
 * cheaper: Linux wakes a thread that is blocked in a read, for nothing, whenever the peer has read.
 */
public final class TimedSocket implements AutoCloseable {
    private static final Logger log = LoggerFactory.getLogger(TimedSocket.class);

    private static final long FOR_EVER = 0;

    private final SocketChannel socket;
    private final Selector readable;
    private final Selector writable;
    private final Duration patience;

    private TimedSocket(SocketChannel socket, Selector readable, Selector writable, Duration patience) {
        this.socket = socket;
        this.readable = readable;
        this.writable = writable;
        this.patience = patience;
    }

    /** Takes over a connected socket, whose peer has this long to make room for each write. */
    public static TimedSocket of(SocketChannel socket, Duration patience) throws IOException {
        Selector readable = null;
        Selector writable = null;
        try {
            readable = Selector.open();
            writable = Selector.open();
            socket.configureBlocking(false);
            socket.register(readable, SelectionKey.OP_READ);
            socket.register(writable, SelectionKey.OP_WRITE);
            return new TimedSocket(socket, readable, writable, patience);
        } catch (IOException | RuntimeException e) {
            closeAll(socket, readable, writable);
            throw e;
        }
    }

    /** Reads what is there already, and says whether anything was. */
    public boolean fill(Inbox inbox) throws IOException {
        return inbox.fill(socket);
    }

    /** Waits until there is something to read. */
    public void awaitBytes() throws IOException {
        await(readable, FOR_EVER);
    }

    public void awaitBytes(long nanos) throws IOException {
        await(readable, roundedUp(nanos));
    }

    /**
     * Reads a connection's first frame.
     *
     * @throws SocketTimeoutException if the peer takes too long over it
     */
    public Frame readFirst(Inbox inbox) throws IOException {
        long deadline = System.nanoTime() + patience.toNanos();
        Frame first = null;
        while (first == null) {
            await(readable, millisUntil(deadline, "says nothing"));
            fill(inbox);
            first = inbox.next();
        }
        return first;
    }

    /**
     * Writes all the bytes.
     *
     * @throws SocketTimeoutException if the peer takes too long over them
     */
    public void write(ByteBuffer bytes) throws IOException {
        socket.write(bytes);
        if (!bytes.hasRemaining()) {
            return;
        }
        long deadline = System.nanoTime() + patience.toNanos();
        while (bytes.hasRemaining()) {
            await(writable, millisUntil(deadline, "does not read"));
            socket.write(bytes);
        }
    }

    public boolean isOpen() {
        return socket.isOpen();
    }

    /** Ends every wait. */
    @Override
    public void close() {
        closeAll(socket, readable, writable);
    }

    private static long millisUntil(long deadline, String fault) throws SocketTimeoutException {
        long left = deadline - System.nanoTime();
        if (left <= 0) {
            throw new SocketTimeoutException(fault);
        }
        return roundedUp(left);
    }

    private static long roundedUp(long nanos) {
        return TimeUnit.NANOSECONDS.toMillis(nanos) + 1;
    }

    private static void await(Selector selector, long millis) throws IOException {
        // An interrupted thread would not wait at all, but spin.
        boolean interrupted = Thread.interrupted();
        try {
            selector.select(key -> {}, millis);
        } catch (ClosedSelectorException | CancelledKeyException e) {
            throw new IOException("the connection has been closed", e);
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private static void closeAll(@Nullable Closeable... parts) {
        for (Closeable part : parts) {
            try {
                if (part != null) {
                    part.close();
                }
            } catch (IOException e) {
                log.debug("Cannot close {}", part, e);
            }
        }
    }
}
