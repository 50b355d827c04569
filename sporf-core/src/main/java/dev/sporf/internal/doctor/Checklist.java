package dev.sporf.internal.doctor;

import dev.sporf.internal.protocol.wire.Text;
import java.io.PrintStream;

/** Prints each check's outcome as soon as it is known, since a TPM can take long over the next. */
final class Checklist {
    private static final String ROW = "%-5s %-13s %s%n";

    private final PrintStream out;
    private int failed;

    Checklist(PrintStream out) {
        this.out = out;
    }

    void pass(String check, String found) {
        out.printf(ROW, "ok", check, Text.printable(found));
    }

    void fail(String check, String found, String remedy) {
        failed++;
        out.printf(ROW, "FAIL", check, Text.printable(found));
        remedy.lines().forEach(line -> out.printf(ROW, "", "", line));
    }

    /** For checks that need what an earlier one failed to get. */
    void skip(String... checks) {
        for (String check : checks) {
            out.printf(ROW, "-", check, "not checked");
        }
    }

    /** Prints the last line, and returns whether all is well. */
    boolean conclude() {
        out.println(failed == 0 ? "This host is ready." : failed + (failed == 1 ? " check" : " checks") + " failed.");
        return failed == 0;
    }
}
