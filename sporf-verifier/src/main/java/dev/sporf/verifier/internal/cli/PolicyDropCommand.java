package dev.sporf.verifier.internal.cli;

import dev.sporf.internal.protocol.log.ClassPathElement;
import dev.sporf.verifier.internal.listing.Build;
import dev.sporf.verifier.internal.policy.Baseline;
import dev.sporf.verifier.internal.policy.PolicyDocument;
import dev.sporf.verifier.internal.upkeep.BootEdits;
import dev.sporf.verifier.internal.upkeep.Edits;
import dev.sporf.verifier.internal.upkeep.Removal;
import dev.sporf.verifier.internal.upkeep.Words;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "drop",
        description = {
            "Stop allowing a release, a machine, a boot, a PCR's value or a vendor's key.",
            "A release keeps its ima digests until --rebooted, since the kernel lists every jar read since boot."
        })
final class PolicyDropCommand implements Callable<Integer> {
    @Parameters(paramLabel = "JAR", description = "A build, to drop with every release that has it.")
    List<Path> jars = new ArrayList<>();

    @Mixin
    PolicyOption policy = new PolicyOption();

    @Mixin
    BaselineOptions baselines = new BaselineOptions();

    @Option(
            names = {"--release", "--group"},
            paramLabel = "NAME",
            description = "A release or a group. Repeatable.")
    List<String> releases = new ArrayList<>();

    @Option(names = "--rebooted", description = "Remove its ima digests too: every host has rebooted since it ran.")
    boolean rebooted;

    @Option(
            names = "--machine",
            paramLabel = "NAME",
            description = "A machine, by name or by its key's hash, and its baseline if no other has it. Repeatable.")
    List<String> machines = new ArrayList<>();

    @Option(
            names = "--pcr",
            paramLabel = "INDEX[=HEX]",
            description = "One of a PCR's values, or with none its pin. Repeatable.")
    List<String> pcrs = new ArrayList<>();

    @Option(names = "--boot", paramLabel = "NAME", description = "A boot, such as an old kernel's. Repeatable.")
    List<String> boots = new ArrayList<>();

    @Option(names = "--signer", paramLabel = "NAME", description = "A vendor's key. Repeatable.")
    List<String> signers = new ArrayList<>();

    @Option(names = "--required", paramLabel = "NAME", description = "A name to require no longer. Repeatable.")
    List<String> required = new ArrayList<>();

    @Option(names = "--exclude", paramLabel = "PATTERN", description = "An exclude. Repeatable.")
    List<String> excludes = new ArrayList<>();

    private final Console console;

    PolicyDropCommand(Console console) {
        this.console = console;
    }

    @Override
    public Integer call() {
        boolean changesBaselines = Stream.of(jars, releases, pcrs, boots, signers, required, excludes)
                .anyMatch(given -> !given.isEmpty());
        if (!changesBaselines && machines.isEmpty()) {
            throw Failure.usage(
                    "there is nothing to drop; give a jar, --release, --machine, --boot, --pcr or --signer");
        }
        List<ClassPathElement> measured =
                jars.stream().map(PolicyDropCommand::measure).toList();
        List<String> values = pcrs.stream().filter(pcr -> !isIndex(pcr)).toList();
        Removal removal =
                new Removal(releases, measured, rebooted, signers, required, excludes, PcrValues.parse(values));
        return policy.update(console, (before, warnings) -> {
            PolicyDocument after = changesBaselines ? remove(before, removal, warnings) : before;
            for (String machine : machines) {
                after = Edits.withoutMachine(after, machine);
            }
            return after;
        });
    }

    private PolicyDocument remove(PolicyDocument before, Removal removal, Consumer<String> warnings) {
        Map<String, Baseline> selected = new LinkedHashMap<>(before.baselines());
        selected.keySet().retainAll(baselines.select(before, false));
        removal.checkAgainst(List.copyOf(selected.values()));
        PolicyDocument after = before;
        for (Map.Entry<String, Baseline> baseline : selected.entrySet()) {
            String where = Words.quoted(baseline.getKey()) + ": ";
            Baseline smaller = removal.applyTo(baseline.getValue(), warning -> warnings.accept(where + warning));
            after = after.withBaseline(baseline.getKey(), withoutBootsAndPins(smaller));
        }
        return after;
    }

    private Baseline withoutBootsAndPins(Baseline before) {
        List<Integer> pins = pcrs.stream()
                .filter(PolicyDropCommand::isIndex)
                .map(Integer::valueOf)
                .distinct()
                .toList();
        Baseline after = BootEdits.unpin(before, pins);
        for (String boot : boots) {
            after = BootEdits.without(after, boot);
        }
        return after;
    }

    private static boolean isIndex(String pcr) {
        return pcr.matches("[0-9]{1,4}");
    }

    private static ClassPathElement measure(Path jar) {
        try {
            return Build.measureJar(jar);
        } catch (IOException e) {
            throw Failure.cannot("read the jar", jar, e);
        }
    }
}
