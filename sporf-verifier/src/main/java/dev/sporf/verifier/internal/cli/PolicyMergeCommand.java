package dev.sporf.verifier.internal.cli;

import dev.sporf.verifier.internal.policy.PolicyDocument;
import dev.sporf.verifier.internal.upkeep.Merge;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "merge",
        description = {"Add the machines and baselines of other policies.", "Baselines of the same name are united."})
final class PolicyMergeCommand implements Callable<Integer> {
    @Parameters(paramLabel = "OTHER", arity = "1..*", description = "A policy to take from. It is not changed.")
    List<Path> others = new ArrayList<>();

    @Option(
            names = "--any-origin",
            description = "Let a server that lists no origins speak for the other policy's sites.")
    boolean anyOrigin;

    @Mixin
    PolicyOption policy = new PolicyOption();

    private final Console console;

    PolicyMergeCommand(Console console) {
        this.console = console;
    }

    @Override
    public Integer call() {
        List<PolicyDocument> read = others.stream().map(PolicyOption::read).toList();
        return policy.update(console, (before, warnings) -> {
            PolicyDocument merged = before;
            for (PolicyDocument other : read) {
                if (!anyOrigin) {
                    Merge.requireOrigins(merged, other);
                }
                merged = Merge.of(merged, other, warnings);
            }
            return merged;
        });
    }
}
