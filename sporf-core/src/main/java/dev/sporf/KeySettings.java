package dev.sporf;

import dev.sporf.internal.key.MemoryProtection;
import dev.sporf.internal.key.PoolSettings;
import dev.sporf.internal.paper.scheme.LongTermKey;
import dev.sporf.internal.paper.scheme.SchemeName;
import dev.sporf.internal.paper.stock.StockSettings;
import dev.sporf.internal.protocol.proof.Lease;
import java.time.Duration;
import java.util.Optional;

/**
 * The {@code sporf.keys} settings, but for the lifetime, which the epoch loop keeps.
 *
 * @param isolation empty means {@link KeyIsolation#MEMORY} where the native engine runs, and none elsewhere
 */
record KeySettings(
        String scheme,
        Optional<KeyIsolation> isolation,
        int workers,
        int poolSize,
        boolean precompute,
        int refillBelow,
        Duration maxWait,
        int maxLease) {
    KeySettings {
        SettingChecks.scheme(scheme, precompute);
        SettingChecks.range("sporf.keys.refill-below", refillBelow, 1, 100);
        SettingChecks.range("sporf.keys.max-lease", maxLease, 0, Lease.MAX_KEYS);
        SettingChecks.duration("sporf.keys.max-wait", maxWait, Duration.ZERO);
        SettingChecks.range("sporf.keys.workers", workers, 1, 256);
        SettingChecks.range("sporf.keys.pool-size", poolSize, 1, 1 << 24);
    }

    boolean areInDaemon() {
        return isolation.equals(Optional.of(KeyIsolation.PROCESS));
    }

    PoolSettings pool() {
        return new PoolSettings(workers, poolSize, precompute);
    }

    /** Present under one of the paper's schemes. */
    Optional<StockSettings> stock() {
        return SchemeName.parse(scheme)
                .map(name ->
                        new StockSettings(name, workers, poolSize, refillBelow, maxWait, maxLease, this::generate));
    }

    MemoryProtection memoryProtection() {
        return isolation
                .map(chosen -> switch (chosen) {
                    case NONE -> MemoryProtection.OFF;
                    case MEMORY -> MemoryProtection.REQUIRED;
                    case PROCESS -> MemoryProtection.IF_NATIVE;
                })
                .orElse(MemoryProtection.IF_NATIVE);
    }

    private LongTermKey generate(SchemeName name) {
        return LongTermKey.generate(name, memoryProtection());
    }
}
