package dev.sporf.verifier.internal.appraisal;

import dev.sporf.internal.protocol.log.LogEntry;
import dev.sporf.internal.protocol.log.LogReplay;
import dev.sporf.verifier.internal.appraisal.ReleaseTally.Measurement;
import dev.sporf.verifier.internal.appraisal.ReleaseTally.Sighting;
import dev.sporf.verifier.internal.policy.LogBaseline;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A replayed log that has been held to a baseline entry by entry, so that it can answer for any count up to its own,
 * and a longer one costs only its new entries. It says nothing of whether a quote vouches for it. Immutable.
 */
public final class AppraisedLog {
    /** @param count how many entries there are up to and including this one */
    private record Refusal(long count, LogEntry entry) {}

    private final LogBaseline baseline;
    private final LogReplay replay;

    /** For each required name that is there, the smallest count that includes it. */
    private final Map<String, Long> found = new HashMap<>();

    private final ReleaseTally releases;

    private final boolean defersAggregate;

    private long count;
    private @Nullable LogEntry aggregate;
    private @Nullable Refusal firstRefusal;

    /** An empty log. It may leave its {@link #aggregate} to the caller, who has the quote. */
    AppraisedLog(LogBaseline baseline, ReleaseTally releases, boolean defersAggregate) {
        this.defersAggregate = defersAggregate;
        this.releases = releases;
        this.baseline = baseline;
        this.replay = LogReplay.EMPTY;
    }

    private AppraisedLog(AppraisedLog shorter, LogReplay replay) {
        this.baseline = shorter.baseline;
        this.replay = replay;
        this.defersAggregate = shorter.defersAggregate;
        this.aggregate = shorter.aggregate;
        this.count = shorter.count;
        this.firstRefusal = shorter.firstRefusal;
        found.putAll(shorter.found);
        Set<String> required = new HashSet<>(baseline.required());
        Map<Measurement, Sighting> news = new LinkedHashMap<>();
        replay.entriesAfter(count).forEachOrdered(entry -> appraise(entry, required, shorter.releases, news));
        this.releases = shorter.releases.plus(news);
    }

    /** Appraises what an extension of this log's own {@link #replay} adds. */
    public AppraisedLog extendedTo(LogReplay longer) {
        return new AppraisedLog(this, longer);
    }

    public LogReplay replay() {
        return replay;
    }

    public long count() {
        return count;
    }

    ReleaseTally releases() {
        return releases;
    }

    /** The first entry, if it is a {@code boot_aggregate} that has been neither allowed nor refused. */
    Optional<LogEntry> aggregate() {
        return Optional.ofNullable(aggregate);
    }

    /** Those of the first {@code limit} entries that the baseline does not allow. Only the first is at hand. */
    Stream<LogEntry> refused(long limit) {
        if (firstRefusal == null || firstRefusal.count() > limit) {
            return Stream.empty();
        }
        Stream<LogEntry> later = replay.entriesAfter(firstRefusal.count()).limit(limit - firstRefusal.count());
        return Stream.concat(
                Stream.of(firstRefusal.entry()),
                later.filter(entry -> !baseline.allows(entry) && !isListed(entry, releases)));
    }

    /** The required names that none of the first {@code limit} entries has. */
    Stream<String> missing(long limit) {
        return baseline.required().stream().filter(name -> found.getOrDefault(name, Long.MAX_VALUE) > limit);
    }

    private void appraise(LogEntry entry, Set<String> required, ReleaseTally before, Map<Measurement, Sighting> news) {
        count++;
        // After a refusal nothing passes, so no more signatures are checked.
        boolean isAllowedAlone =
                firstRefusal != null ? baseline.allows(entry.name(), entry.digest()) : baseline.allows(entry);
        if (count == 1 && defersAggregate && !isAllowedAlone && BootAggregate.isOne(entry)) {
            aggregate = entry;
            isAllowedAlone = true;
        }
        if (firstRefusal == null && !isAllowedAlone && !isListed(entry, before)) {
            firstRefusal = new Refusal(count, entry);
        }
        if (entry.isViolation()) {
            return;
        }
        if (required.contains(entry.name())) {
            found.putIfAbsent(entry.name(), count);
        }
        Measurement measured = new Measurement(entry.name(), entry.digest());
        before.sight(measured, count, isAllowedAlone).ifPresent(sighting -> news.putIfAbsent(measured, sighting));
    }

    private static boolean isListed(LogEntry entry, ReleaseTally releases) {
        return !entry.isViolation() && releases.isListed(new Measurement(entry.name(), entry.digest()));
    }
}
