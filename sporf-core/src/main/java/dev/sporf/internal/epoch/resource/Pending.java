package dev.sporf.internal.epoch.resource;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/**
 * An answer that may have to wait, for an epoch, the shared store or the daemon. Close it however the request ends.
 *
 * @param ready completes when the answer is final, on a thread that has others to serve
 * @param patience how long a thread may be held for it, where a request cannot wait without one
 * @param answer gives the answer as it is now, which until then tells the client to ask again
 * @param release frees what a final answer holds
 */
public record Pending(CompletableFuture<?> ready, Duration patience, Supplier<Answer> answer, Runnable release)
        implements AutoCloseable {
    /** Shorter than the time-outs of common proxies. The client then gets 503, and asks again. */
    public static final Duration MAX_WAIT = Duration.ofSeconds(20);

    private static final CompletableFuture<?> DONE = CompletableFuture.completedFuture(true);

    public Pending(CompletableFuture<?> ready, Duration patience, Supplier<Answer> answer) {
        this(ready, patience, answer, () -> {});
    }

    public static Pending of(Answer answer) {
        return new Pending(DONE, Duration.ZERO, () -> answer);
    }

    public Pending map(UnaryOperator<Answer> change) {
        return new Pending(ready, patience, () -> change.apply(answer.get()), release);
    }

    /** Counts it until it is ready or given up, and says how many that makes. One that is ready makes none. */
    public int countIn(AtomicInteger counter) {
        if (ready.isDone()) {
            return 0;
        }
        int count = counter.incrementAndGet();
        var unused = ready.whenComplete((result, failure) -> counter.decrementAndGet());
        return count;
    }

    /** Completes when the answer is final or the time is up, and never fails. */
    public CompletableFuture<?> readyWithin(Duration limit) {
        return ready.handle((result, failure) -> true).completeOnTimeout(false, limit.toNanos(), TimeUnit.NANOSECONDS);
    }

    /** Holds this thread for the answer, within its patience. */
    public Answer await() {
        if (!ready.isDone() && !patience.isZero()) {
            readyWithin(patience).join();
        }
        return answer.get();
    }

    /** Gives up the place to wait. */
    @Override
    public void close() {
        ready.cancel(false);
        release.run();
    }
}
