package dev.sporf;

import dev.sporf.internal.epoch.Epochs;
import dev.sporf.internal.epoch.Signer;
import dev.sporf.internal.epoch.store.ProofStore;
import dev.sporf.internal.fleet.Fleet;
import dev.sporf.internal.key.Scheme;
import dev.sporf.internal.key.Schemes;
import java.util.Optional;
import java.util.function.Supplier;

/** The parts of the epoch loop that outlast a stop and a start, so that an ended run's proofs are served. */
record Node(SporfSettings settings, ProofStore store, Optional<Fleet> fleet, Signer signer, Epochs epochs) {
    static Node of(SporfSettings settings) {
        KeySettings keys = settings.keys();
        EpochSettings epoch = settings.epochs();
        ProofStore store = new ProofStore(epoch.maxProofMemory(), epoch.maxWaiting());
        Signer signer = new Signer(epoch.maxStaleness(), System::nanoTime);
        Supplier<Scheme> schemes = () -> Schemes.open(keys.scheme(), keys.pool(), keys.memoryProtection());
        Epochs epochs = keys.stock()
                .map(stock -> new Epochs(stock, store, signer, epoch.timing(), System::nanoTime))
                .orElseGet(() -> new Epochs(schemes, store, signer, epoch.timing(), System::nanoTime));
        Optional<Fleet> fleet =
                settings.sharedStore().map(shared -> new Fleet(shared, epoch.sharedLifetimes(), epoch.maxWaiting()));
        return new Node(settings, store, fleet, signer, epochs);
    }
}
