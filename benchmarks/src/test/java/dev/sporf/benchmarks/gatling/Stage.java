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

    /**
     * How long a stage lasts.
     *
     * @param lead a time at the start that is not measured
     * @param responses how many each client gets; with a limit, the lead is unsigned, so that it spends no keys
     */
    record Length(Duration lead, Duration duration, int responses) {
        static Length of(Duration lead, Duration duration) {
            return new Length(lead, duration, Integer.MAX_VALUE);
        }

        boolean isCounted() {
            return responses < Integer.MAX_VALUE;
        }
    }

    private final String name;
    private final Mode mode;
    private final int clients;
    private final Length length;
    private final int batch;

    private final Histogram latencies = new ConcurrentHistogram(3);
    private final Histogram contentLatencies = new ConcurrentHistogram(3);
    private final Histogram proofLatencies = new ConcurrentHistogram(3);
    private final LongAccumulator start = new LongAccumulator(Math::min, Long.MAX_VALUE);
    private final LongAccumulator end = new LongAccumulator(Math::max, Long.MIN_VALUE);
    private final AtomicInteger verified = new AtomicInteger();

    /** A batch is the responses to one seal, or to one lease. */
    Stage(String name, Mode mode, int clients, Length length, int batch) {
        this.name = name;
        this.mode = mode;
        this.clients = clients;
        this.length = length;
        this.batch = batch;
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
        return length.lead().plus(length.duration());
    }

    Length length() {
        return length;
    }

    int batch() {
        return batch;
    }

    void clientStarted() {
        start.accumulate(System.nanoTime());
    }

    void clientEnded() {
        end.accumulate(System.nanoTime());
    }

    /** All clients stop asking at one moment, however late they started. */
    boolean hasTimeLeft() {
        return System.nanoTime() - start.get() < duration().toNanos();
    }

    boolean isLeading() {
        return System.nanoTime() - start.get() < length.lead().toNanos();
    }

    /** A response has come, and its key proof if the mode asks for one. */
    void answered(long contentNanos, long nanos) {
        if (isLeading()) {
            return;
        }
        latencies.recordValue(nanos);
        contentLatencies.recordValue(contentNanos);
        if (mode == Mode.KEY_PROOF) {
            proofLatencies.recordValue(nanos - contentNanos);
        }
    }

    void leased(long nanos) {
        proofLatencies.recordValue(nanos);
    }

    double perSecond() {
        return latencies.getTotalCount()
                * 1e9
                / (end.get() - start.get() - length.lead().toNanos());
    }

    Histogram latencies() {
        return latencies;
    }

    double contentMillis() {
        return contentLatencies.getMean() / 1e6;
    }

    double proofMillis() {
        return proofLatencies.getMean() / 1e6;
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
                perSecond(),
                latencies.getValueAtPercentile(50) / 1e6,
                latencies.getValueAtPercentile(99) / 1e6,
                mode.isSigned() ? verified : "-");
    }
}
