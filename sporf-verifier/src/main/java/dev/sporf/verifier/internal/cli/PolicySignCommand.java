package dev.sporf.verifier.internal.cli;

import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "sign", description = "Sign a policy, for clients that pin its publishers and follow it.")
final class PolicySignCommand implements Callable<Integer> {
    @Option(names = "--policy", required = true, paramLabel = "FILE", description = "The plain policy.")
    Path policy = Path.of("");

    @Mixin
    SignOptions signing = new SignOptions();

    private final Console console;

    PolicySignCommand(Console console) {
        this.console = console;
    }

    @Override
    public Integer call() {
        signing.publication().publish(policy, console);
        return Exit.VERIFIED;
    }
}
