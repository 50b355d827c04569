package dev.sporf.internal.servlet;

import org.jspecify.annotations.Nullable;

/**
 * Keeps a handler that has outlived its time-out away from the answer that replaces its own. Once the fence is up, the
 * response belongs to whichever thread the container is using.
 */
final class Fence {
    private volatile @Nullable Thread owner;
    private volatile boolean ended;

    /** Gives the response to the calling thread alone. */
    void raise() {
        owner = Thread.currentThread();
    }

    /** Follows the container to the thread of a later dispatch. */
    void follow() {
        if (owner != null) {
            raise();
        }
    }

    /** A new async cycle may answer from any thread. */
    void lower() {
        owner = null;
    }

    /** The request is over. */
    void end() {
        raise();
        ended = true;
    }

    boolean hasEnded() {
        return ended;
    }

    boolean excludesCaller() {
        Thread only = owner;
        return only != null && !only.equals(Thread.currentThread());
    }
}
