package dev.sporf;

import dev.sporf.internal.epoch.Epochs;
import dev.sporf.internal.epoch.Gate;
import dev.sporf.internal.epoch.Signer;
import dev.sporf.internal.key.Scheme;
import dev.sporf.internal.key.Schemes;
import dev.sporf.internal.servlet.AllowedOrigins;
import dev.sporf.internal.servlet.OpenStreams;
import dev.sporf.internal.shared.Fleet;
import dev.sporf.internal.shared.Lifetimes;
import dev.sporf.internal.store.ProofStore;
import java.util.Optional;
import java.util.function.Supplier;

/** The parts that outlast a stop and a start, so that filters keep working and an ended run's proofs are served. */
record Node(
        SporfSettings settings,
        ProofStore store,
        Optional<Fleet> fleet,
        Signer signer,
        Gate gate,
        Epochs epochs,
        AllowedOrigins origins,
        OpenStreams streams) {
    static Node of(SporfSettings settings) {
        ProofStore store = new ProofStore(settings.maxProofMemory(), settings.maxWaiting());
        Signer signer = new Signer(settings.maxStaleness(), System::nanoTime);
        Supplier<Scheme> schemes = () -> Schemes.open(settings.scheme(), settings.pool());
        Epochs epochs = settings.stock()
                .map(stock -> new Epochs(stock, store, signer, settings.timing(), System::nanoTime))
                .orElseGet(() -> new Epochs(schemes, store, signer, settings.timing(), System::nanoTime));
        Lifetimes lifetimes =
                Lifetimes.of(settings.timing().retention(), settings.timing().keyLifetime());
        return new Node(
                settings,
                store,
                settings.sharedStore().map(shared -> new Fleet(shared, lifetimes, settings.maxWaiting())),
                signer,
                new Gate(signer),
                epochs,
                new AllowedOrigins(),
                new OpenStreams(settings.heartbeat()));
    }
}
