package dev.sporf.internal.key;

import dev.sporf.internal.Threads;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The threads that fill the pools, and sleep while none is low. */
final class Workers {
    private static final Logger LOG = LoggerFactory.getLogger(Workers.class);
    private static final Duration PAUSE_AFTER_FAILURE = Duration.ofSeconds(1);

    private final Engine engine;
    private final BooleanSupplier hasWork;
    private final Consumer<Engine.Filler> step;

    private final ReentrantLock lock = new ReentrantLock();
    private final Condition wanted = lock.newCondition();
    private final List<Thread> threads = new ArrayList<>();
    private final AtomicBoolean asleep = new AtomicBoolean();
    private final CountDownLatch stopping = new CountDownLatch(1);
    private final Semaphore equipped = new Semaphore(0);
    private volatile @Nullable String trouble;

    Workers(Engine engine, BooleanSupplier hasWork, Consumer<Engine.Filler> step) {
        this.engine = engine;
        this.hasWork = hasWork;
        this.step = step;
    }

    /** Returns when each has asked for its memory, so that the engine knows whether all of that could be locked. */
    void start(int count) {
        for (int i = 1; i <= count; i++) {
            spawn("sporf-keys-" + i);
        }
        equipped.acquireUninterruptibly(count);
    }

    Optional<String> trouble() {
        return Optional.ofNullable(trouble);
    }

    /** Of all the signers, one takes the lock, once for each sleep. */
    void wake() {
        if (asleep.get() && asleep.compareAndSet(true, false)) {
            wakeAll();
        }
    }

    /** Returns when every worker has ended, even if interrupted: the engine is about to be freed. */
    void stop() {
        stopping.countDown();
        wakeAll();
        // No thread is added once wakeAll has held the lock.
        threads.forEach(Workers::joinUninterruptibly);
    }

    private void spawn(String name) {
        lock.lock();
        try {
            if (running()) {
                Thread thread = Threads.start(name, () -> work(name));
                threads.removeIf(earlier -> !earlier.isAlive());
                threads.add(thread);
            }
        } finally {
            lock.unlock();
        }
    }

    private void work(String name) {
        try (Engine.Filler filler = newFiller()) {
            while (running()) {
                if (hasWork.getAsBoolean()) {
                    step.accept(filler);
                    trouble = null;
                } else {
                    sleepUntilLow();
                }
            }
        } catch (RuntimeException | Error e) {
            LOG.error("The key worker {} died and will be replaced. Signing goes on, in line if need be.", name, e);
            trouble = e.toString();
            pause();
            spawn(name);
        }
    }

    private Engine.Filler newFiller() {
        try {
            return engine.newFiller();
        } finally {
            equipped.release();
        }
    }

    private void sleepUntilLow() {
        lock.lock();
        try {
            // The flag goes up before the look at the pool, so a signer sees the flag or this thread sees the level.
            asleep.set(true);
            while (running() && !hasWork.getAsBoolean()) {
                wanted.awaitUninterruptibly();
                asleep.set(true);
            }
        } finally {
            lock.unlock();
        }
    }

    private void wakeAll() {
        lock.lock();
        try {
            wanted.signalAll();
        } finally {
            lock.unlock();
        }
    }

    /** Keeps a lasting fault from flooding the log. */
    private void pause() {
        try {
            stopping.await(PAUSE_AFTER_FAILURE.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private boolean running() {
        return stopping.getCount() > 0;
    }

    private static void joinUninterruptibly(Thread thread) {
        boolean interrupted = false;
        while (thread.isAlive()) {
            try {
                thread.join();
            } catch (InterruptedException e) {
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
