package dev.sporf.internal.daemon.client;

import dev.sporf.internal.daemon.link.Frame;
import dev.sporf.internal.daemon.link.Hello;
import dev.sporf.internal.daemon.link.Inbox;
import dev.sporf.internal.daemon.link.Op;
import dev.sporf.internal.daemon.link.Outbox;
import dev.sporf.internal.daemon.link.PeerUsers;
import dev.sporf.internal.daemon.link.RefusedException;
import dev.sporf.internal.protocol.wire.MalformedException;
import java.io.Closeable;
import java.io.IOException;
import java.net.BindException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.CancelledKeyException;
import java.nio.channels.ClosedSelectorException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.nio.file.attribute.UserPrincipal;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One connection to the daemon. It never blocks in the socket, so every wait is bounded, and a request's thread that is
 * interrupted does not close it for all the others.
 */
final class Link {
    private static final Logger log = LoggerFactory.getLogger(Link.class);

    private final SocketChannel socket;
    private final Selector readable;
    private final Selector writable;
    private final Duration timeout;
    private final Inbox inbox = new Inbox(Frame.MAX_PROOF);
    private final Outbox outbox = new Outbox(this::write);
    private final Queue<Frame> unsent = new ConcurrentLinkedQueue<>();
    private final ReentrantLock writing = new ReentrantLock();

    private Link(SocketChannel socket, Selector readable, Selector writable, Duration timeout) {
        this.socket = socket;
        this.readable = readable;
        this.writable = writable;
        this.timeout = timeout;
    }

    /** Connects, and checks who listens before it sends a byte. */
    static Link open(DaemonAddress daemon) throws IOException {
        UserPrincipal expected = PeerUsers.named(daemon.user(), "sporf.daemon.user");
        SocketChannel socket = null;
        Selector readable = null;
        Selector writable = null;
        try {
            socket = SocketChannel.open(StandardProtocolFamily.UNIX);
            connect(socket, daemon.socket());
            UserPrincipal actual = PeerUsers.of(socket);
            if (!actual.equals(expected)) {
                throw new RefusedException(
                        "the user " + actual.getName() + " listens there, but sporf.daemon.user is " + daemon.user());
            }
            readable = Selector.open();
            writable = Selector.open();
            socket.register(readable, SelectionKey.OP_READ);
            socket.register(writable, SelectionKey.OP_WRITE);
            return new Link(socket, readable, writable, daemon.timeout());
        } catch (IOException | RuntimeException e) {
            closeAll(socket, readable, writable);
            throw e;
        }
    }

    /** Says hello, before any other thread has the link. */
    Frame greet(Hello hello) throws IOException {
        long deadline = System.nanoTime() + timeout.toNanos();
        try {
            send(new Frame(Op.HELLO, 0, hello.toBytes()));
        } catch (IOException e) {
            log.debug("The daemon hung up first. Its reason may still be there to read", e);
        }
        Queue<Frame> answers = new ArrayDeque<>();
        while (answers.isEmpty()) {
            long left = deadline - System.nanoTime();
            if (left <= 0) {
                throw silence(timeout);
            }
            receive(left, answers::add);
        }
        return answers.remove().granted();
    }

    /** Whichever thread is writing takes the others' frames along, in the same write. */
    void send(Frame frame) throws IOException {
        unsent.add(frame);
        while (!unsent.isEmpty() && writing.tryLock()) {
            try {
                for (Frame next = unsent.poll(); next != null; next = unsent.poll()) {
                    outbox.add(next);
                }
                outbox.flush();
            } finally {
                writing.unlock();
            }
        }
    }

    /** Waits up to this long for bytes, and hands on the frames that they complete. For one thread at a time. */
    void receive(long nanos, Consumer<Frame> frames) throws IOException {
        if (!inbox.fill(socket)) {
            await(readable, nanos);
            inbox.fill(socket);
        }
        try {
            for (Frame frame = inbox.next(); frame != null; frame = inbox.next()) {
                frames.accept(frame);
            }
        } catch (MalformedException e) {
            throw new IOException("it sent " + e.getMessage(), e);
        }
    }

    void close() {
        closeAll(socket, readable, writable);
    }

    static IOException silence(Duration waited) {
        return new IOException("it gave no answer for " + waited.toMillis() + " ms (sporf.daemon.timeout)");
    }

    private static void connect(SocketChannel socket, Path path) throws IOException {
        try {
            socket.configureBlocking(false);
            if (!socket.connect(UnixDomainSocketAddress.of(path)) && !socket.finishConnect()) {
                throw new IOException("it accepts no connection");
            }
        } catch (BindException e) {
            throw new RefusedException("this user may not open the socket: " + e.getMessage());
        }
    }

    private void write(ByteBuffer bytes) throws IOException {
        if (socket.write(bytes) > 0) {
            return;
        }
        long deadline = System.nanoTime() + timeout.toNanos();
        do {
            long left = deadline - System.nanoTime();
            if (left <= 0) {
                throw silence(timeout);
            }
            await(writable, left);
        } while (socket.write(bytes) == 0);
    }

    private static void await(Selector selector, long nanos) throws IOException {
        // An interrupted thread would not wait at all, but spin.
        boolean interrupted = Thread.interrupted();
        try {
            selector.select(key -> {}, TimeUnit.NANOSECONDS.toMillis(nanos) + 1);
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
