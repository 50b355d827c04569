package dev.sporf.internal.epoch;

import dev.sporf.internal.protocol.http.Tag;
import dev.sporf.internal.protocol.stream.BlockBase;
import dev.sporf.internal.protocol.wire.RunId;
import java.time.Duration;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What the filter asks to sign: the {@link LocalSigner} in this process, or the one in the daemon. It takes messages and
 * never hashes, and supplies the time and the key itself.
 */
public interface Signer {
    /** Whether a response made now could be proved. It does not block. */
    boolean isFresh();

    /** Why it is not fresh, in a sentence for a stranger. */
    String staleness();

    /**
     * Keeps a one-time key for a request, if the scheme cannot make one in line.
     *
     * @param lease gives the lease that the request names, if any
     * @param mayWait whether to wait for the next epoch's keys when none is ready
     * @return null if no key came in time
     */
    @Nullable
    Reservation reserve(Supplier<@Nullable String> lease, boolean mayWait);

    /**
     * Completes a signature base with its parameters, signs it, and enters the response into the tree. If the base
     * covers a nonce, a quote follows at once.
     *
     * @param lines the base's line for each component, each ending in a line feed
     * @param components the inner list that names them
     * @param patience how long to wait when no key is live
     * @return null if no key came in time
     */
    @Nullable
    SignedResponse sign(String lines, String components, Tag tag, Reservation reserved, Duration patience);

    /**
     * Signs a stream's block, and enters it into the tree.
     *
     * @param demanded whether the stream's request had a nonce, so that a quote should follow at once
     * @return null unless this is still that run, its newest epoch is fresh, and a key came in time
     */
    @Nullable
    SignedEvent signEvent(RunId run, BlockBase base, boolean demanded);
}
