package dev.sporf.verifier.internal.cli;

import picocli.CommandLine;
import picocli.CommandLine.Command;

@Command(
        name = "policy",
        description = "Change a policy, check it, or compare it with a live server.",
        synopsisSubcommandLabel = "COMMAND")
final class PolicyCommand {
    private PolicyCommand() {}

    static CommandLine withSubcommands(Console console) {
        return new CommandLine(new PolicyCommand())
                .addSubcommand(new PolicyAddCommand(console))
                .addSubcommand(new PolicyImportCommand(console))
                .addSubcommand(new PolicyMergeCommand(console))
                .addSubcommand(new PolicyDropCommand(console))
                .addSubcommand(new PolicyDiffCommand(console))
                .addSubcommand(new PolicyCheckCommand(console));
    }
}
