package dev.sporf.internal.protocol.log;

import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.MalformedException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;

/** A whole IMA list that someone has saved, in the kernel's ascii or binary form. */
public record MeasurementList(List<LogEntry> entries) {
    public MeasurementList {
        entries = List.copyOf(entries);
    }

    /**
     * Reads either form.
     *
     * @throws MalformedException naming the line or the byte that does not parse
     */
    public static MeasurementList read(byte[] saved) {
        List<LogEntry> entries = new ArrayList<>();
        Iterator<LogEntry> reader = isBinary(saved) ? new LogReader(saved) : new AsciiLogReader(saved);
        reader.forEachRemaining(entries::add);
        if (entries.isEmpty()) {
            throw new MalformedException("the list has no entries");
        }
        return new MeasurementList(entries);
    }

    /** The PCR that the list is about. Entries for another are listed, but not replayed. */
    public int pcr() {
        boolean usual = entries.isEmpty() || entries.stream().anyMatch(entry -> entry.pcr() == LogEntry.IMA_PCR);
        return usual ? LogEntry.IMA_PCR : entries.get(0).pcr();
    }

    /** That PCR's value in the SHA-256 bank after the whole list. */
    public Hash head() {
        int pcr = pcr();
        Hash head = Hash.ZERO;
        for (LogEntry entry : entries) {
            if (entry.pcr() == pcr) {
                head = entry.extend(head);
            }
        }
        return head;
    }

    /** A binary list begins with a small little-endian number, as no text in UTF-8 or UTF-16 does. */
    private static boolean isBinary(byte[] saved) {
        return saved.length >= Integer.BYTES && saved[1] == 0 && saved[2] == 0 && saved[3] == 0;
    }
}
