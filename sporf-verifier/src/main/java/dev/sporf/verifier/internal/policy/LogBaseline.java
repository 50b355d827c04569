package dev.sporf.verifier.internal.policy;

import dev.sporf.internal.protocol.log.LogEntry;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What one log may hold, and what it must.
 *
 * @param digests for each name, the allowed {@code <algorithm>:<hex>} values, in lower case
 * @param required names whose absence shows that measuring is off
 * @param signers vendors whose signature allows an entry, whatever its name
 * @param groups more digests, under names by which they can be dropped as one; in the order that they were added
 * @param formerReleases the groups that are builds of the application, any of which could be running again
 */
public record LogBaseline(
        Map<String, Set<String>> digests,
        List<String> required,
        List<Exclude> excludes,
        boolean allowViolations,
        List<FileSigner> signers,
        Map<String, Map<String, Set<String>>> groups,
        List<String> formerReleases) {

    /** Allows nothing. */
    public static final LogBaseline EMPTY = new LogBaseline(Map.of(), List.of(), List.of(), false);

    public LogBaseline {
        digests = Multimaps.copyOf(digests);
        required = List.copyOf(required);
        excludes = List.copyOf(excludes);
        signers = signers.stream().distinct().toList();
        Map<String, Map<String, Set<String>>> copies = new LinkedHashMap<>();
        groups.forEach((name, group) -> copies.put(name, Multimaps.copyOf(group)));
        groups = Collections.unmodifiableMap(copies);
        formerReleases =
                groups.keySet().stream().filter(formerReleases::contains).toList();
    }

    /** A baseline without signers or groups. */
    public LogBaseline(
            Map<String, Set<String>> digests, List<String> required, List<Exclude> excludes, boolean allowViolations) {
        this(digests, required, excludes, allowViolations, List.of(), Map.of(), List.of());
    }

    /** Whether a name stands for a place to load code from, and its digest for nothing. */
    public static boolean isUnmeasured(String name) {
        return name.startsWith("unmeasured/");
    }

    public boolean allows(LogEntry entry) {
        // A violation's name and digest are not authenticated, so they cannot vouch for it.
        return entry.isViolation() ? allowViolations : allows(entry.name(), entry.digest()) || isSigned(entry);
    }

    /** Whether a digest, a group or an exclude allows this. A signer needs the whole entry. */
    public boolean allows(String name, String digest) {
        return lists(digests, name, digest)
                || groups.values().stream().anyMatch(group -> lists(group, name, digest))
                || excludes.stream().anyMatch(exclude -> exclude.matches(name));
    }

    public boolean isOfFormerRelease(String name, String digest) {
        return formerReleases.stream().anyMatch(group -> lists(groups.getOrDefault(group, Map.of()), name, digest));
    }

    /** This baseline with more digests beside its own. */
    public LogBaseline plus(Map<String, Set<String>> more) {
        return withDigests(Multimaps.union(digests, more));
    }

    public LogBaseline withDigests(Map<String, Set<String>> changed) {
        return new LogBaseline(changed, required, excludes, allowViolations, signers, groups, formerReleases);
    }

    public LogBaseline withRequired(List<String> changed) {
        return new LogBaseline(digests, changed, excludes, allowViolations, signers, groups, formerReleases);
    }

    public LogBaseline withGroups(Map<String, Map<String, Set<String>>> changed) {
        return new LogBaseline(digests, required, excludes, allowViolations, signers, changed, formerReleases);
    }

    private boolean isSigned(LogEntry entry) {
        return FileSignature.of(entry)
                .filter(signature -> signature.isByAny(signers))
                .isPresent();
    }

    private static boolean lists(Map<String, Set<String>> digests, String name, String digest) {
        return digests.getOrDefault(name, Set.of()).contains(digest);
    }
}
