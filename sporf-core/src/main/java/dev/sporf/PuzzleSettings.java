package dev.sporf;

import dev.sporf.internal.guard.GuardFiles;
import dev.sporf.internal.guard.GuardSettings;
import dev.sporf.internal.guard.GuardSettings.Secret;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How a server keeps floods away from what is scarce. Immutable. Errors name a setting by its Spring Boot property. */
public final class PuzzleSettings {
    private final PuzzleMode mode;
    private final @Nullable String secret;
    private final @Nullable Path knownClients;
    private final int minBits;
    private final int maxBits;
    private final int reserved;
    private final Duration lifetime;
    private final int logRate;

    private PuzzleSettings(Builder given) {
        mode = given.mode;
        secret = given.secret;
        knownClients = given.knownClients;
        minBits = given.minBits;
        maxBits = given.maxBits;
        reserved = given.reserved;
        lifetime = given.lifetime;
        logRate = given.logRate;
        SettingChecks.range("sporf.puzzles.max-bits", maxBits, 0, GuardSettings.MOST_BITS);
        SettingChecks.range("sporf.puzzles.min-bits", minBits, 0, GuardSettings.MOST_BITS);
        if (minBits > maxBits) {
            throw new IllegalArgumentException("sporf.puzzles.min-bits is " + minBits
                    + ", but must be at most sporf.puzzles.max-bits, which is " + maxBits);
        }
        SettingChecks.range("sporf.puzzles.reserved", reserved, 0, GuardSettings.MOST_RESERVED);
        SettingChecks.duration("sporf.puzzles.lifetime", lifetime, Duration.ofSeconds(1));
        SettingChecks.range("sporf.puzzles.log-rate", logRate, 1, Integer.MAX_VALUE);
        if (secret != null && secret.length() < Secret.MIN_LENGTH) {
            throw new IllegalArgumentException("sporf.puzzles.secret has " + secret.length()
                    + " characters, but needs at least " + Secret.MIN_LENGTH
                    + ". Make one with: openssl rand -base64 32");
        }
    }

    /** {@return a builder that holds the defaults} */
    public static Builder builder() {
        return new Builder();
    }

    PuzzleMode mode() {
        return mode;
    }

    boolean hasSharedSecret() {
        return secret != null;
    }

    /** Reads the known clients' keys. */
    GuardSettings load() throws IOException {
        return new GuardSettings(
                GuardSettings.Mode.valueOf(mode.name()),
                Secret.of(secret),
                knownClients == null ? List.of() : GuardFiles.knownClients("sporf.puzzles.known-clients", knownClients),
                minBits,
                maxBits,
                reserved,
                lifetime,
                logRate,
                GuardSettings.DEFAULT_MAX_SPENT);
    }

    /** Collects settings. {@link #build} checks them. */
    public static final class Builder {
        private PuzzleMode mode = PuzzleMode.AUTO;
        private @Nullable String secret;
        private @Nullable Path knownClients;
        private int minBits = GuardSettings.DEFAULT_MIN_BITS;
        private int maxBits = GuardSettings.DEFAULT_MAX_BITS;
        private int reserved = GuardSettings.DEFAULT_RESERVED;
        private Duration lifetime = GuardSettings.DEFAULT_LIFETIME;
        private int logRate = GuardSettings.DEFAULT_LOG_RATE;

        private Builder() {}

        /** When to ask; {@link PuzzleMode#AUTO} by default. */
        public Builder mode(PuzzleMode mode) {
            this.mode = mode;
            return this;
        }

        /** At least 32 characters that the nodes behind one load balancer share. By default, each makes its own. */
        public Builder secret(@Nullable String secret) {
            this.secret = secret;
            return this;
        }

        /** A file with a known client's public key on each line, which {@link Sporf#create} reads. */
        public Builder knownClients(@Nullable Path file) {
            this.knownClients = file;
            return this;
        }

        /** The easiest puzzle takes about 2 to the power of this many hashes; 16 by default. */
        public Builder minBits(int minBits) {
            this.minBits = minBits;
            return this;
        }

        /** The same for the hardest; 22 by default. */
        public Builder maxBits(int maxBits) {
            this.maxBits = maxBits;
            return this;
        }

        /** The percentage of each resource that is kept for known clients, if there are any; 20 by default. */
        public Builder reserved(int percent) {
            this.reserved = percent;
            return this;
        }

        /** How long a challenge counts; 30 seconds by default. */
        public Builder lifetime(Duration lifetime) {
            this.lifetime = lifetime;
            return this;
        }

        /** The log entries a second that may be downloaded without puzzles; 200,000 by default. */
        public Builder logRate(int entriesPerSecond) {
            this.logRate = entriesPerSecond;
            return this;
        }

        /**
         * Checks the settings.
         *
         * @throws IllegalArgumentException naming the first one that cannot work
         */
        public PuzzleSettings build() {
            return new PuzzleSettings(this);
        }
    }
}
