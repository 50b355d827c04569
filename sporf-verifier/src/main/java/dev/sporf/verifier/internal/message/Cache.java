package dev.sporf.verifier.internal.message;

import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToLongFunction;

/** Keeps the most recently used values, up to a total weight. Safe for any number of threads. */
public final class Cache<K, V> {
    private final Map<K, V> values = new LinkedHashMap<>(16, 0.75f, true);
    private final long capacity;
    private final ToLongFunction<V> weigher;
    private long weight;

    public Cache(long capacity, ToLongFunction<V> weigher) {
        this.capacity = capacity;
        this.weigher = weigher;
    }

    public static <K, V> Cache<K, V> ofEntries(int entries) {
        return new Cache<>(entries, value -> 1);
    }

    public synchronized Optional<V> find(K key) {
        return Optional.ofNullable(values.get(key));
    }

    public synchronized void put(K key, V value) {
        V replaced = values.put(key, value);
        weight += weigher.applyAsLong(value) - (replaced == null ? 0 : weigher.applyAsLong(replaced));
        for (Iterator<V> eldest = values.values().iterator(); weight > capacity; eldest.remove()) {
            weight -= weigher.applyAsLong(eldest.next());
        }
    }

    public synchronized void remove(K key) {
        V removed = values.remove(key);
        weight -= removed == null ? 0 : weigher.applyAsLong(removed);
    }

    public synchronized void clear() {
        values.clear();
        weight = 0;
    }
}
