package dev.sporf.benchmarks.load;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleBiFunction;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/** Each mode's slices, round by round. Figures are medians, and a comparison is made within each round first. */
final class Results {
    private final Map<Traffic, List<Slice>> slices = new HashMap<>();

    void add(Traffic mode, Slice slice) {
        slices.computeIfAbsent(mode, unused -> new ArrayList<>()).add(slice);
    }

    double median(Traffic mode, ToDoubleFunction<Slice> figure) {
        return quantile(mode, figure, 0.5);
    }

    double quantile(Traffic mode, ToDoubleFunction<Slice> figure, double quantile) {
        return quantile(of(mode).stream().mapToDouble(figure).toArray(), quantile);
    }

    /** The server's CPU for a request, unsigned divided by this mode's, at a quantile of the rounds. */
    double cpuRatio(Mode mode, double quantile) {
        return cpuRatio(Mode.UNSIGNED, mode, quantile);
    }

    double cpuRatio(Traffic baseline, Traffic mode, double quantile) {
        return quantile(byRound(baseline, mode, (plain, other) -> plain.cpuMicros() / other.cpuMicros()), quantile);
    }

    double addedP50Micros(Mode mode) {
        return quantile(
                byRound(Mode.UNSIGNED, mode, (unsigned, other) -> other.p50Micros() - unsigned.p50Micros()), 0.5);
    }

    long responses(Mode mode) {
        return of(mode).stream().mapToLong(Slice::responses).sum();
    }

    private double[] byRound(Traffic baseline, Traffic mode, ToDoubleBiFunction<Slice, Slice> comparison) {
        List<Slice> unsigned = of(baseline);
        return IntStream.range(0, unsigned.size())
                .mapToDouble(round -> comparison.applyAsDouble(unsigned.get(round), of(mode).get(round)))
                .toArray();
    }

    private List<Slice> of(Traffic mode) {
        return requireNonNull(slices.get(mode));
    }

    static double quantile(double[] values, double quantile) {
        Arrays.sort(values);
        return values[(int) Math.round((values.length - 1) * quantile)];
    }
}
