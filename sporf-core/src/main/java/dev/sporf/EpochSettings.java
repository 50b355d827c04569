package dev.sporf;

import dev.sporf.internal.epoch.Timing;
import dev.sporf.internal.fleet.Lifetimes;
import java.time.Duration;

/** When to quote, and how many proofs to keep. */
record EpochSettings(Timing timing, Duration maxStaleness, long maxProofMemory, int maxWaiting) {
    static final int MOST_WAITING_BY_DEFAULT = 4096;

    /** Nearly all of it is the container's buffers. */
    private static final int BYTES_PER_WAITER = 128 << 10;

    EpochSettings {
        SettingChecks.range("sporf.proofs.max-memory", maxProofMemory, 1024, Long.MAX_VALUE);
        SettingChecks.range("sporf.proofs.max-waiting", maxWaiting, 1, Integer.MAX_VALUE);
        SettingChecks.duration("sporf.keys.lifetime", timing.keyLifetime(), Duration.ofSeconds(1));
        SettingChecks.duration("sporf.epoch.min-interval", timing.minInterval(), Duration.ZERO);
        SettingChecks.duration("sporf.epoch.refresh", timing.refresh(), Duration.ofMillis(10));
        SettingChecks.duration("sporf.epoch.max-staleness", maxStaleness, Duration.ofMillis(100));
        SettingChecks.duration("sporf.epoch.retention", timing.retention(), Duration.ofMillis(100));
        SettingChecks.shorter("sporf.epoch.refresh", timing.refresh(), "sporf.epoch.max-staleness", maxStaleness);
        SettingChecks.shorter(
                "sporf.epoch.min-interval", timing.minInterval(), "sporf.epoch.max-staleness", maxStaleness);
        SettingChecks.shorter(
                "sporf.epoch.min-interval", timing.minInterval(), "sporf.keys.lifetime", timing.keyLifetime());
    }

    /** As many as a quarter of the heap holds. */
    static int defaultMaxWaiting(long heap) {
        return (int) Math.max(1, Math.min(MOST_WAITING_BY_DEFAULT, heap / 4 / BYTES_PER_WAITER));
    }

    Lifetimes sharedLifetimes() {
        return Lifetimes.of(timing.retention(), timing.keyLifetime());
    }
}
