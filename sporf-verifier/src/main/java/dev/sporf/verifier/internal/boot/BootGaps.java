package dev.sporf.verifier.internal.boot;

import dev.sporf.internal.protocol.boot.BootEvent;
import dev.sporf.internal.protocol.boot.BootLog;
import dev.sporf.internal.protocol.boot.Grub;
import dev.sporf.verifier.internal.policy.AllowedBoot;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** Finds what a boot's events leave open. It trusts their descriptions, which were written down at enrolment. */
public final class BootGaps {
    private static final int IMAGE_PCR = 11;
    private static final int OPTIONS_PCR = 12;

    /** How the kernel describes its own measurement of the initrd that it got. */
    private static final String RECEIVED_INITRD = "Linux initrd";

    /** The last root, in a form that the kernel resolves by itself. {@code UUID=} and LVM need an initrd. */
    private static final Pattern KERNELS_ROOT =
            Pattern.compile(" root=(PART\\S+|/dev/[^/ ]+|[\\p{XDigit}:]+)(?!\\S)(?!.* root=)");

    private BootGaps() {}

    /** The worst gap, as the rest of a sentence about the boot. */
    public static Optional<String> of(AllowedBoot boot) {
        boolean isImage = !boot.events(IMAGE_PCR).isEmpty();
        boolean showsOptions = has(boot, text -> Grub.isCommandLine(text) || text.equals(BootEvent.LOAD_OPTIONS));
        if (boot.events(BootLog.PROGRAM_PCR).isEmpty()
                || boot.events(Grub.FILE_PCR).isEmpty()) {
            return Optional.of("does not show its boot loader or does not show its initrd, so another may pass."
                    + " Use firmware and a boot loader that measure what they load.");
        } else if (!showsOptions && !(isImage && boot.events(OPTIONS_PCR).isEmpty())) {
            // boot_aggregate ends at PCR 9, so a program can append options that the boot left out.
            return Optional.of("does not show the kernel's command line in PCR 8 or 9, so another may pass."
                    + " Keep GRUB's tpm module loaded, or use a kernel that measures its own options.");
        } else if (has(boot, BootGaps::loadsInitrd)
                && !has(boot, RECEIVED_INITRD::equals)
                && has(
                        boot,
                        text -> Grub.isCommandLine(text)
                                && KERNELS_ROOT.matcher(text).find())) {
            return Optional.of("shows that GRUB opened the initrd, but not that the kernel got it, and the kernel can"
                    + " mount this root without one. Name the root as root=UUID=.");
        }
        return Optional.empty();
    }

    private static boolean loadsInitrd(String description) {
        return Grub.claimedText(description)
                .filter(command -> List.of("initrd", "initrdefi").contains(command.split(" ", 2)[0]))
                .isPresent();
    }

    private static boolean has(AllowedBoot boot, Predicate<String> description) {
        return boot.events().stream().map(AllowedBoot.Event::description).anyMatch(description);
    }
}
