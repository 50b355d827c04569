package dev.sporf.internal.daemon.client;

import dev.sporf.internal.daemon.link.Frame;
import dev.sporf.internal.daemon.link.Hello;
import dev.sporf.internal.daemon.link.Inbox;
import dev.sporf.internal.daemon.link.Op;
import dev.sporf.internal.daemon.link.Outbox;
import dev.sporf.internal.daemon.link.PeerUsers;
import dev.sporf.internal.daemon.link.RefusedException;
import dev.sporf.internal.daemon.link.TimedSocket;
import dev.sporf.internal.protocol.wire.MalformedException;
import java.io.IOException;
import java.net.BindException;
import java.net.SocketTimeoutException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.nio.file.attribute.UserPrincipal;
import java.time.Duration;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One connection to the daemon, which many threads share. */
final class Link {
    private static final Logger log = LoggerFactory.getLogger(Link.class);

    private final TimedSocket socket;
    private final Duration timeout;
    private final Inbox inbox = new Inbox(Frame.MAX_PROOF);
    private final Outbox outbox;
    private final Queue<Frame> unsent = new ConcurrentLinkedQueue<>();
    private final ReentrantLock writing = new ReentrantLock();

    private Link(TimedSocket socket, Duration timeout) {
        this.socket = socket;
        this.timeout = timeout;
        this.outbox = new Outbox(socket::write);
    }

    /** Connects, and checks who listens before it sends a byte. */
    static Link open(DaemonAddress daemon) throws IOException {
        UserPrincipal expected = PeerUsers.named(daemon.user(), "sporf.daemon.user");
        SocketChannel socket = SocketChannel.open(StandardProtocolFamily.UNIX);
        try {
            connect(socket, daemon.socket());
            UserPrincipal actual = PeerUsers.of(socket);
            if (!actual.equals(expected)) {
                throw new RefusedException(
                        "the user " + actual.getName() + " listens there, but sporf.daemon.user is " + daemon.user());
            }
            return new Link(TimedSocket.of(socket, daemon.timeout()), daemon.timeout());
        } catch (IOException | RuntimeException e) {
            socket.close();
            throw e;
        }
    }

    /** Says hello, before any other thread has the link. */
    Frame greet(Hello hello) throws IOException {
        try {
            send(new Frame(Op.HELLO, 0, hello.toBytes()));
        } catch (IOException e) {
            log.debug("The daemon hung up first. Its reason may still be there to read", e);
        }
        try {
            return socket.readFirst(inbox).granted();
        } catch (SocketTimeoutException e) {
            throw silence(timeout);
        } catch (MalformedException e) {
            throw nonsense(e);
        }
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
            } catch (SocketTimeoutException e) {
                throw silence(timeout);
            } finally {
                writing.unlock();
            }
        }
    }

    /** Waits up to this long for bytes, and hands on the frames that they complete. For one thread at a time. */
    void receive(long nanos, Consumer<Frame> frames) throws IOException {
        if (!socket.fill(inbox)) {
            socket.awaitBytes(nanos);
            socket.fill(inbox);
        }
        try {
            for (Frame frame = inbox.next(); frame != null; frame = inbox.next()) {
                frames.accept(frame);
            }
        } catch (MalformedException e) {
            throw nonsense(e);
        }
    }

    void close() {
        socket.close();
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

    private static IOException nonsense(MalformedException cause) {
        return new IOException("it sent " + cause.getMessage(), cause);
    }
}
