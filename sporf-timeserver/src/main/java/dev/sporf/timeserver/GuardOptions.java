package dev.sporf.timeserver;

import dev.sporf.internal.guard.GuardFiles;
import dev.sporf.internal.guard.GuardSettings;
import dev.sporf.internal.guard.GuardSettings.Mode;
import dev.sporf.internal.guard.GuardSettings.Secret;
import dev.sporf.internal.protocol.puzzle.Challenge;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The command line's options for puzzles. */
final class GuardOptions {
    @Option(
            names = "--puzzles",
            paramLabel = "MODE",
            description = "When costly requests must solve a puzzle: auto, always or off. Default: auto.")
    Mode mode = Mode.AUTO;

    @Option(names = "--puzzle-min-bits", paramLabel = "BITS", description = "The easiest. Default: ${DEFAULT-VALUE}.")
    int minBits = GuardSettings.DEFAULT_MIN_BITS;

    @Option(names = "--puzzle-max-bits", paramLabel = "BITS", description = "The hardest. Default: ${DEFAULT-VALUE}.")
    int maxBits = GuardSettings.DEFAULT_MAX_BITS;

    @Option(
            names = "--puzzle-secret-file",
            paramLabel = "FILE",
            description = "A secret that the servers behind one address share. Default: a random one.")
    @Nullable
    Path secretFile;

    @Option(
            names = "--known-clients",
            paramLabel = "FILE",
            description = "Public keys of the clients that have a reserved share, one to a line.")
    @Nullable
    Path knownClients;

    Optional<String> mistake() {
        if (minBits >= 0 && minBits <= maxBits && maxBits <= Challenge.MOST_SET_BITS) {
            return Optional.empty();
        }
        return Optional.of("--puzzle-min-bits and --puzzle-max-bits must be in order, from 0 to "
                + Challenge.MOST_SET_BITS + ", not " + minBits + " and " + maxBits + ".");
    }

    GuardSettings load() throws IOException {
        return GuardSettings.of(
                mode,
                secretFile == null ? Secret.of(null) : GuardFiles.secret("--puzzle-secret-file", secretFile),
                knownClients == null ? List.of() : GuardFiles.knownClients("--known-clients", knownClients),
                minBits,
                maxBits);
    }
}
