package dev.sporf.internal.protocol.envelope;

import dev.sporf.internal.protocol.wire.JsonValue;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/** A signed policy's place in its series, and its life. */
public record PolicyTerm(long sequence, Instant issued, Instant expires) {
    public static final String PAYLOAD_TYPE = "application/vnd.sporf.policy+json";

    /** The most that a signed policy may take, with its handovers. */
    public static final int MAX_ENVELOPE_BYTES = 32 << 20;

    /** Reads it from a signed policy's payload. */
    public static PolicyTerm read(JsonValue payload) {
        return new PolicyTerm(
                payload.get("sequence").number(),
                Instant.ofEpochSecond(payload.get("issued").number()),
                Instant.ofEpochSecond(payload.get("expires").number()));
    }

    public boolean hasExpired(Instant now) {
        return !now.isBefore(expires);
    }

    /** Whether it is in the last quarter of its life or in its last six hours, or has expired. */
    public boolean isExpiring(Instant now) {
        Duration left = Duration.between(now, expires);
        return left.compareTo(Duration.between(issued, expires).dividedBy(4)) <= 0 || left.toHours() < 6;
    }

    /** What to tell its publisher, if it is expiring. */
    public Optional<String> warning(Instant now) {
        if (hasExpired(now)) {
            return Optional.of("policy " + sequence + " expired at " + expires
                    + ", so clients give no verdicts; sign it again with a higher sequence");
        }
        return isExpiring(now)
                ? Optional.of("policy " + sequence + " is about to expire, at " + expires
                        + "; sign it again with a higher sequence")
                : Optional.empty();
    }
}
