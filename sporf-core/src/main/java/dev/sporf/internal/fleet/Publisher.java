package dev.sporf.internal.fleet;

import dev.sporf.internal.Threads;
import dev.sporf.internal.epoch.store.ProofStore;
import dev.sporf.internal.epoch.store.RunProofs;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The thread that copies this node's runs to the shared store. It has no queue: each round writes what the store lacks,
 * from the tree itself. So a slow store skips epochs, and an outage costs no memory.
 */
public final class Publisher implements AutoCloseable {
    private static final Logger log = LoggerFactory.getLogger(Publisher.class);

    /** The longest pause between rounds. Readers learn from new heads that a leaf never was. */
    static final Duration BEAT = Duration.ofSeconds(1);

    private static final Duration PATIENCE = Duration.ofSeconds(3);

    private final ProofStore proofs;
    private final WatchedStore store;
    private final Lifetimes lifetimes;
    private final Map<RunProofs, RunWriter> writers = new HashMap<>();
    private final Demands.Listener demands = new Demands.Listener();
    private final Semaphore due = new Semaphore(0);
    private final Thread thread = Threads.create("sporf-store", this::run);
    private volatile boolean closed;
    private volatile CountDownLatch nextRound = new CountDownLatch(1);

    private Publisher(ProofStore proofs, WatchedStore store, Lifetimes lifetimes) {
        this.proofs = proofs;
        this.store = store;
        this.lifetimes = lifetimes;
    }

    /** Waits briefly for the first round, so that other nodes know the run before it signs. */
    static Publisher start(ProofStore proofs, WatchedStore store, Lifetimes lifetimes) {
        Publisher publisher = new Publisher(proofs, store, lifetimes);
        proofs.onEpoch(publisher::wake);
        CountDownLatch firstRound = publisher.nextRound;
        publisher.thread.start();
        publisher.await(firstRound);
        return publisher;
    }

    /** Writes a last round, unless the store keeps it waiting. */
    @Override
    public void close() {
        closed = true;
        wake();
        try {
            thread.join(PATIENCE.toMillis());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        if (thread.isAlive() || store.trouble().isPresent()) {
            log.warn("Sporf stops before {} has taken its last proofs, so other nodes cannot give them", store.name());
        }
        thread.interrupt();
    }

    /** Waits briefly for a round that begins after this call. */
    public void flush() {
        CountDownLatch round = nextRound;
        wake();
        await(round);
    }

    private void await(CountDownLatch round) {
        try {
            if (!round.await(PATIENCE.toMillis(), TimeUnit.MILLISECONDS)) {
                log.warn("Sporf goes on before {} has taken its proofs", store.name());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void wake() {
        if (due.availablePermits() == 0) {
            due.release();
        }
    }

    private void run() {
        try {
            while (!closed) {
                CountDownLatch thisRound = nextRound;
                nextRound = new CountDownLatch(1);
                round(BEAT);
                thisRound.countDown();
                listenUntilDue();
            }
            if (!thread.isInterrupted()) {
                round(Duration.ZERO); // The last chance to notice a loss.
            }
        } catch (InterruptedException e) {
            thread.interrupt();
        }
    }

    /** Waits for the next round, and meanwhile passes on other nodes' demand for an epoch. */
    private void listenUntilDue() throws InterruptedException {
        long deadline = System.nanoTime() + BEAT.toNanos();
        while (!due.tryAcquire(Demands.POLL.toNanos(), TimeUnit.NANOSECONDS) && System.nanoTime() - deadline < 0) {
            try {
                for (RunProofs run : proofs.runs()) {
                    demands.poll(store, run);
                }
            } catch (IOException | RuntimeException | OutOfMemoryError e) {
                store.failed(e);
                var unused = due.tryAcquire(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
                return;
            }
        }
    }

    // Runs lie on different shards, so one that cannot be written holds up no other.
    private void round(Duration checkEvery) {
        List<RunProofs> runs = proofs.runs();
        writers.keySet().retainAll(runs);
        boolean allWritten = true;
        for (RunProofs run : runs) {
            allWritten &= write(run, checkEvery);
        }
        if (allWritten) {
            store.succeeded();
        }
    }

    private boolean write(RunProofs run, Duration checkEvery) {
        try {
            Optional<RunProofs.Snapshot> snapshot = run.snapshot();
            if (snapshot.isPresent()) {
                writers.computeIfAbsent(run, it -> new RunWriter(store, lifetimes, it))
                        .write(snapshot.get(), checkEvery);
            }
            return true;
        } catch (IOException | RuntimeException | OutOfMemoryError e) {
            store.failed(e);
            return false;
        }
    }
}
