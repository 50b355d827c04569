package dev.sporf.internal.servlet;

import java.util.ArrayList;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Whether a dispatch is under way, and what waits for its end. A container calls no listener and completes no request
 * before then, and filters that set fields on their way out rely on that.
 */
final class AfterDispatch {
    private static final Logger log = LoggerFactory.getLogger(AfterDispatch.class);

    private final List<Runnable> waiting = new ArrayList<>();
    private volatile boolean dispatching;

    boolean isDispatching() {
        return dispatching;
    }

    void enter() {
        dispatching = true;
    }

    /** Runs a task now, or on the dispatching thread once that is done. */
    void run(Runnable task) {
        synchronized (this) {
            if (dispatching) {
                waiting.add(task);
                return;
            }
        }
        task.run();
    }

    void leave() {
        synchronized (this) {
            dispatching = false;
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
}
