package dev.sporf.verifier.internal.policy;

import dev.sporf.internal.measurement.LogEntry;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What one log may hold, and what it must.
 *
 * @param digests for each name, the allowed {@code <algorithm>:<hex>} values, in lower case
 * @param required names whose absence shows that measuring is off
 */
public record LogBaseline(
        Map<String, Set<String>> digests, List<String> required, List<Exclude> excludes, boolean allowViolations) {

    /** Allows nothing. */
    public static final LogBaseline EMPTY = new LogBaseline(Map.of(), List.of(), List.of(), false);

    public LogBaseline {
        digests = Multimaps.copyOf(digests);
        required = List.copyOf(required);
        excludes = List.copyOf(excludes);
    }

    public boolean allows(LogEntry entry) {
        // A violation's name and digest are not authenticated, so they cannot vouch for it.
        return entry.isViolation() ? allowViolations : allows(entry.name(), entry.digest());
    }

    public boolean allows(String name, String digest) {
        return digests.getOrDefault(name, Set.of()).contains(digest)
                || excludes.stream().anyMatch(exclude -> exclude.matches(name));
    }

    /** This baseline with more digests beside its own. */
    public LogBaseline plus(Map<String, Set<String>> more) {
        return new LogBaseline(Multimaps.union(digests, more), required, excludes, allowViolations);
    }
}
