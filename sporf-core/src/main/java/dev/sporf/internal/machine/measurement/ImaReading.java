package dev.sporf.internal.machine.measurement;

import dev.sporf.internal.protocol.log.LogEntry;
import dev.sporf.internal.protocol.log.LogReader;
import dev.sporf.internal.protocol.log.ServedLog;
import dev.sporf.internal.protocol.wire.Hash;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Predicate;

/** One pass over the kernel's list, from its first byte onwards. It reads no byte twice. Not safe for threads. */
final class ImaReading implements Closeable {
    private static final int CHUNK_BYTES = 64 << 10;

    /** How many entries a quote may lag behind what another thread has already read. */
    private static final int REMEMBERED_HEADS = 65_536;

    private final InputStream list;
    private final ListedSettings settings;
    private final Deque<Hash> headsNewestFirst = new ArrayDeque<>();
    private ServedLog served = new ServedLog();
    private byte[] pending = new byte[0];
    private int lastFound;

    ImaReading(InputStream list, ListedSettings settings) {
        this.list = list;
        this.settings = settings;
    }

    ServedLog served() {
        return served;
    }

    /** Goes on in an earlier reading's log, if this list begins with all of that. */
    void continueIfPossible(ServedLog earlier) throws IOException {
        if (earlier.catchUpWith(served)) {
            served = earlier;
        }
    }

    /** How many of the entries read so far replay to this value. */
    OptionalInt countAt(Hash pcr) {
        int count = served.count();
        for (Hash head : headsNewestFirst) {
            if (head.equals(pcr)) {
                return OptionalInt.of(count);
            }
            count--;
        }
        return OptionalInt.empty();
    }

    /** The head that passes. PCR 10 only moves on, so those from the last find onwards are tried first. */
    Optional<Hash> find(Predicate<Hash> test) throws IOException {
        Optional<Hash> found = findAmongLast(served.count() - lastFound + 1, test);
        if (found.isEmpty()) {
            found = readUntil(test);
        }
        return found.or(() -> findAmongLast(REMEMBERED_HEADS, test));
    }

    private Optional<Hash> findAmongLast(int entries, Predicate<Hash> test) {
        Optional<Hash> found =
                headsNewestFirst.stream().limit(entries).filter(test).findFirst();
        found.ifPresent(head -> lastFound = countAt(head).orElseThrow());
        return found;
    }

    /** Reads on only until a new head passes, so that no burst of later entries makes it forgotten. */
    Optional<Hash> readUntil(Predicate<Hash> test) throws IOException {
        Optional<Hash> found;
        do {
            int before = served.count();
            takeWholeEntries();
            found = findAmongLast(served.count() - before, test);
        } while (found.isEmpty() && readChunk());
        return found;
    }

    @Override
    public void close() throws IOException {
        list.close();
    }

    private boolean readChunk() throws IOException {
        byte[] joined = Arrays.copyOf(pending, pending.length + CHUNK_BYTES);
        int read = list.read(joined, pending.length, CHUNK_BYTES);
        if (read > 0) {
            pending = Arrays.copyOf(joined, pending.length + read);
        }
        return read > 0;
    }

    private void takeWholeEntries() throws IOException {
        LogReader reader = new LogReader(pending);
        int taken = 0;
        try {
            while (reader.hasWholeEntry()) {
                take(reader.next());
                taken = reader.position();
            }
        } finally {
            pending = Arrays.copyOfRange(pending, taken, pending.length);
        }
    }

    private void take(LogEntry entry) throws IOException {
        if (entry.pcr() != LogEntry.IMA_PCR) {
            return;
        }
        settings.check(entry);
        served.append(entry.bytes());
        headsNewestFirst.addFirst(entry.extend(Objects.requireNonNullElse(headsNewestFirst.peekFirst(), Hash.ZERO)));
        if (headsNewestFirst.size() > REMEMBERED_HEADS) {
            headsNewestFirst.removeLast();
        }
    }
}
