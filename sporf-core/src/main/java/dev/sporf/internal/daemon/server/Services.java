package dev.sporf.internal.daemon.server;

import dev.sporf.internal.epoch.LocalSigner;
import dev.sporf.internal.epoch.LoopStatus;
import dev.sporf.internal.epoch.store.ProofStore;
import dev.sporf.internal.fleet.Lifetimes;
import dev.sporf.internal.machine.root.EnrolmentService;
import dev.sporf.internal.protocol.proof.KeyLeaf;
import java.time.Duration;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/**
 * The epoch loop, as far as applications may reach it.
 *
 * @param maxKeyWait how long a request may wait for one of the paper's one-time keys
 * @param sealAll waits a bounded time until every response so far is sealed, and says whether it is
 */
public record Services(
        String scheme,
        Duration maxKeyWait,
        LocalSigner signer,
        ProofStore store,
        int maxWaiting,
        Lifetimes sharedLifetimes,
        Supplier<Optional<EnrolmentService>> enrolment,
        BooleanSupplier sealAll,
        Supplier<LoopStatus> status) {
    /** Whether signatures need a key from the stock, for which they may have to wait. */
    boolean isStocked() {
        return !scheme.equals(KeyLeaf.ECDSA_P256);
    }
}
