package dev.sporf.verifier.internal.cli;

import dev.sporf.internal.protocol.log.LogEntry;
import dev.sporf.internal.protocol.log.MeasurementList;
import dev.sporf.internal.protocol.log.ServedLog;
import dev.sporf.internal.protocol.wire.JsonObject;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.internal.protocol.wire.Text;
import dev.sporf.verifier.Reason;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "log",
        description = {
            "List and replay an IMA measurement list, ascii or binary.",
            "The head is what PCR 10 of the SHA-256 bank holds after these entries."
        })
final class LogCommand implements Callable<Integer> {
    @Parameters(paramLabel = "FILE", description = "Such as /sys/kernel/security/ima/binary_runtime_measurements.")
    Path file = Path.of("");

    @Option(names = "--json", description = "Print the number of entries and the head as one line of JSON.")
    boolean json;

    private final Console console;

    LogCommand(Console console) {
        this.console = console;
    }

    @Override
    public Integer call() {
        byte[] content = Inputs.file("the list", file, Math.toIntExact(ServedLog.MAX_BYTES));
        try {
            print(MeasurementList.read(content));
            return Exit.VERIFIED;
        } catch (MalformedException e) {
            return console.reject(Reason.MALFORMED, String.valueOf(e.getMessage()), json);
        }
    }

    private void print(MeasurementList list) {
        int count = list.entries().size();
        if (json) {
            console.json(new JsonObject()
                    .put("entries", count)
                    .put("head", list.head())
                    .toString());
            return;
        }
        list.entries().forEach(entry -> console.out().println(line(entry)));
        console.out()
                .println(count + (count == 1 ? " entry" : " entries") + ", replayed into PCR " + list.pcr() + ": head "
                        + list.head());
    }

    private static String line(LogEntry entry) {
        String digest = entry.isViolation() ? "violation" : Text.printable(entry.digest());
        return digest + "  " + Text.printable(entry.name());
    }
}
