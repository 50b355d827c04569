package dev.sporf.internal.servlet;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Whose turn it is to act on an exchange, whatever its {@link ExchangeState}.
 *
 * <p>A container calls no listener and completes no request while a dispatch is under way, and filters that set fields
 * on their way out rely on that. So such tasks wait here for its end.
 *
 * <p>After a time-out the response belongs to whichever thread the container is using. That keeps a handler that has
 * outlived it away from the answer that replaces its own.
 */
final class Turn {
    private static final Logger log = LoggerFactory.getLogger(Turn.class);

    private enum Stage {
        BETWEEN_DISPATCHES,
        DISPATCHING,
        /** The dispatch under way has left the answer to a later one, or to another thread. */
        SUSPENDING
    }

    private final List<Runnable> waiting = new ArrayList<>();
    private volatile Stage stage = Stage.BETWEEN_DISPATCHES;
    private volatile @Nullable Thread owner;
    private volatile boolean ended;
    private boolean onErrorPage;

    void enterDispatch(boolean isErrorPage) {
        onErrorPage = isErrorPage;
        stage = Stage.DISPATCHING;
        if (owner != null) {
            seize();
        }
    }

    /** A new async cycle may answer from any thread. */
    synchronized void suspend() {
        if (isDispatching()) {
            stage = Stage.SUSPENDING;
        }
        owner = null;
    }

    /** Runs a task now, or on the dispatching thread once that is done. */
    void afterDispatch(Runnable task) {
        synchronized (this) {
            if (isDispatching()) {
                waiting.add(task);
                return;
            }
        }
        task.run();
    }

    void leaveDispatch() {
        synchronized (this) {
            stage = Stage.BETWEEN_DISPATCHES;
        }
        // Nothing is added until the container dispatches again, which waits for this thread.
        for (Runnable task : waiting) {
            try {
                task.run();
            } catch (IllegalStateException e) {
                log.debug("The container had already ended a request", e);
            }
        }
        waiting.clear();
    }

    /** Gives the response to the calling thread alone, and then to that of each later dispatch. */
    void seize() {
        owner = Thread.currentThread();
    }

    /** The request is over. */
    void end() {
        seize();
        ended = true;
    }

    boolean isDispatching() {
        return stage != Stage.BETWEEN_DISPATCHES;
    }

    boolean isSuspending() {
        return stage == Stage.SUSPENDING;
    }

    /** Whether a failure now is final, since a container shows no error page for an error page. */
    boolean isOnErrorPage() {
        return onErrorPage;
    }

    boolean hasEnded() {
        return ended;
    }

    boolean excludesCaller() {
        Thread only = owner;
        return only != null && !only.equals(Thread.currentThread());
    }
}
