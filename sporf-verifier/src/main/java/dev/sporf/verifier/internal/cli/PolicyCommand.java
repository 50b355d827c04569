package dev.sporf.verifier.internal.cli;

import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ScopeType;

@Command(
        name = "policy",
        description = "Change a policy, sign it, check it, or compare it with a live server.",
        synopsisSubcommandLabel = "COMMAND",
        scope = ScopeType.INHERIT,
        sortOptions = false,
        sortSynopsis = false,
        exitCodeListHeading = "%nExit codes:%n",
        exitCodeList = {
            "0:done",
            "1:diff found a difference, or check --strict a weakness, or a signed policy is refused",
            "2:wrong usage, or a file that cannot be read or written",
            "3:the server cannot be asked"
        })
final class PolicyCommand {
    private PolicyCommand() {}

    static CommandLine withSubcommands(Console console) {
        return new CommandLine(new PolicyCommand())
                .addSubcommand(new PolicyAddCommand(console))
                .addSubcommand(new PolicyImportCommand(console))
                .addSubcommand(new PolicyMergeCommand(console))
                .addSubcommand(new PolicyDropCommand(console))
                .addSubcommand(new PolicyIssuerCommand(console))
                .addSubcommand(new PolicyRevokeCommand(console))
                .addSubcommand(new PolicyRequireCommand(console))
                .addSubcommand(new PolicyPublishCommand(console))
                .addSubcommand(new PolicySignCommand(console))
                .addSubcommand(new PolicyCosignCommand(console))
                .addSubcommand(new PolicyHandoverCommand(console))
                .addSubcommand(new PolicyDiffCommand(console))
                .addSubcommand(new PolicyCheckCommand(console));
    }
}
