package dev.sporf;

import dev.sporf.internal.key.MemoryProtection;
import dev.sporf.internal.key.PoolSettings;
import dev.sporf.internal.paper.scheme.LongTermKey;
import dev.sporf.internal.paper.scheme.SchemeName;
import dev.sporf.internal.paper.stock.StockSettings;
import dev.sporf.internal.settings.Settings;
import dev.sporf.internal.settings.Values;
import java.time.Duration;
import java.util.Locale;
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
    static KeySettings of(Values values) {
        return new KeySettings(
                values.get(Settings.SCHEME),
                Optional.ofNullable(values.find(Settings.ISOLATION))
                        .map(word -> KeyIsolation.valueOf(word.toUpperCase(Locale.ROOT))),
                values.get(Settings.WORKERS),
                values.get(Settings.POOL_SIZE),
                values.get(Settings.PRECOMPUTE),
                values.get(Settings.REFILL_BELOW),
                values.get(Settings.MAX_KEY_WAIT),
                values.get(Settings.MAX_LEASE));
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
