package dev.sporf.verifier.internal.cli;

import dev.sporf.verifier.State;
import dev.sporf.verifier.Verdict;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options of the commands that give verdicts. */
final class Judging {
    @Mixin
    PolicySourceOptions policy = new PolicySourceOptions();

    @Option(
            names = "--until",
            paramLabel = "provisional|sealed",
            description = "How far a response must be verified. Default: sealed.")
    State until = State.SEALED;

    @Option(names = "--json", description = "Print each verdict as one line of JSON, and no other standard output.")
    boolean json;

    int exitCode(Verdict verdict) {
        return switch (verdict.outcome()) {
            case SEALED -> Exit.VERIFIED;
            case PROVISIONAL -> until == State.PROVISIONAL ? Exit.VERIFIED : Exit.UNAVAILABLE;
            case REJECTED -> Exit.REJECTED;
            case UNAVAILABLE -> Exit.UNAVAILABLE;
        };
    }
}
