package dev.sporf.internal.protocol.log;

import static dev.sporf.internal.protocol.log.ServedLog.BLOCK_ENTRIES;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;

/** Compresses what first visits ask for only once: each full block, and the newest part of one. So it keeps less than the log does. */
final class GzippedBlocks {
    @SuppressWarnings("ArrayRecordComponent")
    private record Part(LogRange range, byte[] gzipped) {}

    private final ServedLog log;
    private final Map<LogRange, byte[]> full = new ConcurrentHashMap<>();
    private volatile @Nullable Part lastPart;

    GzippedBlocks(ServedLog log) {
        this.log = log;
    }

    byte[] get(LogRange range) {
        boolean isAligned = range.from() % BLOCK_ENTRIES == 0;
        if (isAligned && range.to() - range.from() == BLOCK_ENTRIES) {
            return full.computeIfAbsent(range, this::gzip);
        }
        Part last = lastPart;
        if (last != null && last.range().equals(range)) {
            return last.gzipped();
        }
        byte[] gzipped = gzip(range);
        if (isAligned) {
            lastPart = new Part(range, gzipped);
        }
        return gzipped;
    }

    private byte[] gzip(LogRange range) {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream gzip = new GZIPOutputStream(packed, 8192)) {
            log.writeTo(gzip, range.from(), range.to());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return packed.toByteArray();
    }
}
