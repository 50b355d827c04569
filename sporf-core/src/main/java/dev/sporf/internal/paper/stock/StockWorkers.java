package dev.sporf.internal.paper.stock;

import dev.sporf.internal.Threads;
import dev.sporf.internal.paper.scheme.LongTermKey;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The threads that take the off-line step, for as long as the queue has room. */
final class StockWorkers {
    private static final Logger log = LoggerFactory.getLogger(StockWorkers.class);
    private static final Duration PAUSE_AFTER_FAILURE = Duration.ofSeconds(1);

    private final LongTermKey longTermKey;
    private final StockQueue queue;
    private final Runnable afterEach;
    private final List<CompletableFuture<Void>> running;

    StockWorkers(int count, LongTermKey longTermKey, StockQueue queue, Runnable afterEach) {
        this.longTermKey = longTermKey;
        this.queue = queue;
        this.afterEach = afterEach;
        this.running = IntStream.rangeClosed(1, count)
                .mapToObj(i -> CompletableFuture.runAsync(this::work, task -> Threads.start("sporf-keys-" + i, task)))
                .toList();
    }

    /** Once the queue is closed, returns when every worker has ended, even if interrupted. */
    void join() {
        running.forEach(worker -> worker.exceptionally(failure -> null).join());
    }

    private void work() {
        try {
            while (queue.awaitRoom()) {
                makeOne();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void makeOne() throws InterruptedException {
        try {
            queue.add(longTermKey.newOneTimeKey());
            afterEach.run();
        } catch (RuntimeException | Error e) {
            log.error("A key worker failed, and will try again", e);
            Thread.sleep(PAUSE_AFTER_FAILURE.toMillis());
        }
    }
}
