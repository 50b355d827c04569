package dev.sporf.verifier.internal.cli;

import dev.sporf.verifier.internal.upkeep.Weaknesses;
import dev.sporf.verifier.internal.upkeep.Words;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "check", description = "Read a policy, and warn of machines and baselines that prove little.")
final class PolicyCheckCommand implements Callable<Integer> {
    @Mixin
    PolicyOption policy = new PolicyOption();

    @Option(names = "--strict", description = "Exit with 1 if there is a warning.")
    boolean strict;

    private final Console console;

    PolicyCheckCommand(Console console) {
        this.console = console;
    }

    @Override
    public Integer call() {
        List<String> weaknesses = Weaknesses.of(PolicyOption.read(policy.path));
        weaknesses.forEach(console::warn);
        console.out().println(policy.path + " is valid, with " + Words.count(weaknesses.size(), "warning"));
        return strict && !weaknesses.isEmpty() ? Exit.REJECTED : Exit.VERIFIED;
    }
}
