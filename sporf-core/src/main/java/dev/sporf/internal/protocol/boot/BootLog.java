package dev.sporf.internal.protocol.boot;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.sporf.internal.protocol.log.LogEntry;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.internal.protocol.wire.Sha256;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/** The events of one boot, replayed. It says nothing of whether a quote vouches for them. Immutable. */
public final class BootLog {
    /** Over ten times the largest that is known, and little enough for one entry of a served log. */
    public static final int MAX_BYTES = 1_000_000;

    /** Those of the boot loaders, the kernel, and what they are given. The rest are the platform's or the host's. */
    public static final List<Integer> SOFTWARE_PCRS = List.of(4, 8, 9, 11, 12, 13, 14);

    public static final int PROGRAM_PCR = 4;
    public static final int SECURE_BOOT_PCR = 7;
    public static final Hash SEPARATOR = Sha256.of(new byte[4]);

    /** The global variable {@code SecureBoot}, holding the byte 1. */
    public static final Hash SECURE_BOOT_ON = Sha256.of(HexFormat.of()
            .parseHex("61dfe48bca93d211aa0d00e098032b8c" + "0a00000000000000" + "0100000000000000"
                    + "53006500630075007200650042006f006f007400" + "01"));

    /** What systemd extends PCR 11 with as the system starts and stops, and the others with once. */
    private static final List<String> PHASES =
            List.of("enter-initrd", "leave-initrd", "sysinit", "ready", "shutdown", "final");

    private static final int PHASE_PCR = 11;
    private static final List<String> OS_SEPARATOR = List.of("os-separator");

    private final int locality;
    private final List<BootEvent> events;
    private final SortedMap<Integer, Hash> pcrs = new TreeMap<>();

    /** @param locality from which the TPM was started, which is PCR 0's first value */
    public BootLog(int locality, List<BootEvent> events) {
        this.locality = locality;
        this.events = List.copyOf(events);
        events.forEach(event -> pcrs.put(event.pcr(), extend(pcr(event.pcr()), event.digest())));
    }

    /** Throws {@link MalformedException} if it does not parse, or has no SHA-256 bank. */
    public static BootLog read(byte[] bytes) {
        return BootLogFormat.read(bytes);
    }

    /** Reads what {@link #toEntry} wrote. */
    public static BootLog of(LogEntry entry) {
        if (entry.furtherFields().isEmpty()) {
            throw new MalformedException("its entry has no third field");
        }
        return read(entry.furtherFields().get(0).toArray());
    }

    /** The log as it is served: whole, in one entry, so that it travels as the other logs do. */
    public LogEntry toEntry() {
        return LogEntry.ofBuffer("boot", bytes());
    }

    public byte[] bytes() {
        return BootLogFormat.write(locality, events);
    }

    public List<BootEvent> events() {
        return events;
    }

    public List<BootEvent> events(int pcr) {
        return events.stream().filter(event -> event.pcr() == pcr).toList();
    }

    public BootLog withEvents(List<BootEvent> other) {
        return new BootLog(locality, other);
    }

    /** The value of each PCR that has events. */
    public SortedMap<Integer, Hash> pcrs() {
        return Collections.unmodifiableSortedMap(pcrs);
    }

    public Hash pcr(int index) {
        byte[] start = new byte[Sha256.LENGTH];
        start[start.length - 1] = (byte) (index == 0 ? locality : 0);
        return pcrs.getOrDefault(index, Hash.of(start));
    }

    /** Only the firmware extends PCR 7 before its separator, and digests alone decide this. */
    public boolean isSecureBoot() {
        List<Hash> digests =
                events(SECURE_BOOT_PCR).stream().map(BootEvent::digest).toList();
        int separator = digests.indexOf(SEPARATOR);
        return separator >= 0 && digests.subList(0, separator).contains(SECURE_BOOT_ON);
    }

    /** Whether a PCR holds these events, and after them nothing but systemd's fixed words. */
    public boolean explains(int index, Map<Integer, Hash> quoted) {
        Hash value = quoted.get(index);
        return value != null && leadsTo(pcr(index), index == PHASE_PCR ? PHASES : OS_SEPARATOR, value);
    }

    /** Whether a PCR holds what a stub left there, and after it nothing but systemd's phases. */
    public static boolean follows(int index, Hash left, Hash value) {
        return leadsTo(left, index == PHASE_PCR ? PHASES : List.of(), value);
    }

    /** Why a verifier cannot judge a boot by this log; empty if it can. */
    public Optional<String> mismatch(Map<Integer, Hash> quoted) {
        List<Integer> needed = new ArrayList<>(SOFTWARE_PCRS);
        needed.add(1, SECURE_BOOT_PCR);
        return needed.stream()
                .filter(index -> !explains(index, quoted))
                .findFirst()
                .map(index -> quoted.containsKey(index)
                        ? "its events do not replay to the quoted PCR " + index
                                + ", so some were changed or hidden, or a program has extended it since"
                        : "the quote leaves out PCR " + index);
    }

    /** Any of the words may be left out, since not every initrd runs systemd. */
    private static boolean leadsTo(Hash from, List<String> words, Hash value) {
        boolean found = from.equals(value);
        for (int i = 0; i < words.size() && !found; i++) {
            Hash next = extend(from, Sha256.of(words.get(i).getBytes(US_ASCII)));
            found = leadsTo(next, words.subList(i + 1, words.size()), value);
        }
        return found;
    }

    public static Hash extend(Hash value, Hash digest) {
        return Sha256.of(value.bytes(), digest.bytes());
    }
}
