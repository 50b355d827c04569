package dev.sporf.internal;

import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Makes Sporf's threads. None keeps a JVM alive, and those of a pool end when they are idle. */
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
        return new ThreadPoolExecutor(0, most, IDLE_SECONDS, TimeUnit.SECONDS, new SynchronousQueue<>(), named(name));
    }

    /** Runs this many tasks at once, and the others in turn. The caller bounds how many wait. */
    public static ExecutorService inTurn(int most, String name) {
        ThreadPoolExecutor pool = new ThreadPoolExecutor(
                most, most, IDLE_SECONDS, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), named(name));
        pool.allowCoreThreadTimeOut(true);
        return pool;
    }

    /** Runs tasks in turn. The caller bounds how many wait. */
    public static ExecutorService one(String name) {
        return new ThreadPoolExecutor(0, 1, IDLE_SECONDS, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), named(name));
    }

    public static ThreadFactory named(String name) {
        return task -> create(name, task);
    }

    /** It may outlive whoever caused it, so it holds neither that thread's locals nor its class loader. */
    public static Thread create(String name, Runnable task) {
        Thread thread = new Thread(null, task, name, 0, false);
        thread.setContextClassLoader(Threads.class.getClassLoader());
        thread.setDaemon(true);
        return thread;
    }
}
