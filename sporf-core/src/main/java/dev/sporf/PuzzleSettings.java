package dev.sporf;

import dev.sporf.internal.guard.GuardFiles;
import dev.sporf.internal.guard.GuardSettings;
import dev.sporf.internal.guard.GuardSettings.Secret;
import dev.sporf.internal.settings.Kind;
import dev.sporf.internal.settings.Setting;
import dev.sporf.internal.settings.Settings;
import dev.sporf.internal.settings.Values;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** How a server keeps floods away from what is scarce. Immutable. Errors name a setting by its Spring Boot property. */
public final class PuzzleSettings {
    private final Values values;

    PuzzleSettings(Values values) {
        this.values = values;
        values.check();
        int minBits = values.get(Settings.MIN_BITS);
        int maxBits = values.get(Settings.MAX_BITS);
        if (minBits > maxBits) {
            throw Kind.refuse(
                    Settings.MIN_BITS.name(),
                    minBits,
                    "must be at most " + Settings.MAX_BITS.name() + ", which is " + maxBits);
        }
        String secret = values.find(Settings.PUZZLE_SECRET);
        if (secret != null && secret.length() < Secret.MIN_LENGTH) {
            throw new IllegalArgumentException(Settings.PUZZLE_SECRET.name() + " has " + secret.length()
                    + " characters, but needs at least " + Secret.MIN_LENGTH
                    + ". Make one with: openssl rand -base64 32");
        }
    }

    /** {@return a builder that holds the defaults} */
    public static Builder builder() {
        return new Builder();
    }

    /** The others, with these puzzles in place of theirs. */
    Values putInto(Values others) {
        for (Setting<?> setting : Settings.all()) {
            if (setting.name().startsWith("sporf.puzzles.")) {
                others = others.taking(setting, values);
            }
        }
        return others;
    }

    PuzzleMode mode() {
        return PuzzleMode.valueOf(values.get(Settings.PUZZLE_MODE).toUpperCase(Locale.ROOT));
    }

    boolean hasSharedSecret() {
        return values.find(Settings.PUZZLE_SECRET) != null;
    }

    /** Reads the known clients' keys. */
    GuardSettings load() throws IOException {
        Path knownClients = values.find(Settings.KNOWN_CLIENTS);
        return new GuardSettings(
                GuardSettings.Mode.valueOf(mode().name()),
                Secret.of(values.find(Settings.PUZZLE_SECRET)),
                knownClients == null ? List.of() : GuardFiles.knownClients(Settings.KNOWN_CLIENTS.name(), knownClients),
                values.get(Settings.MIN_BITS),
                values.get(Settings.MAX_BITS),
                values.get(Settings.RESERVED),
                values.get(Settings.PUZZLE_LIFETIME),
                values.get(Settings.LOG_RATE),
                GuardSettings.DEFAULT_MAX_SPENT);
    }

    /** Collects settings. {@link #build} checks them. {@code docs/configuration.md} lists the defaults. */
    public static final class Builder {
        private Values values = Values.DEFAULTS;

        private Builder() {}

        private <T> Builder set(Setting<T> setting, @Nullable T value) {
            values = values.with(setting, value);
            return this;
        }

        /** When to ask. */
        public Builder mode(PuzzleMode mode) {
            return set(Settings.PUZZLE_MODE, mode.name().toLowerCase(Locale.ROOT));
        }

        /** At least 32 characters that the nodes behind one load balancer share. By default, each makes its own. */
        public Builder secret(@Nullable String secret) {
            return set(Settings.PUZZLE_SECRET, secret);
        }

        /** A file with a known client's public key on each line, which {@link Sporf#create} reads. */
        public Builder knownClients(@Nullable Path file) {
            return set(Settings.KNOWN_CLIENTS, file);
        }

        /** The easiest puzzle takes about 2 to the power of this many hashes. */
        public Builder minBits(int minBits) {
            return set(Settings.MIN_BITS, minBits);
        }

        /** The same for the hardest. */
        public Builder maxBits(int maxBits) {
            return set(Settings.MAX_BITS, maxBits);
        }

        /** The percentage of each resource that is kept for known clients, if there are any. */
        public Builder reserved(int percent) {
            return set(Settings.RESERVED, percent);
        }

        /** How long a challenge counts. */
        public Builder lifetime(Duration lifetime) {
            return set(Settings.PUZZLE_LIFETIME, lifetime);
        }

        /** The log entries a second that may be downloaded without puzzles. */
        public Builder logRate(int entriesPerSecond) {
            return set(Settings.LOG_RATE, entriesPerSecond);
        }

        /**
         * Checks the settings.
         *
         * @throws IllegalArgumentException naming the first one that cannot work
         */
        public PuzzleSettings build() {
            return new PuzzleSettings(values);
        }
    }
}
