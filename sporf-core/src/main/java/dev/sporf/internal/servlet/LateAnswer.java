package dev.sporf.internal.servlet;

import dev.sporf.internal.resource.Pending;
import jakarta.servlet.AsyncContext;
import jakarta.servlet.AsyncEvent;
import jakarta.servlet.AsyncListener;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Waits for a proof without holding a thread, and gives up its place to wait however the request ends. */
final class LateAnswer implements AsyncListener {
    private static final Logger log = LoggerFactory.getLogger(LateAnswer.class);

    private final Pending pending;
    private final HttpServletResponse response;
    private final boolean forAnyone;
    private final AtomicBoolean finished = new AtomicBoolean();

    private LateAnswer(Pending pending, HttpServletResponse response, boolean forAnyone) {
        this.pending = pending;
        this.response = response;
        this.forAnyone = forAnyone;
    }

    static void send(Pending pending, HttpServletRequest request, HttpServletResponse response, boolean forAnyone)
            throws IOException {
        CompletableFuture<?> ready = pending.ready();
        if (ready.isDone() || !request.isAsyncSupported()) {
            // Behind a filter that is not async, the client polls: no thread is held for an epoch.
            try (pending) {
                Answers.send(response, pending.await(), forAnyone);
            }
            return;
        }
        LateAnswer answer = new LateAnswer(pending, response, forAnyone);
        AsyncContext async = request.startAsync();
        async.setTimeout(Pending.MAX_WAIT.toMillis());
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
        pending.close();
    }

    @Override
    public void onStartAsync(AsyncEvent event) {}

    private void finish(AsyncContext async) {
        if (!finished.compareAndSet(false, true)) {
            return;
        }
        try {
            try {
                Answers.send(response, pending.answer().get(), forAnyone);
            } finally {
                async.complete();
            }
        } catch (IOException | IllegalStateException e) {
            log.debug("A client left before its proof came", e);
        }
    }
}
