package dev.sporf.spring.autoconfigure;

import dev.sporf.PuzzleMode;
import dev.sporf.PuzzleSettings;
import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The {@code sporf.puzzles.*} properties.
 *
 * @param mode When a request that would spend something scarce must first solve a puzzle.
 * @param secret At least 32 characters that the nodes behind one load balancer share. By default, each makes its own.
 * @param knownClients File with a known client's public key on each line.
 * @param minBits Difficulty of the easiest puzzle, which takes about 2 to the power of this many hashes.
 * @param maxBits Difficulty of the hardest puzzle.
 * @param reserved Percentage of each scarce resource that is kept for known clients, if there are any.
 * @param lifetime How long a challenge counts.
 * @param logRate Number of log entries a second that may be downloaded without puzzles.
 */
record PuzzleProperties(
        @DefaultValue("auto") PuzzleMode mode,
        @Nullable String secret,
        @Nullable String knownClients,
        @DefaultValue("16") int minBits,
        @DefaultValue("22") int maxBits,
        @DefaultValue("20") int reserved,
        @DefaultValue("30s") Duration lifetime,
        @DefaultValue("200000") int logRate) {

    PuzzleSettings toSettings() {
        return PuzzleSettings.builder()
                .mode(mode)
                .secret(secret == null || secret.isBlank() ? null : secret.strip())
                .knownClients(knownClients == null || knownClients.isBlank() ? null : Path.of(knownClients.strip()))
                .minBits(minBits)
                .maxBits(maxBits)
                .reserved(reserved)
                .lifetime(lifetime)
                .logRate(logRate)
                .build();
    }

    @Override
    public String toString() {
        return "PuzzleProperties[mode=" + mode + "]"; // Without the secret.
    }
}
