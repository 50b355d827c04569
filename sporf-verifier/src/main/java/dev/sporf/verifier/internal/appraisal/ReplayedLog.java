package dev.sporf.verifier.internal.appraisal;

import dev.sporf.internal.protocol.log.LogEntry;
import dev.sporf.internal.protocol.log.LogReader;
import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.Sha256;
import dev.sporf.verifier.internal.policy.LogBaseline;
import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A log replayed and appraised entry by entry, so that it can answer for any count up to its own. It says nothing of
 * whether a quote vouches for it. Immutable: a longer log shares the entries of the one that it extends.
 */
public final class ReplayedLog {
    /** Roughly what each extension costs besides its entries. */
    private static final int OVERHEAD = 256;

    /** @param count how many entries there are up to and including this one */
    private record Refusal(long count, LogEntry entry) {}

    /** The entries of one extension, and the head after each. */
    private static final class Segment {
        private final @Nullable Segment previous;
        private final long start;
        private final byte[] encoded;
        private final byte[] heads;

        Segment(@Nullable Segment previous, long start, byte[] encoded, byte[] heads) {
            this.previous = previous;
            this.start = start;
            this.encoded = encoded;
            this.heads = heads;
        }
    }

    private final LogBaseline baseline;
    private final @Nullable Segment last;
    private final long bytes;
    private final long weight;
    private final @Nullable Refusal firstRefusal;

    /** For each required name that is there, the smallest count that includes it. */
    private final Map<String, Long> found;

    private ReplayedLog(
            LogBaseline baseline,
            @Nullable Segment last,
            long bytes,
            long weight,
            @Nullable Refusal firstRefusal,
            Map<String, Long> found) {
        this.baseline = baseline;
        this.last = last;
        this.bytes = bytes;
        this.weight = weight;
        this.firstRefusal = firstRefusal;
        this.found = found;
    }

    public static ReplayedLog empty(LogBaseline baseline) {
        return new ReplayedLog(baseline, null, 0, 0, null, Map.of());
    }

    /**
     * This log with more entries, until it has {@code limit} or the bytes end. What follows them is ignored.
     *
     * @throws MalformedException if one of those entries is cut short or does not parse
     */
    public ReplayedLog plus(byte[] more, long limit) {
        LogReader reader = new LogReader(more);
        ByteArrayOutputStream heads = new ByteArrayOutputStream();
        Set<String> required = new HashSet<>(baseline.required());
        Map<String, Long> nowFound = new HashMap<>(found);
        Refusal refusal = firstRefusal;
        Hash head = headAt(count());
        for (long count = count() + 1; count <= limit && reader.hasNext(); count++) {
            LogEntry entry = reader.next();
            head = entry.extend(head);
            heads.writeBytes(head.bytes());
            if (refusal == null && !baseline.allows(entry)) {
                refusal = new Refusal(count, entry);
            }
            if (!entry.isViolation() && required.contains(entry.name())) {
                nowFound.putIfAbsent(entry.name(), count);
            }
        }
        int length = reader.position();
        Segment segment = new Segment(last, count(), Arrays.copyOf(more, length), heads.toByteArray());
        return new ReplayedLog(
                baseline, segment, bytes + length, weight + length + heads.size() + OVERHEAD, refusal, nowFound);
    }

    public long count() {
        return last == null ? 0 : last.start + last.heads.length / Sha256.LENGTH;
    }

    /** How long its entries are in the binary format. */
    public long bytes() {
        return bytes;
    }

    /** About how many bytes of memory it holds. */
    public long weight() {
        return weight;
    }

    /** What the first {@code count} entries replay to. */
    public Hash headAt(long count) {
        for (Segment segment = last; segment != null; segment = segment.previous) {
            if (count > segment.start) {
                return Hash.at(segment.heads, Math.toIntExact((count - segment.start - 1) * Sha256.LENGTH));
            }
        }
        return Hash.ZERO;
    }

    /** The first of the first {@code count} entries that the baseline does not allow. */
    public Optional<LogEntry> firstRefused(long count) {
        return Optional.ofNullable(firstRefusal)
                .filter(refusal -> refusal.count() <= count)
                .map(Refusal::entry);
    }

    /** The first required name that none of the first {@code count} entries has. */
    public Optional<String> firstMissing(long count) {
        return baseline.required().stream()
                .filter(name -> found.getOrDefault(name, Long.MAX_VALUE) > count)
                .findFirst();
    }

    /** All of its entries, in the binary format. */
    public Bytes encoded() {
        byte[] all = new byte[Math.toIntExact(bytes)];
        int at = all.length;
        for (Segment segment = last; segment != null; segment = segment.previous) {
            at -= segment.encoded.length;
            System.arraycopy(segment.encoded, 0, all, at, segment.encoded.length);
        }
        return Bytes.of(all);
    }
}
