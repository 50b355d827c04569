package dev.sporf.internal.servlet;

import jakarta.servlet.AsyncContext;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Settles who ends an async cycle: its handler, or Sporf once the answer is past signing. */
final class AsyncCycle {
    private enum State {
        OPEN,
        ENDED,
        ABORTED
    }

    private final AtomicReference<State> state = new AtomicReference<>(State.OPEN);
    private final AtomicInteger listeners = new AtomicInteger();
    private final AsyncContext container;

    AsyncCycle(AsyncContext container) {
        this.container = container;
    }

    void addListener() {
        listeners.incrementAndGet();
    }

    /** One listener has heard of the time-out. Says whether it was the last, and none has answered. */
    boolean isUnansweredAfterListener() {
        return listeners.decrementAndGet() == 0 && state.get() == State.OPEN;
    }

    /** Whether the handler may still dispatch or complete. */
    boolean end() {
        return state.compareAndExchange(State.OPEN, State.ENDED) != State.ABORTED;
    }

    /** The context to complete, unless the cycle is already ending. */
    @Nullable
    AsyncContext abort() {
        return state.compareAndSet(State.OPEN, State.ABORTED) ? container : null;
    }
}
