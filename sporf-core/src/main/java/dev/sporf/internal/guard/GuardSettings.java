package dev.sporf.internal.guard;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sporf.internal.protocol.puzzle.FvdsPublicKey;
import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.settings.Settings;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a guard behaves. Whoever reads these from a user checks them, and names them as that user does.
 *
 * @param reserved the percentage of each resource that only known clients may use, if there are any
 * @param logRate the log entries a second that may be downloaded in the long run
 * @param maxSpent how many solutions are remembered
 */
public record GuardSettings(
        Mode mode,
        Secret secret,
        List<FvdsPublicKey> knownClients,
        int minBits,
        int maxBits,
        int reserved,
        Duration lifetime,
        int logRate,
        int maxSpent) {
    public static final int DEFAULT_MIN_BITS = Settings.MIN_BITS.fallback();
    public static final int DEFAULT_MAX_BITS = Settings.MAX_BITS.fallback();
    public static final int DEFAULT_MAX_SPENT = 262_144;

    /** When to ask. */
    public enum Mode {
        AUTO,
        ALWAYS,
        OFF
    }

    /** What challenges are tagged with. */
    public record Secret(Bytes bytes) {
        public static final int MIN_LENGTH = 32;

        /** The shared one, or for null one that only this process knows. */
        public static Secret of(@Nullable String shared) {
            if (shared != null) {
                return new Secret(Bytes.of(shared.getBytes(UTF_8)));
            }
            byte[] random = new byte[MIN_LENGTH];
            new SecureRandom().nextBytes(random);
            return new Secret(Bytes.of(random));
        }

        @Override
        public String toString() {
            return "(hidden)";
        }
    }

    public static GuardSettings of(
            Mode mode, Secret secret, List<FvdsPublicKey> knownClients, int minBits, int maxBits) {
        return new GuardSettings(
                mode,
                secret,
                knownClients,
                minBits,
                maxBits,
                Settings.RESERVED.fallback(),
                Settings.PUZZLE_LIFETIME.fallback(),
                Settings.LOG_RATE.fallback(),
                DEFAULT_MAX_SPENT);
    }

    public static GuardSettings of(Mode mode) {
        return of(mode, Secret.of(null), List.of(), DEFAULT_MIN_BITS, DEFAULT_MAX_BITS);
    }
}
