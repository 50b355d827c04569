package dev.sporf.internal.servlet;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.locks.Lock;

/** Threads for heartbeats, for asking after sessions and for ending requests. There are none while no stream is open. */
final class StreamThreads {
    private static final ScheduledThreadPoolExecutor TIMER = newTimer();

    // A write to a client that has stopped reading blocks, so the timer makes none itself.
    private static final Executor WORKERS = new ThreadPoolExecutor(
            0, Integer.MAX_VALUE, 1, SECONDS, new SynchronousQueue<>(), StreamThreads::newThread);

    // One message can have every subscriber ask for its session at once.
    private static final Executor ASKERS = newAskers(8);

    private StreamThreads() {}

    static void run(Runnable task) {
        WORKERS.execute(task);
    }

    /** Runs a task that may wait for a session's store, but never for a client. */
    static void ask(Runnable task) {
        ASKERS.execute(task);
    }

    static Future<?> every(Duration period, Runnable task) {
        return TIMER.scheduleWithFixedDelay(() -> run(task), period.toMillis(), period.toMillis(), MILLISECONDS);
    }

    /**
     * Waits for a write under way, since a container reuses the response of a request that has ended. The wait is
     * bounded, because that write may itself be waiting for the container.
     */
    static void awaitWriter(Lock writing) {
        try {
            if (writing.tryLock(1, SECONDS)) {
                writing.unlock();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private static Executor newAskers(int threads) {
        ThreadPoolExecutor askers = new ThreadPoolExecutor(
                threads, threads, 1, SECONDS, new LinkedBlockingQueue<>(), StreamThreads::newThread);
        askers.allowCoreThreadTimeOut(true);
        return askers;
    }

    private static ScheduledThreadPoolExecutor newTimer() {
        ScheduledThreadPoolExecutor timer = new ScheduledThreadPoolExecutor(1, StreamThreads::newThread);
        timer.setRemoveOnCancelPolicy(true);
        timer.setKeepAliveTime(1, SECONDS);
        timer.allowCoreThreadTimeOut(true);
        return timer;
    }

    // It outlives the request that caused it, so it must not hold that request's thread locals or class loader.
    private static Thread newThread(Runnable task) {
        Thread thread = new Thread(null, task, "sporf-streams", 0, false);
        thread.setContextClassLoader(StreamThreads.class.getClassLoader());
        thread.setDaemon(true);
        return thread;
    }
}
