package dev.sporf.internal.epoch;

import dev.sporf.internal.epoch.store.NoProofException;
import dev.sporf.internal.protocol.proof.Lease;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The keys that may sign under the newest epoch. The defaults suit keys that never run out. Safe for any number of
 * threads.
 */
public interface QuotedKeys {
    /** Whether one of them signs at this attested time, or is worth waiting for. */
    boolean signAt(long nowMillis);

    /** The keys to try for one signature, in their order; none if none came in time. */
    List<? extends QuotedKey> take(Reservation reserved, Duration patience);

    /** How long a signature that has no patience of its own waits for a key. */
    default Duration maxWait() {
        return Duration.ZERO;
    }

    /** Keeps a key for a request, from the lease that it names if it can. Null if none came in time. */
    default @Nullable Reservation reserve(Supplier<@Nullable String> lease, Duration patience) {
        return Reservation.NONE;
    }

    /** Keeps up to this many keys for one client. */
    default Lease lease(int wanted) throws NoProofException {
        throw NoProofException.unknown("This server's scheme needs no leases: one key proof serves many responses.");
    }
}
