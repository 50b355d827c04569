package dev.sporf.internal.epoch;

import dev.sporf.internal.key.PoolStatus;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * How an epoch loop is doing at one moment, wherever it runs.
 *
 * @param outage why the loop cannot be reached; all else is then unknown, or as it last was
 * @param delay what the next fresh epoch is waiting for, while nothing has failed
 */
public record LoopStatus(
        Optional<String> outage,
        Quoting quoting,
        Time time,
        Keys keys,
        Store store,
        String delay,
        List<String> warnings) {
    public LoopStatus with(Store other) {
        return new LoopStatus(outage, quoting, time, keys, other, delay, warnings);
    }

    /** The root, and its epochs. */
    public record Quoting(
            String root, boolean softwareRoot, long epochs, Optional<Duration> epochAge, Optional<String> trouble) {}

    /** Where time comes from. */
    public record Time(String source, List<String> failingServers, Optional<String> trouble) {}

    /** What signs. */
    public record Keys(String engine, boolean beingMade, PoolStatus pool, long signatures) {}

    /** Where proofs are kept. */
    public record Store(String name, Optional<String> trouble, long retainedLeaves, int waiting) {}
}
