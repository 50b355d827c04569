package dev.sporf;

import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** The bounded waits of a stop. */
final class Waiting {
    private static final Duration POLL = Duration.ofMillis(5);

    private Waiting() {}

    /** Says whether the condition came true in time. */
    static boolean until(BooleanSupplier condition, Duration timeout) {
        long deadline = System.nanoTime() + timeout.toNanos();
        while (!condition.getAsBoolean()) {
            if (System.nanoTime() - deadline >= 0 || Thread.currentThread().isInterrupted()) {
                return false;
            }
            LockSupport.parkNanos(POLL.toNanos());
        }
        return true;
    }

    static void pause(Duration duration) {
        until(() -> false, duration);
    }
}
