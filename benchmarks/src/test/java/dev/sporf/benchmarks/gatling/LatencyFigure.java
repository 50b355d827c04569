package dev.sporf.benchmarks.gatling;

import static dev.sporf.benchmarks.gatling.PaperTables.format;

import dev.sporf.benchmarks.gatling.PaperPlan.Part;
import dev.sporf.benchmarks.gatling.PaperPlan.Round;
import java.util.Comparator;
import java.util.List;
import java.util.function.ToDoubleFunction;
import org.HdrHistogram.Histogram;

/** The paper's Figure 4: latency against clients, on logarithmic axes. Crosses are the values that its text gives. */
final class LatencyFigure {
    private static final int PANEL = 330;
    private static final int MARGIN = 52;
    private static final int WIDTH = 260;
    private static final int BOTTOM = 290;
    private static final int DECADE = 46;
    private static final double LEAST_MILLIS = 0.01;
    private static final List<String> COLOURS = List.of("#444444", "#1a6fb0", "#56b4e9", "#d55e00", "#e69f00");

    private final StringBuilder svg = new StringBuilder();
    private int left = MARGIN - PANEL;
    private int lines;

    private LatencyFigure() {}

    static String of(List<Round> all) {
        List<Round> rounds =
                all.stream().filter(round -> round.part() == Part.TABLE_2).toList();
        LatencyFigure figure = new LatencyFigure();
        figure.unsigned(stages(rounds.get(0), Mode.UNSIGNED));
        figure.signed("(b) Response and proof, mean, 1 worker", rounds, 1);
        figure.signed("(c) The same, 2 workers", rounds, 2);
        return format("""
                <svg xmlns="http://www.w3.org/2000/svg" width="%d" height="390" viewBox="-10 0 1000 390" font-family="sans-serif" font-size="12">
                <rect x="-10" width="100%%" height="100%%" fill="#fff"/>
                %s</svg>
                """, 3 * PANEL + 10, figure.svg);
    }

    private void unsigned(List<Stage> stages) {
        panel("(a) Unsigned");
        line("mean", stages, Histogram::getMean);
        line("median", stages, latencies -> latencies.getValueAtPercentile(50));
        line("minimum", stages, Histogram::getMinValue);
        line("maximum", stages, Histogram::getMaxValue);
        paper("paper", 1, 1.66, "start");
        paper("paper", 500, 81.34, "end");
    }

    private void signed(String title, List<Round> rounds, int workers) {
        panel(title);
        rounds.stream()
                .filter(round -> round.keys().workers() == workers)
                .forEach(round -> line(round.keys().scheme(), stages(round, Mode.KEY_PROOF), Histogram::getMean));
        if (workers == 1) {
            paper("paper, GHR-DL", 500, 474.6, "end");
            paper("paper, CS", 500, 1100, "end");
        }
    }

    private void panel(String title) {
        left += PANEL;
        lines = 0;
        svg.append(format("<text x=\"%d\" y=\"22\" font-weight=\"bold\">%s</text>\n", left, title));
        for (String millis : List.of("0.01", "0.1", "1", "10", "100", "1000")) {
            double y = y(Double.parseDouble(millis));
            svg.append(format("<path d=\"M%d %.1fh%d\" stroke=\"#ddd\"/>", left, y, WIDTH));
            text(left - 4, y + 4, "end", "#000", millis + " ms");
        }
        for (int clients : List.of(1, 8, 32, 128, 512)) {
            text(x(clients), BOTTOM + 16, "middle", "#000", String.valueOf(clients));
        }
        text(left + WIDTH / 2.0, BOTTOM + 32, "middle", "#000", "clients");
    }

    private void line(String label, List<Stage> stages, ToDoubleFunction<Histogram> nanos) {
        String colour = COLOURS.get(lines % COLOURS.size());
        StringBuilder points = new StringBuilder();
        for (Stage stage : stages) {
            double y = y(nanos.applyAsDouble(stage.latencies()) / 1e6);
            points.append(format("%.1f,%.1f ", x(stage.clients()), y));
            svg.append(
                    format("<circle cx=\"%.1f\" cy=\"%.1f\" r=\"2.5\" fill=\"%s\"/>", x(stage.clients()), y, colour));
        }
        svg.append(
                format("<polyline points=\"%s\" fill=\"none\" stroke=\"%s\" stroke-width=\"1.5\"/>", points, colour));
        text(left + lines / 3 * 140, BOTTOM + 54 + lines % 3 * 16, "start", colour, "— " + label);
        lines++;
    }

    private void paper(String label, int clients, double millis, String side) {
        svg.append(format(
                "<path d=\"M%.1f %.1fl8 8m0 -8l-8 8\" stroke=\"#a00\" stroke-width=\"2\"/>",
                x(clients) - 4, y(millis) - 4));
        text(x(clients) + (side.equals("end") ? -8 : 8), y(millis) + 4, side, "#a00", label);
    }

    private void text(double x, double y, String anchor, String colour, String text) {
        svg.append(format(
                "<text x=\"%.1f\" y=\"%.1f\" text-anchor=\"%s\" fill=\"%s\">%s</text>\n", x, y, anchor, colour, text));
    }

    private double x(int clients) {
        return left + WIDTH * Math.log(clients) / Math.log(PaperPlan.CLIENTS);
    }

    private static double y(double millis) {
        return BOTTOM - DECADE * Math.log10(Math.max(1, millis / LEAST_MILLIS));
    }

    private static List<Stage> stages(Round round, Mode mode) {
        return round.stages().stream()
                .filter(stage -> stage.mode() == mode)
                .sorted(Comparator.comparingInt(Stage::clients))
                .toList();
    }
}
