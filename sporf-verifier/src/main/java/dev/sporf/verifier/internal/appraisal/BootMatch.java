package dev.sporf.verifier.internal.appraisal;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.stream.Collectors.toSet;

import dev.sporf.internal.protocol.boot.BootEvent;
import dev.sporf.internal.protocol.boot.BootLog;
import dev.sporf.internal.protocol.boot.Grub;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.Sha256;
import dev.sporf.internal.protocol.wire.Text;
import dev.sporf.verifier.internal.policy.AllowedBoot;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/**
 * How a log differs from the nearest of the allowed boots.
 *
 * <p>Hostile code can append any event, but cannot take back its own. So no event is a wildcard: each is listed, or
 * its content shows that it is no code. Only events before a PCR's first listed one are free, so that a kernel, its
 * command line and its initrd are one exact sequence.
 *
 * @param differences safe to print; none if the boot is allowed
 */
public record BootMatch(AllowedBoot nearest, List<String> differences) {
    /** What firmware may put before the first program in PCR 4, which varies with its maker. */
    public static final Set<Hash> FIRMWARE_MARKS =
            Set.of(Sha256.of("Calling EFI Application from Boot Option".getBytes(US_ASCII)), BootLog.SEPARATOR);

    /** Of those that are equally near, it takes the newest. There must be one. */
    public static BootMatch of(List<AllowedBoot> boots, BootLog log) {
        List<BootMatch> matches = new ArrayList<>();
        boots.forEach(boot -> matches.add(0, new BootMatch(boot, differences(boot, log))));
        return matches.stream()
                .min(Comparator.comparingInt(match -> match.differences.size()))
                .orElseThrow();
    }

    public static boolean allows(List<AllowedBoot> boots, BootLog log) {
        return boots.stream().anyMatch(boot -> differences(boot, log).isEmpty());
    }

    private static List<String> differences(AllowedBoot boot, BootLog log) {
        List<String> found = new ArrayList<>();
        if (boot.secureBoot() != log.isSecureBoot()) {
            found.add("Secure Boot is " + (log.isSecureBoot() ? "on" : "off"));
        }
        BootLog.SOFTWARE_PCRS.forEach(pcr -> found.addAll(differences(pcr, boot, log.events(pcr))));
        return found;
    }

    private static List<String> differences(int pcr, AllowedBoot boot, List<BootEvent> events) {
        List<Hash> expected =
                boot.events(pcr).stream().map(AllowedBoot.Event::digest).toList();
        Predicate<BootEvent> isFree = freedom(pcr, boot);
        Predicate<BootEvent> begins =
                event -> !expected.isEmpty() && expected.get(0).equals(event.digest());
        List<BootEvent> rest =
                events.stream().dropWhile(isFree.and(begins.negate())).toList();
        List<Hash> seen = rest.stream().map(BootEvent::digest).toList();
        if (seen.equals(expected)) {
            return List.of();
        }

        // The verdict is settled, and the rest only words it.
        List<String> found = rest.stream()
                .filter(event -> !expected.contains(event.digest()) && !isFree.test(event))
                .map(event -> "PCR " + pcr + " has " + describe(pcr, event.description(), event.digest()))
                .distinct()
                .toList();
        if (!found.isEmpty()) {
            return found;
        }
        int at = 0;
        while (at < seen.size() && at < expected.size() && seen.get(at).equals(expected.get(at))) {
            at++;
        }
        if (at < seen.size()) {
            return List.of("PCR " + pcr + " has, out of place, "
                    + describe(pcr, rest.get(at).description(), seen.get(at)));
        }
        return List.of("PCR " + pcr + " lacks "
                + describe(pcr, boot.events(pcr).get(at).description(), expected.get(at)));
    }

    private static Predicate<BootEvent> freedom(int pcr, AllowedBoot boot) {
        if (pcr == BootLog.PROGRAM_PCR) {
            return event -> FIRMWARE_MARKS.contains(event.digest());
        } else if (boot.grub().isEmpty()) {
            return event -> false;
        }
        Set<Hash> listed = boot.grub().get().stream()
                .filter(event -> event.pcr() == pcr)
                .map(AllowedBoot.Event::digest)
                .collect(toSet());
        return event -> listed.contains(event.digest()) || Grub.isHarmless(event);
    }

    private static String describe(int pcr, String description, Hash digest) {
        String kind = "the event";
        if (pcr == BootLog.PROGRAM_PCR) {
            kind = "the program";
        } else if (Grub.isCommandLine(description) || description.equals(BootEvent.LOAD_OPTIONS)) {
            kind = "the kernel's command line";
        } else if (Grub.claimedText(description).isPresent()) {
            kind = "GRUB's command";
        } else if (pcr == Grub.FILE_PCR) {
            kind = "the file";
        }
        String text = Grub.claimedText(description).orElse(description);
        return kind + (text.isEmpty() ? " " : " \"" + Text.printable(text) + "\" ") + "with sha256:" + digest;
    }
}
