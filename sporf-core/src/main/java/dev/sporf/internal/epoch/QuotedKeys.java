package dev.sporf.internal.epoch;

import dev.sporf.internal.epoch.store.RunProofs;
import dev.sporf.internal.machine.time.TimeReading;
import dev.sporf.internal.paper.stock.KeyStock;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the newest epoch allows: these keys may sign, and their responses go into this run's tree.
 *
 * @param keys the default scheme's, oldest first
 * @param stock what signs in their place under one of the paper's schemes
 */
record QuotedKeys(
        RunProofs proofs, List<ScheduledKey> keys, @Nullable KeyStock stock, TimeReading time) {
    /** The key whose turn it is, or null when all have retired. */
    @Nullable
    ScheduledKey at(long nowMillis) {
        for (ScheduledKey key : keys) {
            if (nowMillis < key.retiresAtMillis()) {
                return key;
            }
        }
        return null;
    }
}
