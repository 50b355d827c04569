package dev.sporf.internal.protocol.log;

import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A log's entries as they are served: append-only, in memory and bounded. Safe for any number of threads. */
public final class ServedLog {
    /** Clients ask for entries in aligned blocks of this many, which caches can share. */
    public static final int BLOCK_ENTRIES = 1024;

    /** Room for about a million entries. */
    public static final long MAX_BYTES = 256L << 20;

    private final List<byte[]> entries = new ArrayList<>();
    private final GzippedBlocks gzipped = new GzippedBlocks(this);
    private long bytes;

    public static ServedLog of(LogEntry only) {
        ServedLog log = new ServedLog();
        log.entries.add(only.bytes());
        log.bytes = only.bytes().length;
        return log;
    }

    /** Appends one entry in the binary format, and takes over the array. */
    public synchronized void append(byte[] entry) throws IOException {
        if (bytes + entry.length > MAX_BYTES) {
            throw new IOException("The measurement log has outgrown " + (MAX_BYTES >> 20) + " MB");
        }
        entries.add(entry);
        bytes += entry.length;
    }

    public synchronized int count() {
        return entries.size();
    }

    /** Writes entries {@code [from, to)}. A slow reader holds no lock. */
    public void writeTo(OutputStream out, int from, int to) throws IOException {
        for (int start = from; start < to; start += BLOCK_ENTRIES) {
            for (byte[] entry : copy(start, Math.min(to, start + BLOCK_ENTRIES))) {
                out.write(entry);
            }
        }
    }

    /** These entries under gzip, for a range of at most one block's length. The array must not be changed. */
    public byte[] gzipped(LogRange range) {
        return gzipped.get(range);
    }

    /** Appends what the other log has beyond this one, if it begins with all of this one. Says whether it does. */
    public boolean catchUpWith(ServedLog other) throws IOException {
        List<byte[]> own = copy(0, count());
        List<byte[]> others = other.copy(0, other.count());
        if (others.size() < own.size()
                || !Arrays.deepEquals(
                        own.toArray(), others.subList(0, own.size()).toArray())) {
            return false;
        }
        for (byte[] entry : others.subList(own.size(), others.size())) {
            append(entry);
        }
        return true;
    }

    private synchronized List<byte[]> copy(int from, int to) {
        return List.copyOf(entries.subList(from, to));
    }
}
