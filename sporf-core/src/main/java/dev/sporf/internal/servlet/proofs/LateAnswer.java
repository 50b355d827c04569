package dev.sporf.internal.servlet.proofs;

import dev.sporf.internal.epoch.resource.Answer;
import dev.sporf.internal.epoch.resource.Pending;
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
    private final String cacheScope;
    private final boolean ownsConnection;
    private final AtomicBoolean finished = new AtomicBoolean();

    private LateAnswer(Pending pending, HttpServletRequest request, HttpServletResponse response, boolean forAnyone) {
        this.pending = pending;
        this.response = response;
        this.cacheScope = forAnyone ? "" : "private, ";
        this.ownsConnection = request.getProtocol().startsWith("HTTP/1.");
    }

    /** Only where the answer is known to be for anyone may a shared cache keep it. */
    static void send(Pending pending, HttpServletRequest request, HttpServletResponse response, boolean forAnyone)
            throws IOException {
        LateAnswer answer = new LateAnswer(pending, request, response, forAnyone);
        CompletableFuture<?> ready = pending.ready();
        if (ready.isDone() || !request.isAsyncSupported()) {
            // Behind a filter that is not async, the client polls: no thread is held for an epoch.
            try (pending) {
                answer.write(pending.await());
            }
            return;
        }
        AsyncContext async = request.startAsync();
        // Only a last resort: a container that times out while the answer is being written sends a 500.
        async.setTimeout(2 * Pending.MAX_WAIT.toMillis());
        async.addListener(answer);
        // The thread that completes the future has others to serve, and must not write to a slow client.
        var unused = pending.readyWithin(Pending.MAX_WAIT).thenRun(() -> {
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

    /** An idle connection keeps its buffers, so a crowd that is turned away must not stay connected. */
    private void write(Answer answer) throws IOException {
        if (ownsConnection && (answer.status() == 429 || answer.status() == 503)) {
            response.setHeader("Connection", "close");
        }
        if (answer.status() != 200) {
            response.setStatus(answer.status());
        }
        answer.fields(cacheScope).forEach(this::addField);
        if (answer.body() instanceof Answer.Whole whole) {
            response.setContentLength(whole.bytes().length);
        }
        answer.body().writeTo(response.getOutputStream());
    }

    private void addField(String name, String value) {
        switch (name) {
            case "Content-Type" -> response.setContentType(value);
            case "Vary" -> response.addHeader(name, value);
            case "Access-Control-Expose-Headers" -> {
                if (response.containsHeader("Access-Control-Allow-Origin")) {
                    response.addHeader(name, value);
                }
            }
            default -> response.setHeader(name, value);
        }
    }

    private void finish(AsyncContext async) {
        if (!finished.compareAndSet(false, true)) {
            return;
        }
        try {
            try {
                write(pending.answer().get());
            } finally {
                async.complete();
            }
        } catch (IOException | IllegalStateException e) {
            log.debug("A client left before its proof came", e);
        }
    }
}
