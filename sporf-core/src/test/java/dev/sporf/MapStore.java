package dev.sporf;

import dev.sporf.store.SharedStore;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;

/** A shared store that a test can look into, damage and take down. Nothing in it expires. */
final class MapStore implements SharedStore {
    final Map<String, Entry> entries = new ConcurrentHashMap<>();
    final List<String> written = new CopyOnWriteArrayList<>();
    final List<String> read = new CopyOnWriteArrayList<>();
    volatile boolean down;
    volatile boolean refusesDemands;

    @Override
    public void put(List<Entry> batch) throws IOException {
        requireUp();
        for (Entry entry : batch) {
            if (refusesDemands && entry.key().endsWith(":demand")) {
                throw new IOException("out of memory");
            }
            entries.put(entry.key(), entry);
            written.add(entry.key());
        }
    }

    @Override
    public List<byte[]> get(List<String> keys, int maxBytes) throws IOException {
        requireUp();
        read.addAll(keys);
        return keys.stream()
                .map(entries::get)
                .map(entry -> entry == null ? new byte[0] : entry.value())
                .map(value -> Arrays.copyOf(value, Math.min(value.length, maxBytes)))
                .toList();
    }

    @Override
    public boolean renew(List<String> keys, Duration lifetime) throws IOException {
        requireUp();
        return entries.keySet().containsAll(keys);
    }

    @Override
    public String name() {
        return "map";
    }

    void replace(String key, byte[] value) {
        entries.put(key, new Entry(key, value, entries.get(key).lifetime()));
    }

    private void requireUp() throws IOException {
        if (down) {
            throw new IOException("no route to store.internal");
        }
    }
}
