package dev.sporf.internal.paper.stock;

import dev.sporf.internal.paper.scheme.OneTimeKey;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Where each unused key is: new, on its way into an epoch, ready, or leased. A key is in one place at a time, and only
 * {@link #quoted} makes one ready. Nothing slow happens under this lock.
 */
final class StockQueue {
    /** What the next epoch should hold: keys that have no leaf, and ready ones whose leaf is growing old. */
    record Intake(List<OneTimeKey> fresh, List<OneTimeKey> ageing) {}

    private final int capacity;
    private final long lowWater;
    private final List<OneTimeKey> fresh = new ArrayList<>();
    private final List<OneTimeKey> entering = new ArrayList<>();

    /** Oldest leaf first. */
    private final Map<OneTimeKey, StockKey> ready = new LinkedHashMap<>();

    private final Leases leases = new Leases();
    private final Deque<CompletableFuture<@Nullable StockKey>> waiting = new ArrayDeque<>();
    private boolean resting;
    private boolean closed;

    StockQueue(int capacity, int refillBelowPercent) {
        this.capacity = capacity;
        this.lowWater = Math.max(1, (long) capacity * refillBelowPercent / 100);
    }

    /** Returns false once closed. */
    synchronized boolean awaitRoom() throws InterruptedException {
        while (!closed && !wantsKeys()) {
            wait();
        }
        return !closed;
    }

    /** Takes a key that is new, or that was reserved and not used. It is erased if there is no room. */
    synchronized void add(OneTimeKey key) {
        if (closed || isFull()) {
            key.close();
        } else {
            fresh.add(key);
        }
    }

    /** Whether a quote would at least double the ready keys. Otherwise the next one that is due comes soon enough. */
    synchronized boolean awaitsQuote() {
        return !fresh.isEmpty() && fresh.size() >= ready.size();
    }

    synchronized int available() {
        return ready.size();
    }

    /** Ageing keys stay ready under their old leaves, so that no request waits for their new ones. */
    synchronized Intake intake(Moment now, Moment retiringBy) {
        leases.expire(now).forEach(key -> fresh.add(key.secret()));
        entering.addAll(fresh);
        fresh.clear();
        List<OneTimeKey> ageing = new ArrayList<>();
        for (StockKey key : ready.values()) {
            if (!key.retires().hasComeAt(retiringBy)) {
                break;
            }
            ageing.add(key.secret());
        }
        return new Intake(List.copyOf(entering), ageing);
    }

    /** An epoch now holds the last intake. Those who wait get its keys in the order in which they came. */
    synchronized void quoted(List<StockKey> entered, List<StockKey> renewed, Moment now) {
        for (StockKey key : renewed) {
            // One that was taken meanwhile must not come back.
            if (ready.remove(key.secret()) != null) {
                ready.put(key.secret(), key);
            }
        }
        entering.clear();
        entered.forEach(key -> ready.put(key.secret(), key));
        setRetiredAside(now);
        while (!waiting.isEmpty() && !ready.isEmpty()) {
            waiting.removeFirst().complete(takeOldest());
        }
    }

    /** A key of the lease, or else any. Completes with null if the queue closes first. */
    synchronized CompletableFuture<@Nullable StockKey> claim(@Nullable String lease, Moment now) {
        StockKey key = lease == null ? null : leases.take(lease, now);
        if (key != null) {
            wakeWorkers();
            return CompletableFuture.completedFuture(key);
        }
        setRetiredAside(now);
        CompletableFuture<@Nullable StockKey> claim = new CompletableFuture<>();
        if (closed || !ready.isEmpty()) {
            claim.complete(closed ? null : takeOldest());
        } else {
            waiting.addLast(claim);
        }
        return claim;
    }

    /** Ends a wait, and returns the key if one came at the last moment. */
    @SuppressWarnings("CollectionUndefinedEquality") // A claim equals only itself.
    synchronized @Nullable StockKey giveUp(CompletableFuture<@Nullable StockKey> claim) {
        waiting.remove(claim);
        return claim.getNow(null);
    }

    /** Anyone may ask for a lease, so all leases together get at most half of the keys that could sign. */
    synchronized List<StockKey> lease(String token, int wanted, Moment now, Moment ends) {
        setRetiredAside(now);
        int count = Math.min(wanted, (ready.size() - leases.keys()) / 2);
        List<StockKey> keys = new ArrayList<>();
        while (keys.size() < count) {
            keys.add(removeOldest());
        }
        if (!keys.isEmpty()) {
            leases.add(token, keys, ends);
            wakeWorkers();
        }
        return keys;
    }

    /** Erases every key that is here, and turns away those who wait. */
    synchronized void close() {
        closed = true;
        leases.clear().forEach(key -> fresh.add(key.secret()));
        for (var keys : List.of(fresh, entering, ready.keySet())) {
            keys.forEach(OneTimeKey::close);
            keys.clear();
        }
        waiting.forEach(claim -> claim.complete(null));
        waiting.clear();
        notifyAll();
    }

    /** Keys retire unused only when no quote has come for long. */
    private void setRetiredAside(Moment now) {
        while (!ready.isEmpty() && ready.values().iterator().next().retires().hasComeAt(now)) {
            fresh.add(removeOldest().secret());
        }
    }

    private StockKey takeOldest() {
        StockKey key = removeOldest();
        wakeWorkers();
        return key;
    }

    private StockKey removeOldest() {
        Iterator<StockKey> oldest = ready.values().iterator();
        StockKey key = oldest.next();
        oldest.remove();
        return key;
    }

    private synchronized void wakeWorkers() {
        if (resting && wantsKeys()) {
            notifyAll();
        }
    }

    /** Once the pool is full the workers rest, until the keys that no lease holds run low. */
    private boolean wantsKeys() {
        resting = isFull() || (resting && unleased() >= lowWater);
        return !resting;
    }

    private boolean isFull() {
        return unleased() + leases.keys() >= capacity;
    }

    private int unleased() {
        return fresh.size() + entering.size() + ready.size();
    }
}
