package dev.sporf.benchmarks.gatling;

import dev.sporf.benchmarks.gatling.PaperPlan.Part;
import dev.sporf.benchmarks.gatling.PaperPlan.Round;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** Prints what was measured beside the paper's Tables 2 and 3, as Markdown. */
final class PaperTables {
    /** Responses a second, and the mean milliseconds of a response and of a proof. */
    private record Figures(double perSecond, double content, double proof) {
        String cells(double unsigned) {
            return format(
                    "%,.0f | %.0f%% | %.0f | %s",
                    perSecond, 100 * perSecond / unsigned, content, proof > 0 ? format("%.0f", proof) : "");
        }
    }

    private static final Figures PAPER_UNSIGNED = new Figures(6134.4, 80.8, 0);

    /** By scheme and size of lease, which is 0 in Table 2. */
    private static final Map<String, Figures> PAPER = Map.ofEntries(
            Map.entry("ghr-dl-1024/0", new Figures(384.2, 358.9, 316.1)),
            Map.entry("ghr-dl2-1024/0", new Figures(390.7, 558.6, 256.2)),
            Map.entry("cs-dl-1024/0", new Figures(270.8, 984.1, 531.7)),
            Map.entry("cs-dl2-1024/0", new Figures(274.5, 713.6, 415.1)),
            Map.entry("ghr-dl-1024/10", new Figures(1511.0, 195.9, 780.4)),
            Map.entry("ghr-dl2-1024/10", new Figures(1510.3, 234.4, 787.7)),
            Map.entry("cs-dl-1024/10", new Figures(1476.7, 198.9, 779.8)),
            Map.entry("cs-dl2-1024/10", new Figures(1466.0, 203.3, 851.9)),
            Map.entry("ghr-dl-1024/25", new Figures(1623.0, 181.9, 588.8)),
            Map.entry("ghr-dl2-1024/25", new Figures(1556.7, 188.5, 668.8)),
            Map.entry("cs-dl-1024/25", new Figures(1520.1, 243.4, 617.1)),
            Map.entry("cs-dl2-1024/25", new Figures(1135.4, 198.3, 669.4)));

    private PaperTables() {}

    static String of(List<Round> rounds) {
        return "\nTable 2\n\n" + table(rounds, Part.TABLE_2) + "\nTable 3\n\n" + table(rounds, Part.TABLE_3);
    }

    private static String table(List<Round> all, Part part) {
        List<Round> rounds = all.stream().filter(round -> round.part() == part).toList();
        if (rounds.isEmpty()) {
            return "Not reached.\n";
        }
        List<Stage> baselines = rounds.stream()
                .flatMap(PaperTables::fullLoad)
                .filter(stage -> !stage.mode().isSigned())
                .toList();
        DoubleSummaryStatistics unsigned =
                baselines.stream().mapToDouble(Stage::perSecond).summaryStatistics();
        double latency =
                baselines.stream().mapToDouble(Stage::contentMillis).average().orElseThrow();

        StringBuilder table =
                new StringBuilder("| Scheme | Workers | Lease | Responses/s | Share | Content ms | Proof ms"
                        + " | Paper: responses/s | Share | Content ms | Proof ms |\n" + "|---".repeat(11) + "|\n");
        table.append(format(
                "| unsigned | | | %s | %s |\n",
                new Figures(unsigned.getAverage(), latency, 0).cells(unsigned.getAverage()),
                PAPER_UNSIGNED.cells(PAPER_UNSIGNED.perSecond())));
        for (Round round : rounds) {
            fullLoad(round)
                    .filter(stage -> stage.mode().isSigned())
                    .forEach(stage -> table.append(row(round, stage, unsigned.getAverage())));
        }
        return table
                + format(
                        "\nUnsigned is the mean of %d stages, from %,.0f to %,.0f a second.\n",
                        unsigned.getCount(), unsigned.getMin(), unsigned.getMax());
    }

    private static String row(Round round, Stage stage, double unsigned) {
        Servers.Keys keys = round.keys();
        Figures paper = PAPER.get(keys.scheme() + "/" + stage.batch());
        return format(
                "| `%s` | %s | %s | %s | %s |\n",
                keys.scheme(),
                keys.refillBelow() < 100 ? "resting" : keys.workers(),
                stage.batch() == 0 ? "" : stage.batch(),
                new Figures(stage.perSecond(), stage.contentMillis(), stage.proofMillis()).cells(unsigned),
                paper == null ? "| | |" : paper.cells(PAPER_UNSIGNED.perSecond()));
    }

    private static Stream<Stage> fullLoad(Round round) {
        return round.stages().stream().filter(stage -> stage.clients() == PaperPlan.CLIENTS);
    }

    static String format(String pattern, Object... values) {
        return String.format(Locale.ROOT, pattern, values);
    }
}
