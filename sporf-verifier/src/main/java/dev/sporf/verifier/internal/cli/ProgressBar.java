package dev.sporf.verifier.internal.cli;

import java.io.PrintStream;
import java.util.Locale;

/** One line that is drawn over itself. */
final class ProgressBar implements AutoCloseable {
    private static final int WIDTH = 30;
    private static final double MEGABYTE = 1e6;

    private final PrintStream out;
    private final long total;
    private final long startNanos = System.nanoTime();
    private int drawn;

    ProgressBar(PrintStream out, long total) {
        this.out = out;
        this.total = total;
    }

    void show(long bytes) {
        int percent = total == 0 ? 100 : (int) (100 * bytes / total);
        int filled = WIDTH * percent / 100;
        double seconds = Math.max(1, System.nanoTime() - startNanos) / 1e9;
        String line = String.format(
                Locale.ROOT,
                "[%s%s] %3d%%  %.1f of %.1f MB  %.1f MB/s",
                "#".repeat(filled),
                "-".repeat(WIDTH - filled),
                percent,
                bytes / MEGABYTE,
                total / MEGABYTE,
                bytes / MEGABYTE / seconds);
        out.print("\r" + line + " ".repeat(Math.max(0, drawn - line.length())));
        out.flush();
        drawn = line.length();
    }

    /** Makes way for a message. */
    void erase() {
        if (drawn > 0) {
            out.print("\r" + " ".repeat(drawn) + "\r");
            drawn = 0;
        }
    }

    @Override
    public void close() {
        if (drawn > 0) {
            out.println();
        }
    }
}
