package dev.sporf;

import dev.sporf.internal.epoch.Timing;
import dev.sporf.internal.fleet.Lifetimes;
import dev.sporf.internal.settings.Settings;
import dev.sporf.internal.settings.Values;
import java.time.Duration;
import java.util.Objects;

/** When to quote, and how many proofs to keep. */
record EpochSettings(Timing timing, Duration maxStaleness, long maxProofMemory, int maxWaiting) {
    /** Nearly all of it is the container's buffers. */
    private static final int BYTES_PER_WAITER = 128 << 10;

    static EpochSettings of(Values values) {
        Timing timing = new Timing(
                values.get(Settings.MIN_INTERVAL),
                values.get(Settings.REFRESH),
                values.get(Settings.KEY_LIFETIME),
                values.get(Settings.RETENTION));
        int maxWaiting = Objects.requireNonNullElse(
                values.find(Settings.MAX_WAITING),
                defaultMaxWaiting(Runtime.getRuntime().maxMemory()));
        return new EpochSettings(
                timing, values.get(Settings.MAX_STALENESS), values.get(Settings.MAX_PROOF_MEMORY), maxWaiting);
    }

    /** As many as a quarter of the heap holds, and no more than the daemon, whose waiters are on another's heap. */
    static int defaultMaxWaiting(long heap) {
        return (int) Math.max(1, Math.min(Values.IN_DAEMON.get(Settings.MAX_WAITING), heap / 4 / BYTES_PER_WAITER));
    }

    Lifetimes sharedLifetimes() {
        return Lifetimes.of(timing.retention(), timing.keyLifetime());
    }
}
