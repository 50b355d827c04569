package dev.sporf.benchmarks.gatling;

import java.time.Duration;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAccumulator;
import org.HdrHistogram.ConcurrentHistogram;
import org.HdrHistogram.Histogram;

/** One mode at one number of clients, and what was measured there. */
final class Stage {
    static final String HEADING = "mode       clients  responses/s    p50 ms    p99 ms  verified";

    private final String name;
    private final Mode mode;
    private final int clients;
    private final Duration duration;

    private final Histogram latencies = new ConcurrentHistogram(3);
    private final LongAccumulator start = new LongAccumulator(Math::min, Long.MAX_VALUE);
    private final LongAccumulator end = new LongAccumulator(Math::max, Long.MIN_VALUE);
    private final AtomicInteger verified = new AtomicInteger();

    Stage(String name, Mode mode, int clients, Duration duration) {
        this.name = name;
        this.mode = mode;
        this.clients = clients;
        this.duration = duration;
    }

    String name() {
        return name;
    }

    Mode mode() {
        return mode;
    }

    int clients() {
        return clients;
    }

    Duration duration() {
        return duration;
    }

    void clientStarted() {
        start.accumulate(System.nanoTime());
    }

    void clientEnded() {
        end.accumulate(System.nanoTime());
    }

    /** All clients stop asking at one moment, however late they started. */
    boolean hasTimeLeft() {
        return System.nanoTime() - start.get() < duration.toNanos();
    }

    void answered(long nanos) {
        latencies.recordValue(nanos);
    }

    void countVerified() {
        verified.incrementAndGet();
    }

    /** A stage that checked nothing must not pass for one that found nothing wrong. */
    void requireEvidence() {
        if (latencies.getTotalCount() == 0) {
            throw new RunFailure(name + ": no response came");
        }
        if (mode.isSigned() && verified.get() == 0) {
            throw new RunFailure(name + ": no response was sampled");
        }
    }

    String row() {
        return String.format(
                Locale.ROOT,
                "%-10s %7d %12.0f %9.2f %9.2f %9s",
                mode,
                clients,
                latencies.getTotalCount() * 1e9 / (end.get() - start.get()),
                latencies.getValueAtPercentile(50) / 1e6,
                latencies.getValueAtPercentile(99) / 1e6,
                mode.isSigned() ? verified : "-");
    }
}
