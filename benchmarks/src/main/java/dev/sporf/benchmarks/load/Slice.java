package dev.sporf.benchmarks.load;

import java.time.Duration;

/** What one stretch of load came to. Seal requests add to its cost, but not to its responses. */
record Slice(long responses, Duration elapsed, Duration serverCpu, double p50Micros, double p99Micros) {
    /** The two as one stretch. Its latencies are the means of theirs, by responses. */
    Slice plus(Slice other) {
        long all = responses + other.responses;
        return new Slice(
                all,
                elapsed.plus(other.elapsed),
                serverCpu.plus(other.serverCpu),
                (p50Micros * responses + other.p50Micros * other.responses) / all,
                (p99Micros * responses + other.p99Micros * other.responses) / all);
    }

    double perSecond() {
        return responses * 1e9 / elapsed.toNanos();
    }

    double cpuMicros() {
        return serverCpu.toNanos() / 1e3 / responses;
    }
}
