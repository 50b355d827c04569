package dev.sporf.internal.machine.time;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.time.Duration;
import java.util.Optional;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The wall clock, less any jump ahead that has not lasted. A time that is too early only makes a proof stale; one that
 * is too late makes it fresh on a day when the server may run anything. So a step back is followed at once, and a step
 * forward only once it has stood for {@link #PROBATION}. One thread reads it at a time.
 */
final class SteadyClock {
    static final Duration PROBATION = Duration.ofMinutes(5);

    private static final Logger LOG = LoggerFactory.getLogger(SteadyClock.class);

    /** Well within what verifiers allow for. Smaller steps add up to it. */
    private static final long TOLERANCE_MILLIS = 2_000;

    /** A time, and the monotonic clock just after it, so that counting on from there never runs ahead. */
    record Now(long unixMillis, long nanoTime) {}

    /** How far the wall clock is ahead of the time that has elapsed here, and since when. */
    private record Offset(long millis, long since) {
        boolean isNear(Offset other) {
            return Math.abs(millis - other.millis) <= TOLERANCE_MILLIS;
        }
    }

    private final LongSupplier wallMillis;
    private final LongSupplier nanoTime;
    private final LongSupplier asleepMillis;
    private @Nullable Offset trusted;
    private @Nullable Offset onProbation;
    private volatile @Nullable String warning;

    /** The monotonic clock stands still in a suspend, so {@code asleepMillis} counts that time. */
    SteadyClock(LongSupplier wallMillis, LongSupplier nanoTime, LongSupplier asleepMillis) {
        this.wallMillis = wallMillis;
        this.nanoTime = nanoTime;
        this.asleepMillis = asleepMillis;
    }

    Now now() {
        long wall = wallMillis.getAsLong();
        long asleep = asleepMillis.getAsLong();
        long nanos = nanoTime.getAsLong();
        long awake = NANOSECONDS.toMillis(nanos);
        Offset offset = new Offset(wall - awake - asleep, awake);
        long ahead = offset.millis() - trust(offset).millis();
        if (ahead <= TOLERANCE_MILLIS) {
            warning = null;
            return new Now(wall, nanos);
        }
        warn(ahead);
        return new Now(wall - ahead, nanos);
    }

    /** Says so while it holds the time back. */
    Optional<String> warning() {
        return Optional.ofNullable(warning);
    }

    // A step back has its probation too, so that the clock's return from a short fault is no jump ahead.
    private Offset trust(Offset offset) {
        if (trusted == null) {
            trusted = offset;
        }
        if (offset.isNear(trusted)) {
            onProbation = null;
        } else if (onProbation == null || !offset.isNear(onProbation)) {
            onProbation = offset;
        } else if (offset.since() - onProbation.since() >= PROBATION.toMillis()) {
            trusted = offset;
        }
        return trusted;
    }

    private void warn(long aheadMillis) {
        String words = "The wall clock jumped ahead by " + Math.round(aheadMillis / 1e3)
                + " s. The attested time follows" + " once that has lasted " + PROBATION.toMinutes()
                + " minutes. If the clock is right, restart to follow now";
        if (warning == null) {
            LOG.warn(words);
        }
        warning = words;
    }
}
