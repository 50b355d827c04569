package dev.sporf.benchmarks.gatling;

import java.time.Duration;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Supplier;

/** What one stage of the puzzle benchmark counted, after its lead. */
final class Tally {
    private final Duration lead;
    private final Duration length;
    private final LongAdder answers = new LongAdder();
    private final LongAdder unexpected = new LongAdder();
    private final LongAdder attempts = new LongAdder();
    private final LongAdder served = new LongAdder();
    private final LongAdder servedInTime = new LongAdder();
    private volatile long from;
    private volatile Duration serverCpu = Duration.ZERO;

    Tally(Duration lead, Duration length) {
        this.lead = lead;
        this.length = length;
    }

    void start() {
        from = System.nanoTime() + lead.toNanos();
    }

    Duration lead() {
        return lead;
    }

    Duration length() {
        return length;
    }

    boolean hasTimeLeft() {
        return System.nanoTime() - from < length.toNanos();
    }

    boolean isCounting() {
        return System.nanoTime() - from >= 0 && hasTimeLeft();
    }

    /** Call it as the counting starts and as it ends. */
    void readCpu(Supplier<Duration> total) {
        serverCpu = total.get().minus(serverCpu);
    }

    /** One of the many clients that ask without a pause has its answer. */
    void answered(boolean asExpected) {
        if (isCounting()) {
            (asExpected ? answers : unexpected).increment();
        }
    }

    /** An honest client beside a flood is done with a request, puzzles and all. */
    void visited(boolean beganInTime, boolean wasServed) {
        if (beganInTime) {
            attempts.increment();
            served.add(wasServed ? 1 : 0);
        }
        if (wasServed && isCounting()) {
            servedInTime.increment();
        }
    }

    long unexpected() {
        return unexpected.sum();
    }

    double perSecond() {
        return answers.sum() * 1e3 / length.toMillis();
    }

    double cpuMicros() {
        return serverCpu.toNanos() / 1e3 / answers.sum();
    }

    double honestPerSecond() {
        return servedInTime.sum() * 1e3 / length.toMillis();
    }

    String honestShare() {
        return served.sum() + " of " + attempts.sum();
    }
}
