package dev.sporf.internal.key;

import static java.util.stream.Collectors.joining;

import java.util.Arrays;
import java.util.stream.Stream;

/**
 * The safeguards that keys really have, which may be fewer than were asked for.
 *
 * @param bits one for each {@link Safeguard}, as the native library reports them
 */
public record Protection(int bits) {
    /** That of keys on the Java heap. */
    public static final Protection NONE = new Protection(0);

    /** What both have. */
    public Protection and(Protection other) {
        return new Protection(bits & other.bits);
    }

    boolean has(Safeguard safeguard) {
        return (bits & safeguard.bit) != 0;
    }

    /** The value of {@code sporf.keys.isolation} that is in force, and then what it has and lacks. */
    @Override
    public String toString() {
        if (!has(Safeguard.OFF_HEAP)) {
            return "none (on the Java heap)";
        }
        if (!has(Safeguard.GUARDED)) {
            return "none (in ordinary native memory)";
        }
        String had = safeguards(true).map(safeguard -> safeguard.had).collect(joining(", "));
        String lacked = safeguards(false).map(safeguard -> safeguard.lacked).collect(joining("; "));
        return "memory (" + had + (lacked.isEmpty() ? "" : "; but " + lacked) + ")";
    }

    private Stream<Safeguard> safeguards(boolean had) {
        return Arrays.stream(Safeguard.values()).filter(safeguard -> has(safeguard) == had);
    }
}
