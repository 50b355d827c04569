package dev.sporf.verifier.internal.cli;

import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.verifier.Policy;
import dev.sporf.verifier.State;
import dev.sporf.verifier.Verdict;
import java.io.IOException;
import java.nio.file.Path;
import picocli.CommandLine.Option;

/** The options of the commands that give verdicts. */
final class Judging {
    @Option(names = "--policy", required = true, paramLabel = "FILE", description = "The policy, as enroll writes it.")
    Path policy = Path.of("");

    @Option(
            names = "--until",
            paramLabel = "provisional|sealed",
            description = "How far a response must be verified. Default: sealed.")
    State until = State.SEALED;

    @Option(names = "--json", description = "Print each verdict as one line of JSON, and no other standard output.")
    boolean json;

    Policy readPolicy() {
        return readPolicy(policy);
    }

    static Policy readPolicy(Path policy) {
        try {
            return Policy.read(policy);
        } catch (IOException e) {
            throw Failure.cannot("read the policy", policy, e.getCause() instanceof MalformedException why ? why : e);
        }
    }

    int exitCode(Verdict verdict) {
        return switch (verdict.outcome()) {
            case SEALED -> Exit.VERIFIED;
            case PROVISIONAL -> until == State.PROVISIONAL ? Exit.VERIFIED : Exit.UNAVAILABLE;
            case REJECTED -> Exit.REJECTED;
            case UNAVAILABLE -> Exit.UNAVAILABLE;
        };
    }
}
