package dev.sporf.verifier.internal.boot;

import dev.sporf.internal.protocol.boot.BootEvent;
import dev.sporf.internal.protocol.boot.BootLog;
import dev.sporf.internal.protocol.boot.Grub;
import dev.sporf.verifier.internal.appraisal.BootMatch;
import dev.sporf.verifier.internal.policy.AllowedBoot;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Writes down what a trusted host's log shows, so that its later boots pass too. */
public final class LoggedBoot {
    private LoggedBoot() {}

    public static AllowedBoot of(BootLog log) {
        List<BootEvent> software = new ArrayList<>(log.events());
        software.removeIf(event -> !BootLog.SOFTWARE_PCRS.contains(event.pcr()));
        log.events(BootLog.PROGRAM_PCR).stream()
                .takeWhile(event -> BootMatch.FIRMWARE_MARKS.contains(event.digest()))
                .forEach(software::remove);
        List<BootEvent> early = software.stream()
                .takeWhile(event -> Grub.kernelPath(event.description()).isEmpty())
                .toList();
        if (early.size() < software.size()) {
            AllowedBoot boot = throughGrub(log, early, software.subList(early.size(), software.size()));
            if (BootMatch.allows(List.of(boot), log)) {
                return boot;
            }
        }
        String name = software.stream()
                .filter(event -> event.pcr() == BootLog.PROGRAM_PCR)
                .map(event -> fileName(event.description()))
                .reduce("boot", (earlier, later) -> later.isEmpty() ? earlier : later);
        return new AllowedBoot(name, log.isSecureBoot(), listed(software.stream()), Optional.empty());
    }

    /** The last part of a path, be it GRUB's or the firmware's. */
    static String fileName(String path) {
        return path.replaceFirst("(?s)^.*[/\\\\]", "");
    }

    private static AllowedBoot throughGrub(BootLog log, List<BootEvent> early, List<BootEvent> fromKernel) {
        Stream<BootEvent> loaders = early.stream().filter(event -> !isGrubs(event));
        Stream<BootEvent> setup = early.stream().filter(event -> isGrubs(event) && !Grub.isHarmless(event));
        return new AllowedBoot(
                fileName(Grub.kernelPath(fromKernel.get(0).description()).orElseThrow()),
                log.isSecureBoot(),
                listed(Stream.concat(loaders, fromKernel.stream())),
                Optional.of(listed(setup).stream().distinct().toList()));
    }

    private static boolean isGrubs(BootEvent event) {
        return event.pcr() == Grub.COMMAND_PCR || event.pcr() == Grub.FILE_PCR;
    }

    private static List<AllowedBoot.Event> listed(Stream<BootEvent> events) {
        return events.map(event -> new AllowedBoot.Event(event.pcr(), event.digest(), event.description()))
                .toList();
    }
}
