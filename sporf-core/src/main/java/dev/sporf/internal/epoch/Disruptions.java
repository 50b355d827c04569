package dev.sporf.internal.epoch;

import dev.sporf.internal.machine.time.TimeReading;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What the server signs through, but may make clients reject it. It cannot know whether they do, so it tells of each
 * for a while. One thread notes, and any may ask.
 */
final class Disruptions {
    private static final Logger log = LoggerFactory.getLogger(Disruptions.class);

    private static final Duration TOLD_FOR = Duration.ofMinutes(5);

    /** More than a slow answer from a time server can account for. */
    private static final Duration LEAST_STEP = Duration.ofSeconds(10);

    private record Disruption(String words, long nanoTime) {}

    private final LongSupplier nanoTime;
    private @Nullable TimeReading lastTime;
    private volatile @Nullable Disruption reset;
    private volatile @Nullable Disruption step;
    private volatile @Nullable Disruption restore;

    Disruptions(LongSupplier nanoTime) {
        this.nanoTime = nanoTime;
    }

    void noteReset() {
        reset = tell("The TPM was reset or restarted, so Sporf erased its keys and began a new run");
    }

    void noteRestore(String sign) {
        restore = tell(sign + ". A snapshot may have been restored, so Sporf erased its keys and began a new run");
    }

    /** Says how the attested time stepped since the last call, if it did. */
    Optional<String> step(TimeReading time) {
        long millis = lastTime == null ? 0 : time.time().unixMillis() - lastTime.unixMillisAt(time.nanoTime());
        lastTime = time;
        return Math.abs(millis) < LEAST_STEP.toMillis()
                ? Optional.empty()
                : Optional.of("The attested time stepped " + (millis > 0 ? "forward" : "back") + " by "
                        + Math.round(Math.abs(millis) / 1e3) + " s");
    }

    void noteStep(String words) {
        step = tell(words + ". If it is wrong now, clients reject responses as stale");
    }

    List<String> recent() {
        long now = nanoTime.getAsLong();
        return Stream.of(reset, step, restore)
                .filter(Objects::nonNull)
                .filter(told -> now - told.nanoTime() < TOLD_FOR.toNanos())
                .map(Disruption::words)
                .toList();
    }

    private Disruption tell(String words) {
        log.warn(words);
        return new Disruption(words, nanoTime.getAsLong());
    }
}
