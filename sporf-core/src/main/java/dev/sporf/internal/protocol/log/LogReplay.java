package dev.sporf.internal.protocol.log;

import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.internal.protocol.wire.RunId;
import dev.sporf.internal.protocol.wire.Sha256;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/**
 * A log's entries with the head after each, so that it can answer for any count up to its own. It says nothing of
 * whether a quote vouches for it. Immutable: a longer log shares the entries of the one that it extends.
 */
public final class LogReplay {
    public static final LogReplay EMPTY = new LogReplay(null, 0, Hash.ZERO, new byte[0], new byte[0], 0);

    /** Roughly what each extension costs besides its entries. */
    private static final int OVERHEAD = 256;

    /** Gets one of a server's proof resources, in up to so many bytes. */
    public interface Download<E extends Exception> {
        byte[] get(String resource, int maxBytes) throws E;
    }

    private final @Nullable LogReplay shorter;
    private final long start;
    private final Hash headAtStart;
    private final byte[] encoded;
    private final byte[] heads;
    private final long bytes;
    private final long weight;

    private LogReplay(
            @Nullable LogReplay shorter, long start, Hash headAtStart, byte[] encoded, byte[] heads, long bytes) {
        this.shorter = shorter;
        this.start = start;
        this.headAtStart = headAtStart;
        this.encoded = encoded;
        this.heads = heads;
        this.bytes = bytes;
        this.weight = (shorter == null ? 0 : shorter.weight) + encoded.length + heads.length + OVERHEAD;
    }

    /**
     * This log with more entries, until it has {@code limit} or the bytes end. What follows them is ignored.
     *
     * @throws MalformedException if one of those entries is cut short or does not parse
     */
    public LogReplay plus(byte[] more, long limit) {
        LogReader reader = new LogReader(more);
        ByteArrayOutputStream later = new ByteArrayOutputStream();
        Hash head = head();
        for (long count = count(); count < limit && reader.hasNext(); count++) {
            head = reader.next().extend(head);
            later.writeBytes(head.bytes());
        }
        byte[] read = Arrays.copyOf(more, reader.position());
        return new LogReplay(this, count(), head(), read, later.toByteArray(), bytes + read.length);
    }

    /**
     * This log with the entries that a claim counts, or as many as the server has. They are asked for in aligned
     * blocks, which caches can share.
     *
     * @param maxBytes of the whole log
     */
    public <E extends Exception> LogReplay download(RunId run, LogClaim claim, long maxBytes, Download<E> server)
            throws E {
        LogReplay log = this;
        for (long end = count(); log.count() == end && end < claim.count(); ) {
            end = Math.min(claim.count(), (end / ServedLog.BLOCK_ENTRIES + 1) * ServedLog.BLOCK_ENTRIES);
            String resource = "measurements/" + run + "/" + claim.name() + "?from=" + log.count() + "&to=" + end;
            log = log.plus(server.get(resource, Math.toIntExact(maxBytes - log.bytes)), end);
        }
        return log;
    }

    /** What it takes to go on from here, for a caller that keeps the entries elsewhere. */
    public LogReplay withoutEntries() {
        return new LogReplay(null, count(), head(), new byte[0], new byte[0], bytes);
    }

    public long count() {
        return start + heads.length / Sha256.LENGTH;
    }

    /** About how many bytes of memory it holds. */
    public long weight() {
        return weight;
    }

    /** The entries that follow the first {@code count}, each parsed as it is taken. */
    public Stream<LogEntry> entriesAfter(long count) {
        Deque<LogReplay> parts = partsAfter(count);
        return parts.stream()
                .map(part -> Spliterators.spliteratorUnknownSize(new LogReader(part.encoded), Spliterator.ORDERED))
                .flatMap(entries -> StreamSupport.stream(entries, false))
                .skip(count - parts.getFirst().start);
    }

    /** All of its entries, in the binary format. */
    public Bytes encoded() {
        ByteBuffer all = ByteBuffer.allocate(Math.toIntExact(bytes));
        partsAfter(0).forEach(part -> all.put(part.encoded));
        return Bytes.of(all.array());
    }

    /** What it adds to a log that it extends, in the binary format. */
    public byte[] encodedAfter(LogReplay beginning) {
        return Arrays.copyOfRange(encoded().toArray(), Math.toIntExact(beginning.bytes), Math.toIntExact(bytes));
    }

    /** What the first {@code count} entries replay to. */
    Hash headAt(long count) {
        LogReplay part = partsAfter(count).getFirst();
        int index = Math.toIntExact(count - part.start);
        return index == 0 ? part.headAtStart : Hash.at(part.heads, (index - 1) * Sha256.LENGTH);
    }

    private Hash head() {
        return headAt(count());
    }

    /** The extensions, in order, from the last one that starts at this count or before it. */
    private Deque<LogReplay> partsAfter(long count) {
        Deque<LogReplay> parts = new ArrayDeque<>(List.of(this));
        while (parts.getFirst().start > count) {
            parts.addFirst(Objects.requireNonNull(parts.getFirst().shorter, "those entries were not kept"));
        }
        return parts;
    }
}
