package dev.sporf;

import dev.sporf.internal.epoch.EpochMaker;
import dev.sporf.internal.epoch.KeySchedule;
import dev.sporf.internal.epoch.LocalSigner;
import dev.sporf.internal.epoch.RunKeys;
import dev.sporf.internal.epoch.store.ProofStore;
import dev.sporf.internal.fleet.Fleet;
import dev.sporf.internal.key.P256Scheme;
import dev.sporf.internal.paper.stock.KeyStock;
import dev.sporf.internal.statics.StaticContent;
import java.util.List;
import java.util.Optional;

/** The parts of the epoch loop that outlast a stop and a start, so that an ended run's proofs are served. */
record Node(
        SporfSettings settings,
        ProofStore store,
        Optional<Fleet> fleet,
        LocalSigner signer,
        StaticContent staticContent,
        EpochMaker epochs) {
    static Node of(SporfSettings settings) {
        EpochSettings epoch = settings.epochs();
        ProofStore store = new ProofStore(epoch.maxProofMemory(), epoch.maxWaiting());
        LocalSigner signer = new LocalSigner(epoch.maxStaleness(), System::nanoTime);
        StaticContent staticContent = new StaticContent();
        staticContent.onChange(signer::wakeLoop);
        EpochMaker epochs = new EpochMaker(
                home -> keys(settings.keys(), home), List.of(staticContent), store, signer, epoch.timing());
        Optional<Fleet> fleet =
                settings.sharedStore().map(shared -> new Fleet(shared, epoch.sharedLifetimes(), epoch.maxWaiting()));
        return new Node(settings, store, fleet, signer, staticContent, epochs);
    }

    private static RunKeys keys(KeySettings keys, RunKeys.Home home) {
        return keys.stock()
                .<RunKeys>map(stock -> KeyStock.open(stock, home))
                .orElseGet(() -> new KeySchedule(P256Scheme.open(keys.pool(), keys.memoryProtection()), home));
    }
}
