package dev.sporf.internal.key;

import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;

/** Lends something to any number of threads without a lock, and lets its owner wait until they have all left. */
final class Lender {
    private static final long SHUT = Long.MIN_VALUE;
    private static final long POLL_NANOS = 50_000;

    /** The number of threads inside, with {@link #SHUT} in the sign bit. */
    private final AtomicLong state = new AtomicLong();

    /** Returns false if it is shut. Otherwise the caller must {@link #leave}. */
    boolean enter() {
        // Looking first keeps a stream of latecomers from holding the count above zero.
        if (state.get() < 0) {
            return false;
        }
        if (state.getAndIncrement() < 0) {
            leave();
            return false;
        }
        return true;
    }

    void leave() {
        state.getAndDecrement();
    }

    /** Takes a step inside, unless it is shut. */
    void run(Runnable step) {
        if (enter()) {
            try {
                step.run();
            } finally {
                leave();
            }
        }
    }

    /** Puts a question inside, unless it is shut. */
    <T> T ask(Supplier<T> question, T ifShut) {
        if (!enter()) {
            return ifShut;
        }
        try {
            return question.get();
        } finally {
            leave();
        }
    }

    /** Lets nobody else in, and returns once nobody is inside. */
    void shut() {
        state.getAndUpdate(inside -> inside | SHUT);
        while (state.get() != SHUT) {
            LockSupport.parkNanos(POLL_NANOS);
        }
    }
}
