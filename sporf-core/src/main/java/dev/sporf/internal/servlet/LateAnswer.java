package dev.sporf.internal.servlet;

import jakarta.servlet.AsyncContext;
import jakarta.servlet.AsyncEvent;
import jakarta.servlet.AsyncListener;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Waits for a proof without holding a thread, and gives up its place to wait however the request ends. */
final class LateAnswer implements AsyncListener {
    private static final Logger log = LoggerFactory.getLogger(LateAnswer.class);

    // Shorter than the time-outs of common proxies. The client then gets 503, and asks again.
    private static final Duration MAX_WAIT = Duration.ofSeconds(20);

    /** Writes the proof, or a refusal if the wait ended without one. */
    interface Writer {
        void write() throws IOException;
    }

    private final CompletableFuture<?> ready;
    private final Writer writer;
    private final AtomicBoolean finished = new AtomicBoolean();

    private LateAnswer(CompletableFuture<?> ready, Writer writer) {
        this.ready = ready;
        this.writer = writer;
    }

    static void when(CompletableFuture<?> ready, HttpServletRequest request, Writer writer) throws IOException {
        if (ready.isDone() || !request.isAsyncSupported()) {
            // Behind a filter that is not async, the client polls: a thread is never held.
            ready.cancel(false);
            writer.write();
            return;
        }
        LateAnswer answer = new LateAnswer(ready, writer);
        AsyncContext async = request.startAsync();
        async.setTimeout(MAX_WAIT.toMillis());
        async.addListener(answer);
        // The thread that completes the future has others to serve, and must not write to a slow client.
        var unused = ready.whenComplete((result, failure) -> {
            if (!ready.isCancelled()) {
                async.start(() -> answer.finish(async));
            }
        });
    }

    @Override
    public void onTimeout(AsyncEvent event) {
        finish(event.getAsyncContext());
    }

    @Override
    public void onError(AsyncEvent event) {
        if (finished.compareAndSet(false, true)) {
            event.getAsyncContext().complete();
        }
    }

    @Override
    public void onComplete(AsyncEvent event) {
        finished.set(true);
        ready.cancel(false);
    }

    @Override
    public void onStartAsync(AsyncEvent event) {}

    private void finish(AsyncContext async) {
        if (!finished.compareAndSet(false, true)) {
            return;
        }
        try {
            try {
                writer.write();
            } finally {
                async.complete();
            }
        } catch (IOException | IllegalStateException e) {
            log.debug("A client left before its proof came", e);
        }
    }
}
