package dev.sporf.internal.epoch;

import dev.sporf.internal.Threads;
import dev.sporf.internal.machine.measurement.ImaMismatchException;
import java.io.IOException;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The thread that quotes: at once while a seal is in demand, and otherwise just often enough. */
public final class EpochLoop implements AutoCloseable {
    private static final Logger log = LoggerFactory.getLogger(EpochLoop.class);

    /** How soon to try again after a failure, or after an epoch whose time was already old. */
    private static final Duration RETRY = Duration.ofMillis(500);

    private final EpochMaker epochs;
    private final EpochMaker.Backing backing;
    private final Thread thread = Threads.create("sporf-epoch", this::run);

    private volatile boolean hurried;
    private volatile boolean closed;
    private volatile @Nullable String trouble;
    private volatile @Nullable Long quotingSince;

    private EpochLoop(EpochMaker epochs, EpochMaker.Backing backing) {
        this.epochs = epochs;
        this.backing = backing;
    }

    /**
     * Makes the first epoch on the caller's thread, so that a root that cannot quote stops start-up. An IMA list that
     * cannot reach its PCR does not: no restart of the process mends that, so it starts, signs nothing and reports
     * the cause.
     */
    public static EpochLoop start(EpochMaker epochs, EpochMaker.Backing backing) throws IOException {
        EpochLoop loop = new EpochLoop(epochs, backing);
        epochs.signer().resume();
        try {
            epochs.quote(backing);
        } catch (ImaMismatchException e) {
            loop.report(e);
        } catch (IOException | RuntimeException e) {
            epochs.endRun();
            throw e;
        }
        loop.thread.start();
        return loop;
    }

    /** Why the last quote failed; empty when it succeeded. */
    public Optional<String> trouble() {
        return Optional.ofNullable(trouble);
    }

    /** How long the epoch that is under way has taken; zero between epochs. */
    public Duration busyFor() {
        Long since = quotingSince;
        return since == null ? Duration.ZERO : Duration.ofNanos(System.nanoTime() - since);
    }

    /** From now on, seals what is in demand without keeping the least interval: the process is about to stop. */
    public void hurry() {
        hurried = true;
        LockSupport.unpark(thread);
    }

    /** Stops quoting, and ends the run. */
    @Override
    public void close() {
        closed = true;
        // No interrupt: it would close a TPM's channel in mid-command. Every command has a time-out.
        LockSupport.unpark(thread);
        try {
            thread.join();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        epochs.endRun();
    }

    private void run() {
        long lastStart = System.nanoTime();
        while (awaitTurn(lastStart)) {
            lastStart = System.nanoTime();
            quotingSince = lastStart;
            quote();
            quotingSince = null;
        }
    }

    private void quote() {
        try {
            epochs.quote(backing);
            if (trouble != null) {
                log.info("Sporf is quoting again");
                trouble = null;
            }
        } catch (IOException | RuntimeException | OutOfMemoryError e) {
            report(e);
        }
    }

    private void report(Throwable failure) {
        String cause = Objects.requireNonNullElse(failure.getMessage(), failure.toString());
        if (trouble == null) {
            log.error("Sporf cannot quote, and keeps trying: {}", cause, failure);
        }
        trouble = cause;
    }

    /** Returns false once closed. */
    private boolean awaitTurn(long lastStart) {
        Duration gap = trouble == null ? epochs.timing().minInterval() : RETRY;
        parkUntil(lastStart + gap.toNanos(), () -> hurried && trouble == null && !epochs.isSealed());
        if (trouble == null) {
            parkUntil(refreshDue(lastStart), this::isWanted);
            epochs.signer().wakeOnDemand(null);
        }
        return !closed;
    }

    /** Asks to be woken before each look, since a wake-up is used up even if it finds no work. */
    private boolean isWanted() {
        epochs.signer().wakeOnDemand(thread);
        return epochs.awaitsQuote();
    }

    private long refreshDue(long lastStart) {
        Timing timing = epochs.timing();
        // Two epochs in a key's lifetime get each key quoted before its turn.
        long period = Math.min(timing.refresh().toNanos(), timing.keyLifetime().toNanos() / 2);
        long timeAge = epochs.signer().epochAge().map(Duration::toNanos).orElse(period);
        long sinceLastStart = System.nanoTime() - lastStart;
        return lastStart + Math.max(sinceLastStart + period - timeAge, Math.min(period, RETRY.toNanos()));
    }

    private void parkUntil(long deadline, BooleanSupplier sooner) {
        long left = deadline - System.nanoTime();
        while (left > 0 && !closed && !sooner.getAsBoolean()) {
            LockSupport.parkNanos(this, left);
            left = deadline - System.nanoTime();
        }
    }
}
