package dev.sporf.internal.daemon.server;

import static java.util.Objects.requireNonNull;

import dev.sporf.internal.fleet.Fleet;
import dev.sporf.internal.fleet.Publisher;
import dev.sporf.store.SharedStore;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * The daemon's part in a fleet, which begins when the first application brings a shared store. It goes through the
 * application that has been connected longest, so that a newcomer cannot disturb it.
 */
final class Sharing implements SharedStore {
    private final Services services;
    private final Set<RelayedStore> relays = new CopyOnWriteArraySet<>();
    private final AtomicReference<@Nullable Fleet> fleet = new AtomicReference<>();

    private volatile String name = "";
    private @Nullable Publisher publisher;

    Sharing(Services services) {
        this.services = services;
    }

    Fleet fleetFor(RelayedStore relay) {
        if (fleet.get() == null) {
            name = relay.name();
            fleet.compareAndSet(null, new Fleet(this, services.sharedLifetimes(), services.maxWaiting()));
        }
        return requireNonNull(fleet.get());
    }

    /** Takes this way to the store, and waits briefly for a round of writes. */
    void join(RelayedStore relay) {
        relays.add(relay);
        if (relay.isClosed()) {
            leave(relay);
        } else if (!begin(relay)) {
            flushIfShared();
        }
    }

    void leave(RelayedStore relay) {
        relays.remove(relay);
    }

    void flushIfShared() {
        publisher().ifPresent(Publisher::flush);
    }

    void close() {
        publisher().ifPresent(Publisher::close);
    }

    @Override
    public void put(List<Entry> entries) throws IOException {
        relay().put(entries);
    }

    @Override
    public List<byte[]> get(List<String> keys, int maxBytes) throws IOException {
        return relay().get(keys, maxBytes);
    }

    @Override
    public boolean renew(List<String> keys, Duration lifetime) throws IOException {
        return relay().renew(keys, lifetime);
    }

    @Override
    public String name() {
        return name;
    }

    /** Returns false if it had begun already. */
    private synchronized boolean begin(RelayedStore relay) {
        if (publisher != null) {
            return false;
        }
        publisher = fleetFor(relay).share(services.store());
        return true;
    }

    private synchronized Optional<Publisher> publisher() {
        return Optional.ofNullable(publisher);
    }

    private RelayedStore relay() throws IOException {
        return relays.stream()
                .findFirst()
                .orElseThrow(() -> new IOException("no application that can reach it is connected"));
    }
}
