package dev.sporf.internal.servlet;

import dev.sporf.internal.store.NoProofException;
import dev.sporf.internal.store.ProofStore;
import dev.sporf.internal.wire.RunId;
import jakarta.servlet.AsyncContext;
import jakarta.servlet.AsyncEvent;
import jakarta.servlet.AsyncListener;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One request for a seal, which waits for its epoch without holding a thread. */
final class SealRequest {
    private static final Logger log = LoggerFactory.getLogger(SealRequest.class);

    // Shorter than the time-outs of common proxies. The client then gets 503, and asks again.
    private static final Duration MAX_WAIT = Duration.ofSeconds(20);

    private final ProofStore store;
    private final RunId run;
    private final List<Long> leaves;
    private final AtomicBoolean finished = new AtomicBoolean();

    SealRequest(ProofStore store, RunId run, List<Long> leaves) {
        this.store = store;
        this.run = run;
        this.leaves = leaves;
    }

    void answer(HttpServletRequest request, HttpServletResponse response) throws IOException, NoProofException {
        CompletableFuture<Boolean> held = store.awaitSeal(run, leaves);
        if (held.isDone() || !request.isAsyncSupported()) {
            // Behind a filter that is not async, the client polls: a thread is never held.
            held.cancel(false);
            write(response);
            return;
        }
        AsyncContext async = request.startAsync();
        async.setTimeout(MAX_WAIT.toMillis());
        async.addListener(new Ending(held, response));
        // The epoch loop completes the future, and must not be the one to write to a slow client.
        var unused = held.thenRun(() -> async.start(() -> finish(async, response)));
    }

    private void finish(AsyncContext async, HttpServletResponse response) {
        if (!finished.compareAndSet(false, true)) {
            return;
        }
        try {
            try {
                write(response);
            } finally {
                async.complete();
            }
        } catch (IOException | IllegalStateException e) {
            log.debug("A client left before its seal came", e);
        }
    }

    private void write(HttpServletResponse response) throws IOException {
        try {
            Answers.json(response, store.seal(run, leaves).toJson());
        } catch (NoProofException e) {
            ProofResources.refuse(response, e);
        }
    }

    /** Gives up the place to wait, however the request ends. */
    private final class Ending implements AsyncListener {
        private final CompletableFuture<Boolean> held;
        private final HttpServletResponse response;

        Ending(CompletableFuture<Boolean> held, HttpServletResponse response) {
            this.held = held;
            this.response = response;
        }

        @Override
        public void onTimeout(AsyncEvent event) {
            finish(event.getAsyncContext(), response);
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
            held.cancel(false);
        }

        @Override
        public void onStartAsync(AsyncEvent event) {}
    }
}
