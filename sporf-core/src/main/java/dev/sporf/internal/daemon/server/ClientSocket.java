package dev.sporf.internal.daemon.server;

import dev.sporf.internal.Threads;
import dev.sporf.internal.daemon.link.Frame;
import dev.sporf.internal.daemon.link.Hello;
import dev.sporf.internal.daemon.link.Inbox;
import dev.sporf.internal.daemon.link.Op;
import dev.sporf.internal.daemon.link.Outbox;
import dev.sporf.internal.daemon.link.TimedSocket;
import dev.sporf.internal.protocol.wire.MalformedException;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One client's socket. It has threads of its own, so whatever the client does or fails to do holds up no other. */
final class ClientSocket {
    private static final Logger log = LoggerFactory.getLogger(ClientSocket.class);

    /** As many as a servlet container has threads. */
    private static final int MAX_WAITERS = 256;

    /** So that those who wait hold little memory together. A container's usual headers fit. */
    private static final int MAX_WAITING_PAYLOAD = 16 << 10;

    /** Makes a frame only when there is a thread to send it. */
    interface Work {
        Frame answer() throws IOException;
    }

    private final TimedSocket socket;
    private final String user;
    private final Inbox inbox = new Inbox(Frame.MAX_HELLO);
    private final Outbox outbox;
    private final ExecutorService waiters = Threads.upTo(MAX_WAITERS, "sporf-daemon-waiter");

    private volatile @Nullable CallHandler desk;

    ClientSocket(TimedSocket socket, String user) {
        this.socket = socket;
        this.user = user;
        this.outbox = new Outbox(socket::write);
    }

    /** Runs until the connection ends. */
    void serve(Function<Hello, CallHandler> desks) {
        try (CallHandler opened = greet(desks)) {
            while (socket.isOpen()) {
                answerWhatHasCome(opened);
                socket.awaitBytes();
                socket.fill(inbox);
            }
        } catch (MalformedException e) {
            log.warn("The daemon drops a connection of {}: {}", user, e.getMessage());
        } catch (IOException e) {
            report(e);
        } finally {
            close();
        }
    }

    /** Answers from a thread that may wait, or at once with {@code busy} if too many do or the request is large. */
    @Nullable
    Frame later(Frame request, Supplier<Frame> work, Supplier<Frame> busy) {
        if (request.payload().length > MAX_WAITING_PAYLOAD) {
            return busy.get();
        }
        try {
            waiters.execute(() -> send(work::get));
            return null;
        } catch (RejectedExecutionException e) {
            return busy.get();
        }
    }

    /** Blocks while the client does not read. A failure ends the connection. */
    void send(Work work) {
        try {
            Frame frame = work.answer();
            synchronized (outbox) {
                outbox.add(frame);
                outbox.flush();
            }
        } catch (IOException e) {
            report(e);
            close();
        } catch (RuntimeException e) {
            log.error("The daemon drops a connection of {}, which it failed to answer", user, e);
            close();
        }
    }

    boolean isDrained() {
        CallHandler opened = desk;
        return opened == null || isClosed() || opened.isDrained();
    }

    boolean isClosed() {
        return !socket.isOpen();
    }

    void close() {
        waiters.shutdown();
        socket.close();
    }

    private CallHandler greet(Function<Hello, CallHandler> desks) throws IOException {
        Frame hello = socket.readFirst(inbox);
        if (hello.op() != Op.HELLO) {
            throw new MalformedException("it began with " + hello.op());
        }
        try {
            CallHandler opened = desks.apply(hello.read(Hello::read));
            inbox.allow(opened.maxPayload());
            desk = opened;
            send(() -> hello.reply(opened.welcome()));
            return opened;
        } catch (MalformedException e) {
            send(() -> hello.refusal(String.valueOf(e.getMessage())));
            throw e;
        }
    }

    /** The answers to all that one read has brought go out in one write. */
    private void answerWhatHasCome(CallHandler opened) throws IOException {
        for (Frame frame = inbox.next(); frame != null; frame = inbox.next()) {
            Frame answer = opened.take(frame);
            if (answer != null) {
                synchronized (outbox) {
                    outbox.add(answer);
                }
            }
        }
        synchronized (outbox) {
            outbox.flush();
        }
    }

    private void report(IOException end) {
        if (end instanceof SocketTimeoutException) {
            log.warn("The daemon drops a connection of {}, which {}", user, end.getMessage());
        } else {
            log.debug("A connection of {} has ended", user, end);
        }
    }
}
