package dev.sporf.verifier.internal.enrolment;

import dev.sporf.internal.protocol.log.LogEntry;
import dev.sporf.internal.protocol.log.LogName;
import dev.sporf.verifier.internal.upkeep.Words;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Whether an IMA list is worth a baseline, under which verdicts would say that the kernel measured the machine. */
public final class ImaFitness {
    /** A kernel with no policy still lists the boot aggregate, and under Secure Boot its modules. */
    private static final Pattern PROGRAM = Pattern.compile("/s?bin/[^/]+$");

    private static final Pattern WEAK_DIGEST = Pattern.compile("(^|:)(sha1|md5):");

    private ImaFitness() {}

    /** What is wrong with the machine's list and what to change; empty if it will do, or if there is none. */
    public static Optional<String> fault(Observation observed) {
        Observation.Log log = observed.logs().get(LogName.IMA);
        if (log == null) {
            return Optional.empty();
        }
        List<LogEntry> files = log.entries().stream()
                .filter(entry -> !entry.isViolation() && !entry.name().equals("boot_aggregate"))
                .toList();
        if (files.stream().noneMatch(entry -> PROGRAM.matcher(entry.name()).find())) {
            return Optional.of("shows no program, so no IMA policy measures what runs there. Load the policy from the"
                    + " initrd, and reboot. Ubuntu's cloud images boot without one until you remove"
                    + " /etc/default/grub.d/40-force-partuuid.cfg and run update-grub.");
        }
        return files.stream()
                .filter(entry -> WEAK_DIGEST.matcher(entry.digest()).find())
                .findFirst()
                .map(entry ->
                        "has SHA-1 or MD5 digests, which two files can share, as for " + Words.quoted(entry.name())
                                + ". Add ima_hash=sha256 to the kernel's command line, and reboot.");
    }
}
