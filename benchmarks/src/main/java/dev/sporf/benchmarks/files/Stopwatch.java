package dev.sporf.benchmarks.files;

import java.util.ArrayList;
import java.util.List;

/** Collects the times of one task. */
public final class Stopwatch {
    /** What is timed. */
    public interface Task {
        void run() throws Exception;
    }

    private final List<Double> millis = new ArrayList<>();

    public void time(Task task) throws Exception {
        long start = System.nanoTime();
        task.run();
        millis.add((System.nanoTime() - start) / 1e6);
    }

    public double medianMillis() {
        return millis.stream().sorted().toList().get(millis.size() / 2);
    }

    public String range() {
        List<Double> sorted = millis.stream().sorted().toList();
        return "%.0f to %.0f".formatted(sorted.get(0), sorted.get(sorted.size() - 1));
    }
}
