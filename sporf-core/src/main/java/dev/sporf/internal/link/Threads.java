package dev.sporf.internal.link;

import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** The threads of either end. None keeps a JVM alive, and those of a pool end when they are idle. */
public final class Threads {
    private static final long IDLE_SECONDS = 10;

    private Threads() {}

    public static Thread start(String name, Runnable task) {
        Thread thread = create(name, task);
        thread.start();
        return thread;
    }

    /** Gives each task a thread at once, and rejects it when there are this many. */
    public static ExecutorService upTo(int most, String name) {
        return new ThreadPoolExecutor(
                0, most, IDLE_SECONDS, TimeUnit.SECONDS, new SynchronousQueue<>(), task -> create(name, task));
    }

    /** Runs tasks in turn. The caller bounds how many wait. */
    public static ExecutorService one(String name) {
        return new ThreadPoolExecutor(
                0, 1, IDLE_SECONDS, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), task -> create(name, task));
    }

    private static Thread create(String name, Runnable task) {
        Thread thread = new Thread(task, name);
        thread.setDaemon(true);
        return thread;
    }
}
