package dev.sporf.internal.servlet.stream;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.sporf.internal.Threads;
import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.Lock;

/**
 * Threads for heartbeats, for asking after sessions and for ending requests. Each kind of wait has a bounded pool of its
 * own, where a stream has at most one task. There are no threads while no stream is open.
 */
public final class StreamThreads {
    private static final ScheduledThreadPoolExecutor TIMER = newTimer();

    // A client that has stopped reading holds one of these until the container's time-out.
    private static final Executor WRITERS = newPool(64);

    // A topic's heartbeat waits for no client, and so must not queue behind one.
    private static final Executor PUBLISHERS = newPool(2);

    // One message can have every subscriber ask for its session at once.
    private static final Executor ASKERS = newPool(8);

    private static final Executor ENDERS = newPool(16);

    private StreamThreads() {}

    /** Runs a task that ends a request. */
    public static void run(Runnable task) {
        ENDERS.execute(task);
    }

    /** Runs a task that may wait for a session's store, but never for a client. */
    public static void ask(Runnable task) {
        ASKERS.execute(task);
    }

    /** Repeats a task that may wait for its client. */
    public static Future<?> every(Duration period, Runnable task) {
        return repeat(period, task, WRITERS);
    }

    /** Repeats a task that never waits for a client. */
    public static Future<?> publishEvery(Duration period, Runnable task) {
        return repeat(period, task, PUBLISHERS);
    }

    /**
     * Waits for a write under way, since a container reuses the response of a request that has ended. The wait is
     * bounded, because that write may itself be waiting for the container.
     */
    public static void awaitWriter(Lock writing) {
        try {
            if (writing.tryLock(1, SECONDS)) {
                writing.unlock();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** Skips a turn while the last has not ended. */
    private static Future<?> repeat(Duration period, Runnable task, Executor pool) {
        AtomicBoolean busy = new AtomicBoolean();
        Runnable turn = () -> {
            try {
                task.run();
            } finally {
                busy.set(false);
            }
        };
        Runnable tick = () -> {
            if (busy.compareAndSet(false, true)) {
                pool.execute(turn);
            }
        };
        return TIMER.scheduleWithFixedDelay(tick, period.toMillis(), period.toMillis(), MILLISECONDS);
    }

    private static Executor newPool(int threads) {
        ThreadPoolExecutor pool = new ThreadPoolExecutor(
                threads, threads, 1, SECONDS, new LinkedBlockingQueue<>(), Threads.named("sporf-streams"));
        pool.allowCoreThreadTimeOut(true);
        return pool;
    }

    private static ScheduledThreadPoolExecutor newTimer() {
        ScheduledThreadPoolExecutor timer = new ScheduledThreadPoolExecutor(1, Threads.named("sporf-streams"));
        timer.setRemoveOnCancelPolicy(true);
        timer.setKeepAliveTime(1, SECONDS);
        timer.allowCoreThreadTimeOut(true);
        return timer;
    }
}
