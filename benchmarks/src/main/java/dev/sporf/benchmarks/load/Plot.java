package dev.sporf.benchmarks.load;

import java.util.Locale;

/** Draws the share of an unsigned server's capacity that each mode keeps, beside the paper's. */
final class Plot {
    private static final int LEFT = 250;
    private static final int FULL = 400;
    private static final int ROW = 26;

    // Tables 2 and 3 of the Sporf paper, for GHR-DL, in requests a second.
    private static final double PAPER_UNSIGNED = 6134.4;
    private static final double PAPER_LIVE = 384.2;
    private static final double PAPER_PREFETCHED = 1623.0;

    private final StringBuilder bars = new StringBuilder();
    private int y = 40;

    private Plot() {}

    static String of(Results results) {
        Plot plot = new Plot();
        for (Mode mode : Mode.values()) {
            plot.bar(mode.label(), results.cpuRatio(mode, 0.5), mode.route().equals("/signed") ? "#1a6fb0" : "#9aa5b1");
        }
        plot.bar("The paper, keys made beforehand", PAPER_PREFETCHED / PAPER_UNSIGNED, "#d08a2e");
        plot.bar("The paper, keys made live", PAPER_LIVE / PAPER_UNSIGNED, "#d08a2e");
        return """
                <svg xmlns="http://www.w3.org/2000/svg" width="700" height="%d" font-family="sans-serif" font-size="13">
                <rect width="100%%" height="100%%" fill="#fff"/>
                <text x="12" y="22" font-weight="bold">Share of the unsigned server's capacity (ours by server CPU, the paper's by throughput)</text>
                %s</svg>
                """.formatted(plot.y + 8, plot.bars);
    }

    private void bar(String label, double share, String colour) {
        long width = Math.round(share * FULL);
        bars.append(String.format(
                Locale.ROOT, """
                <text x="%d" y="%d" text-anchor="end">%s</text><rect x="%d" y="%d" width="%d" height="18" fill="%s"/>\
                <text x="%d" y="%d">%.2f</text>
                """, LEFT - 8, y + 14, label, LEFT, y, width, colour, LEFT + width + 6, y + 14, share));
        y += ROW;
    }
}
