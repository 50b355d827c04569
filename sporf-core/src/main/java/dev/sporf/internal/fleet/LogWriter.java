package dev.sporf.internal.fleet;

import static dev.sporf.internal.protocol.log.ServedLog.BLOCK_ENTRIES;

import dev.sporf.internal.protocol.log.LogName;
import dev.sporf.internal.protocol.log.RunLogs;
import dev.sporf.internal.protocol.log.ServedLog;
import dev.sporf.internal.protocol.wire.RunId;
import dev.sporf.store.SharedStore;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Keeps one log in the store, in blocks. Every node writes its time server's log, and some have more of it than others.
 * So a block is written only if the store has less, and counts as there only once a later round has read it back.
 */
final class LogWriter {
    private final SharedStore store;
    private final Duration lifetime;
    private final RunId run;
    private final LogName name;
    private int confirmed;
    private long renewedAt = System.nanoTime();

    LogWriter(SharedStore store, Duration lifetime, RunId run, LogName name) {
        this.store = store;
        this.lifetime = lifetime;
        this.run = run;
        this.name = name;
    }

    void write(RunLogs logs) throws IOException {
        if (System.nanoTime() - renewedAt >= Lifetimes.LOG_RENEWAL.toNanos()) {
            renew();
        }
        ServedLog log = logs.get(name);
        int count = log.count();
        if (confirmed >= count) {
            return;
        }
        for (int block = confirmed / BLOCK_ENTRIES; block * BLOCK_ENTRIES < count; block++) {
            int from = block * BLOCK_ENTRIES;
            int to = Math.min(count, from + BLOCK_ENTRIES);
            ByteArrayOutputStream entries = new ByteArrayOutputStream();
            log.writeTo(entries, from, to);
            if (writeUnlessThere(Layout.logBlock(run, name, block), entries.toByteArray()) && confirmed >= from) {
                confirmed = to;
            }
        }
    }

    /** Says whether the store had them already. */
    private boolean writeUnlessThere(String key, byte[] entries) throws IOException {
        byte[] stored = store.get(List.of(key), entries.length).get(0);
        if (Arrays.equals(stored, entries) && store.renew(List.of(key), lifetime)) {
            return true;
        }
        store.put(List.of(new SharedStore.Entry(key, entries, lifetime)));
        return false;
    }

    /** Renews the full blocks, and has the last one read back again. */
    private void renew() throws IOException {
        long now = System.nanoTime();
        List<String> full = IntStream.range(0, confirmed / BLOCK_ENTRIES)
                .mapToObj(block -> Layout.logBlock(run, name, block))
                .toList();
        boolean allThere = full.isEmpty() || store.renew(full, lifetime);
        confirmed = allThere ? full.size() * BLOCK_ENTRIES : 0;
        renewedAt = now;
    }
}
