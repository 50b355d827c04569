package dev.sporf.benchmarks.load;

import java.time.Duration;

/** What one stretch of load came to. Seal requests add to its cost, but not to its responses. */
record Slice(long responses, Duration elapsed, Duration serverCpu, double p50Micros, double p99Micros) {
    double perSecond() {
        return responses * 1e9 / elapsed.toNanos();
    }

    double cpuMicros() {
        return serverCpu.toNanos() / 1e3 / responses;
    }
}
