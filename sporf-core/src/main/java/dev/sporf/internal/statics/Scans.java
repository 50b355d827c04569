package dev.sporf.internal.statics;

import dev.sporf.internal.Threads;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The thread that looks for changed files, so that the epoch loop never touches one. */
public final class Scans {
    private static final Logger log = LoggerFactory.getLogger(Scans.class);

    private final Catalogue catalogue;
    private final Duration interval;
    private final StaticContent content;

    private @Nullable ScheduledExecutorService thread;
    private boolean failing;

    public Scans(Catalogue catalogue, Duration interval, StaticContent content) {
        this.catalogue = catalogue;
        this.interval = interval;
        this.content = content;
    }

    /** Makes the first scan on the caller's thread, so that the first epoch holds the files. */
    public synchronized void start() throws IOException {
        scan();
        thread = Executors.newSingleThreadScheduledExecutor(Threads.named("sporf-static"));
        long nanos = interval.toNanos();
        var unused = thread.scheduleWithFixedDelay(this::scanAgain, nanos, nanos, TimeUnit.NANOSECONDS);
    }

    /** Waits for a scan that is under way. */
    public synchronized void stop() {
        if (thread != null) {
            thread.shutdown();
            thread = null;
        }
    }

    private void scan() throws IOException {
        long began = System.nanoTime(); // A file may change as soon as the scan has passed it.
        content.found(catalogue.scan(), began);
    }

    private synchronized void scanAgain() {
        try {
            scan();
            failing = false;
        } catch (IOException | RuntimeException | OutOfMemoryError e) {
            if (!failing) {
                log.error("Sporf cannot scan the static files, and keeps trying. Their proofs will go stale", e);
            }
            failing = true;
        }
    }
}
