package dev.sporf.internal.daemon.client;

import dev.sporf.internal.daemon.link.Frame;
import dev.sporf.internal.daemon.link.Op;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Calls that a request's thread waits for. No thread stands between it and the socket: one of those that wait reads for
 * them all, and hands the job on when its own answer has come. So a lone call wakes only the daemon.
 */
final class SigningCalls {
    private static final class Call {
        final Thread thread = Thread.currentThread();
        volatile boolean sent;
        volatile @Nullable Frame answer;
    }

    private final Link link;
    private final Consumer<IOException> onFailure;
    private final AtomicInteger ids = new AtomicInteger();
    private final Map<Integer, Call> calls = new ConcurrentHashMap<>();
    private final ReentrantLock reading = new ReentrantLock();
    private final Consumer<Frame> delivery = this::deliver;

    private volatile boolean closed;

    SigningCalls(Link link, Consumer<IOException> onFailure) {
        this.link = link;
        this.onFailure = onFailure;
    }

    /** A call that fails or takes longer ends the connection, so that the daemon frees all that it held. */
    Frame call(Op op, byte[] payload, Duration timeout) throws IOException {
        int id = ids.incrementAndGet();
        Call call = new Call();
        calls.put(id, call);
        try {
            link.send(new Frame(op, id, payload));
            call.sent = true;
            return await(call, timeout).granted();
        } catch (IOException e) {
            onFailure.accept(e);
            throw e;
        } finally {
            calls.remove(id);
            handOver();
        }
    }

    /** Sends what has no answer. */
    void tell(Op op, int id) {
        try {
            link.send(new Frame(op, id, Frame.EMPTY));
        } catch (IOException e) {
            onFailure.accept(e);
        }
    }

    void close() {
        closed = true;
        link.close();
        calls.values().forEach(call -> LockSupport.unpark(call.thread));
    }

    private Frame await(Call call, Duration timeout) throws IOException {
        long deadline = System.nanoTime() + timeout.toNanos();
        boolean interrupted = false;
        try {
            for (Frame answer = call.answer; ; answer = call.answer) {
                if (answer != null) {
                    return answer;
                }
                long left = deadline - System.nanoTime();
                if (closed || left <= 0) {
                    throw closed ? new IOException("the connection has been closed") : Link.silence(timeout);
                }
                interrupted |= Thread.interrupted();
                readOrPark(call, left);
            }
        } finally {
            if (interrupted) {
                call.thread.interrupt();
            }
        }
    }

    private void readOrPark(Call call, long nanos) throws IOException {
        if (!reading.tryLock()) {
            LockSupport.parkNanos(this, nanos);
            return;
        }
        try {
            if (call.answer == null) {
                link.receive(nanos, delivery);
            }
        } finally {
            reading.unlock();
        }
    }

    private void deliver(Frame answer) {
        Call call = calls.get(answer.id());
        if (call != null) {
            call.answer = answer;
            if (!call.thread.equals(Thread.currentThread())) {
                LockSupport.unpark(call.thread);
            }
        }
    }

    /** Unless someone is reading, who will do this in turn, wakes a thread that still waits. */
    private void handOver() {
        if (calls.isEmpty() || reading.isLocked()) {
            return;
        }
        for (Call other : calls.values()) {
            if (other.sent && other.answer == null) {
                LockSupport.unpark(other.thread);
                return;
            }
        }
    }
}
