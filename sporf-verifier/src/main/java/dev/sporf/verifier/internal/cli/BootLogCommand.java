package dev.sporf.verifier.internal.cli;

import dev.sporf.internal.protocol.boot.BootEvent;
import dev.sporf.internal.protocol.boot.BootLog;
import dev.sporf.internal.protocol.wire.JsonObject;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.internal.protocol.wire.Text;
import dev.sporf.verifier.Reason;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "boot-log",
        description = {
            "List and replay the firmware's log of a boot, in the SHA-256 bank.",
            "Only an event's PCR and digest are measured, and not its type or description."
        })
final class BootLogCommand implements Callable<Integer> {
    @Parameters(paramLabel = "FILE", description = "Such as /sys/kernel/security/tpm0/binary_bios_measurements.")
    Path file = Path.of("");

    @Option(names = "--json", description = "Print the PCRs, Secure Boot's state and the events as one line of JSON.")
    boolean json;

    private final Console console;

    BootLogCommand(Console console) {
        this.console = console;
    }

    @Override
    public Integer call() {
        byte[] content = Inputs.file("the boot log", file, BootLog.MAX_BYTES);
        try {
            print(BootLog.read(content));
            return Exit.VERIFIED;
        } catch (MalformedException e) {
            return console.reject(Reason.MALFORMED, String.valueOf(e.getMessage()), json);
        }
    }

    private void print(BootLog log) {
        if (json) {
            List<JsonObject> events =
                    log.events().stream().map(BootLogCommand::toJson).toList();
            console.json(new JsonObject()
                    .put("pcrs", log.pcrs())
                    .put("secureBoot", log.isSecureBoot())
                    .put("events", events)
                    .toString());
            return;
        }
        for (BootEvent event : log.events()) {
            String description = Text.printable(event.description());
            console.out().printf("%2d  %08x  %s  %s%n", event.pcr(), event.type(), event.digest(), description);
        }
        console.out().println("Secure Boot is " + (log.isSecureBoot() ? "on" : "off") + ". The events replay to:");
        log.pcrs().forEach((index, value) -> console.out().printf("PCR %2d  %s%n", index, value));
    }

    private static JsonObject toJson(BootEvent event) {
        return new JsonObject()
                .put("pcr", event.pcr())
                .put("type", Integer.toUnsignedLong(event.type()))
                .put("digest", event.digest())
                .put("description", event.description());
    }
}
