package dev.sporf.spring;

import dev.sporf.internal.sources.RequestSources;
import dev.sporf.spring.internal.ServedRequest;
import java.util.concurrent.Executor;

/**
 * Ties work on another thread to the request being served, so that its calls are listed among that response's sources.
 * Spring's task executors that are beans, and a handler's {@code Callable}, need none of this.
 *
 * <pre>{@code
 * CompletableFuture.supplyAsync(this::askForStock, SourceTracking.forThisRequest(pool))
 * }</pre>
 */
public final class SourceTracking {
    private SourceTracking() {}

    /** {@return the task, as part of the request that this thread works for} It fits a {@code TaskDecorator}. */
    public static Runnable carry(Runnable task) {
        return RequestSources.bind(ServedRequest.sources(), task);
    }

    /** {@return an executor whose every task is part of the request that this thread works for} Keep it no longer. */
    public static Executor forThisRequest(Executor executor) {
        RequestSources sources = ServedRequest.sources();
        return task -> executor.execute(RequestSources.bind(sources, task));
    }
}
