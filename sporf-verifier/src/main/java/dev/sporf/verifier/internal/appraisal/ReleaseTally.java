package dev.sporf.verifier.internal.appraisal;

import dev.sporf.internal.protocol.log.LogName;
import dev.sporf.verifier.internal.policy.ListedRelease;
import dev.sporf.verifier.internal.policy.LogBaseline;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What one log shows of a baseline's releases, at any count. A log only grows, so it shows a release from the entry that
 * completes it until the first that rules it out, and those two counts are all that an epoch needs. Immutable.
 */
final class ReleaseTally {
    private static final long NEVER = Long.MAX_VALUE;

    record Measurement(String name, String digest) {}

    /**
     * @param count the smallest that includes the entry
     * @param isBinding whether it rules out every release that does not list it
     */
    record Sighting(long count, boolean isBinding) {}

    private final LogName log;
    private final LogBaseline baseline;
    private final List<ListedRelease> releases;
    private final Map<Measurement, Sighting> seen;

    // By the release's place in the list.
    private final int[] lacking;
    private final long[] wholeAt;
    private final long[] ruledOutAt;

    private long boundAt = NEVER;

    /** Of an empty log. */
    ReleaseTally(LogName log, LogBaseline baseline, List<ListedRelease> releases) {
        this.log = log;
        this.baseline = baseline;
        this.releases = releases;
        this.seen = Map.of();
        this.lacking = releases.stream().mapToInt(release -> release.size(log)).toArray();
        this.wholeAt = new long[releases.size()];
        Arrays.fill(wholeAt, NEVER);
        this.ruledOutAt = wholeAt.clone();
    }

    private ReleaseTally(ReleaseTally before, Map<Measurement, Sighting> news) {
        this.log = before.log;
        this.baseline = before.baseline;
        this.releases = before.releases;
        this.seen = new LinkedHashMap<>(before.seen);
        this.lacking = before.lacking.clone();
        this.wholeAt = before.wholeAt.clone();
        this.ruledOutAt = before.ruledOutAt.clone();
        this.boundAt = before.boundAt;
        news.forEach(this::enter);
    }

    /** With later entries, each of which {@link #sight} has given. */
    ReleaseTally plus(Map<Measurement, Sighting> news) {
        return news.isEmpty() ? this : new ReleaseTally(this, news);
    }

    /**
     * What an entry tells about releases; empty if it tells nothing new.
     *
     * @param isAllowedAlone whether the log's own baseline allows it
     */
    Optional<Sighting> sight(Measurement entry, long count, boolean isAllowedAlone) {
        if (releases.isEmpty() || seen.containsKey(entry)) {
            return Optional.empty();
        }
        if (log == LogName.APPLICATION) {
            return isListed(entry) ? Optional.of(new Sighting(count, !isAllowedAlone)) : Optional.empty();
        }
        boolean isBinding = isListed(entry) || baseline.isOfFormerRelease(entry.name(), entry.digest());
        return isBinding || releases.stream().anyMatch(release -> release.ima().containsKey(entry.name()))
                ? Optional.of(new Sighting(count, isBinding))
                : Optional.empty();
    }

    boolean isListed(Measurement entry) {
        return releases.stream().anyMatch(release -> lists(release, entry));
    }

    /** The releases that the first {@code limit} entries hold whole and do not rule out, oldest first. */
    List<ListedRelease> shown(long limit) {
        return IntStream.range(0, releases.size())
                .filter(i -> wholeAt[i] <= limit && limit < ruledOutAt[i])
                .mapToObj(releases::get)
                .toList();
    }

    /** Whether any of the first {@code limit} entries is binding. */
    boolean isBound(long limit) {
        return boundAt <= limit;
    }

    /** The binding ones among the first {@code limit} entries, in their order. */
    Stream<Measurement> binding(long limit) {
        return seen.entrySet().stream()
                .filter(entry ->
                        entry.getValue().isBinding() && entry.getValue().count() <= limit)
                .map(Map.Entry::getKey);
    }

    /** Whether the first {@code limit} entries hold this one of a release's. */
    boolean holds(Measurement entry, long limit) {
        Sighting sighting = seen.get(entry);
        return sighting != null && sighting.count() <= limit;
    }

    boolean lists(ListedRelease release, Measurement entry) {
        return release.lists(log, entry.name(), entry.digest());
    }

    private void enter(Measurement entry, Sighting sighting) {
        seen.put(entry, sighting);
        if (sighting.isBinding()) {
            boundAt = Math.min(boundAt, sighting.count());
        }
        for (int i = 0; i < releases.size(); i++) {
            ListedRelease release = releases.get(i);
            if (lists(release, entry)) {
                wholeAt[i] = --lacking[i] == 0 ? sighting.count() : NEVER;
            } else if (sighting.isBinding()
                    || (log == LogName.IMA && release.ima().containsKey(entry.name()))) {
                ruledOutAt[i] = Math.min(ruledOutAt[i], sighting.count());
            }
        }
    }
}
