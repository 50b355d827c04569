package dev.sporf.internal.daemon.client;

import dev.sporf.internal.Threads;
import dev.sporf.internal.daemon.link.Frame;
import dev.sporf.internal.daemon.link.Op;
import dev.sporf.internal.daemon.link.StoreCalls;
import dev.sporf.store.SharedStore;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Calls that hold no thread while they wait. One thread reads their answers, and so sees at once if the daemon dies. */
final class ProofCalls {
    private static final Duration IDLE = Duration.ofMinutes(1);

    /** The daemon's readers of the shared store and its writer, and as many whose calls it has given up. */
    private static final int MAX_STORE_CALLS = 18;

    private final Link link;
    private final @Nullable SharedStore store;
    private final Consumer<IOException> onFailure;
    private final AtomicInteger ids = new AtomicInteger();
    private final Map<Integer, CompletableFuture<Frame>> calls = new ConcurrentHashMap<>();
    private final ExecutorService storeThreads = Threads.upTo(MAX_STORE_CALLS, "sporf-store-relay");

    private volatile boolean closed;

    ProofCalls(Link link, @Nullable SharedStore store, Consumer<IOException> onFailure) {
        this.link = link;
        this.store = store;
        this.onFailure = onFailure;
    }

    void start() {
        Threads.start("sporf-daemon-reader", this::read);
    }

    /** Completes with a reply, or with a refusal, as it does when the connection ends. Cancel it to forget the call. */
    CompletableFuture<Frame> request(Op op, byte[] payload) {
        int id = ids.incrementAndGet();
        CompletableFuture<Frame> answer = new CompletableFuture<>();
        calls.put(id, answer);
        var unused = answer.whenComplete((frame, failure) -> calls.remove(id));
        send(new Frame(op, id, payload));
        if (closed) {
            abandon(answer);
        }
        return answer;
    }

    /** Holds this thread for the answer. */
    Frame call(Op op, byte[] payload, Duration timeout) throws IOException {
        try {
            return request(op, payload)
                    .orTimeout(timeout.toNanos(), TimeUnit.NANOSECONDS)
                    .join()
                    .granted();
        } catch (CompletionException e) {
            throw Link.silence(timeout);
        }
    }

    void close() {
        closed = true;
        link.close();
        storeThreads.shutdown();
        calls.values().forEach(ProofCalls::abandon);
    }

    private static void abandon(CompletableFuture<Frame> call) {
        call.complete(new Frame(Op.ASK, 0, Frame.EMPTY).refusal("the connection has been closed"));
    }

    private void send(Frame frame) {
        try {
            link.send(frame);
        } catch (IOException e) {
            onFailure.accept(e);
        }
    }

    private void read() {
        try {
            while (!closed) {
                link.receive(IDLE.toNanos(), this::take);
            }
        } catch (IOException e) {
            onFailure.accept(e);
        } catch (RuntimeException | OutOfMemoryError e) {
            onFailure.accept(new IOException("its answers could not be read: " + e, e));
        }
    }

    private void take(Frame frame) {
        if (frame.isAnswer()) {
            CompletableFuture<Frame> call = calls.get(frame.id());
            if (call != null) {
                call.complete(frame);
            }
            return;
        }
        try {
            storeThreads.execute(() -> send(perform(frame)));
        } catch (RejectedExecutionException e) {
            send(frame.refusal("too many calls wait for it"));
        }
    }

    private Frame perform(Frame call) {
        if (store == null) {
            return call.refusal("the application has no shared store");
        }
        try {
            Frame reply = StoreCalls.perform(call, store);
            return reply.payload().length > Frame.MAX_PROOF ? call.refusal("its values are too large") : reply;
        } catch (IOException | RuntimeException e) {
            return call.refusal(Objects.requireNonNullElse(e.getMessage(), e.toString()));
        }
    }
}
