package dev.sporf.verifier.internal.cli;

import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.internal.protocol.wire.Text;
import dev.sporf.verifier.internal.boot.NextBoot;
import dev.sporf.verifier.internal.policy.AllowedBoot;
import dev.sporf.verifier.internal.policy.Baseline;
import dev.sporf.verifier.internal.upkeep.BootEdits;
import dev.sporf.verifier.internal.upkeep.EditException;
import dev.sporf.verifier.internal.upkeep.Words;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The files of a boot that has not happened yet. */
final class BootOptions {
    private static final int MAX_FILE_BYTES = 1 << 30;

    @Option(names = "--kernel", paramLabel = "FILE", description = "A kernel to boot, named as on the host.")
    @Nullable
    Path kernel;

    @Option(names = "--initrd", paramLabel = "FILE", description = "Its initrd, named as on the host.")
    @Nullable
    Path initrd;

    @Option(names = "--cmdline", paramLabel = "TEXT", description = "Its options, if they change: all after its path.")
    @Nullable
    String options;

    @Option(
            names = "--grub-file",
            paramLabel = "FILE",
            description = "The host's new grub.cfg, boot entry or other text that GRUB reads. Repeatable.")
    List<Path> settings = new ArrayList<>();

    @Option(names = "--like", paramLabel = "BOOT", description = "The boot that gives the rest. Default: the newest.")
    @Nullable
    String like;

    boolean isEmpty() {
        return kernel == null && initrd == null && options == null && settings.isEmpty();
    }

    Baseline addTo(Baseline baseline, Consumer<String> warnings) {
        AllowedBoot earlier = earlier(baseline);
        try {
            NextBoot next = new NextBoot(earlier);
            String line = next.commandLine();
            if (kernel != null && initrd == null && next.hasInitrd()) {
                throw Failure.usage("--kernel needs --initrd, since the two count only together");
            }
            use(kernel, next::useKernel);
            use(initrd, next::useInitrd);
            settings.forEach(file -> use(file, next::allowSetting));
            if (options != null) {
                next.useOptions(options);
            }
            if (settings.isEmpty() && !line.equals(next.commandLine())) {
                warnings.accept("GRUB's settings must change to boot \"" + Text.printable(next.commandLine())
                        + "\". Add each changed file with --grub-file, or the host will be rejected.");
            }
            return baseline.withBoot(baseline.boot().plus(next.build()));
        } catch (MalformedException e) {
            throw new EditException("cannot predict a boot like " + Words.quoted(earlier.name()) + ": " + e.getMessage()
                    + ". Boot one host, and enrol it again");
        }
    }

    private AllowedBoot earlier(Baseline baseline) {
        List<AllowedBoot> boots = baseline.boot().boots();
        if (boots.isEmpty()) {
            throw new EditException("the baseline lists no boot to start from; enrol a host that serves its boot log");
        }
        return like == null ? boots.get(boots.size() - 1) : BootEdits.find(baseline, like);
    }

    private static void use(@Nullable Path file, BiConsumer<String, byte[]> step) {
        if (file != null) {
            byte[] content = Inputs.file("the boot's file", file, MAX_FILE_BYTES);
            try {
                step.accept(String.valueOf(file.getFileName()), content);
            } catch (MalformedException e) {
                throw Failure.cannot("predict a boot with", file, e);
            }
        }
    }
}
