package dev.sporf.verifier.internal.cli;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How {@code sign} and {@code publish} sign a policy, and where they put it. */
final class SignOptions {
    @Option(names = "--key", paramLabel = "FILE", description = "A publisher's private key. Repeatable.")
    List<Path> keys = new ArrayList<>();

    @Option(names = "--unsigned", description = "In place of --key: leave all the signing to policy cosign.")
    boolean unsigned;

    @Option(
            names = "--sequence",
            paramLabel = "N",
            description = "Above every one published so far. By default, one more than that of OUT.")
    @Nullable
    Long sequence;

    @Option(
            names = "--expires",
            required = true,
            paramLabel = "DURATION",
            converter = Lifetime.class,
            description = "How long clients may use it, such as 90s, 30m, 12h or 7d.")
    Duration life = Duration.ZERO;

    @Option(
            names = "--handover",
            paramLabel = "FILE",
            description = "A change of keys to carry, from policy handover. Those in OUT are kept. Repeatable.")
    List<Path> handovers = new ArrayList<>();

    @Option(
            names = {"-o", "--output"},
            required = true,
            paramLabel = "OUT",
            description = "For the signed policy. It is replaced in one step, so it can be the file that is served.")
    Path output = Path.of("");

    Publication publication() {
        if (keys.isEmpty() != unsigned) {
            throw Failure.usage("give either --key, or --unsigned if the keys are elsewhere");
        }
        return new Publication(output, keys, sequence, life, handovers);
    }
}
