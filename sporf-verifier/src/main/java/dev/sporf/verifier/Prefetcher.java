package dev.sporf.verifier;

import dev.sporf.internal.protocol.proof.KeyLeaf;
import dev.sporf.verifier.internal.message.Cache;
import dev.sporf.verifier.internal.message.Target;
import java.time.Clock;
import java.time.Instant;
import java.util.Optional;

/** Leases keys from the servers that have been seen to use a one-time key for each response. */
final class Prefetcher {
    private static final int KEPT_ORIGINS = 64;

    private final Cache<String, LeaseHolder> holders = Cache.ofEntries(KEPT_ORIGINS);
    private final ServerProofs proofs;
    private final Clock clock;
    private final int leaseSize;

    Prefetcher(ServerProofs proofs, Clock clock, int leaseSize) {
        this.proofs = proofs;
        this.clock = clock;
        this.leaseSize = leaseSize;
    }

    /** Takes note of a key that the policy allows, and of where its proof was. */
    void saw(ProvedKey key, Target base) {
        if (leaseSize == 0 || key.leaf().alg().equals(KeyLeaf.ECDSA_P256)) {
            return;
        }
        Instant now = clock.instant();
        Optional<LeaseHolder> holder = holders.find(base.origin());
        if (holder.isPresent() && holder.get().base().equals(base)) {
            holder.get().answeredAt(now);
        } else if (holder.isEmpty() || holder.get().isIdleAt(now)) {
            // Two busy applications on one origin must not keep dropping each other's lease.
            holders.put(base.origin(), new LeaseHolder(base, now));
        }
    }

    /** The lease that a request should name. It may be fetched first. */
    Optional<String> leaseFor(Target request) {
        return holders.find(request.origin())
                .filter(holder -> holder.serves(request))
                .flatMap(holder -> holder.next(clock, () -> proofs.lease(holder.base(), leaseSize)));
    }
}
