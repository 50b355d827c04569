package dev.sporf.verifier.internal.upkeep;

import dev.sporf.internal.protocol.log.LogName;
import dev.sporf.verifier.internal.policy.Baseline;
import dev.sporf.verifier.internal.policy.Exclude;
import dev.sporf.verifier.internal.policy.FileSigner;
import dev.sporf.verifier.internal.policy.LogBaseline;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** A log's baseline while it is being changed. */
public final class LogDraft {
    final Map<String, Set<String>> digests = new LinkedHashMap<>();
    final Map<String, Map<String, Set<String>>> groups = new LinkedHashMap<>();
    final Set<String> formerReleases = new LinkedHashSet<>();
    final Set<String> required = new LinkedHashSet<>();
    final Set<Exclude> excludes = new LinkedHashSet<>();
    final Set<FileSigner> signers = new LinkedHashSet<>();
    boolean allowViolations;

    public LogDraft add(LogBaseline log) {
        allow(log.digests(), Optional.empty());
        log.groups().forEach((group, listed) -> addAll(group(group), listed));
        formerReleases.addAll(log.formerReleases());
        allowViolations |= log.allowViolations();
        return require(log.required()).exclude(log.excludes()).trust(log.signers());
    }

    /** A group lists all of its digests, even those allowed already, so that it outlives any other. */
    public LogDraft allow(Map<String, Set<String>> more, Optional<String> group) {
        if (!more.isEmpty()) {
            addAll(group.map(this::group).orElse(digests), more);
        }
        return this;
    }

    public LogDraft require(List<String> names) {
        required.addAll(names);
        return this;
    }

    public LogDraft exclude(List<Exclude> more) {
        excludes.addAll(more);
        return this;
    }

    public LogDraft trust(List<FileSigner> more) {
        signers.addAll(more);
        return this;
    }

    public LogDraft allowViolations(boolean allow) {
        allowViolations |= allow;
        return this;
    }

    public LogBaseline build() {
        return new LogBaseline(
                digests,
                List.copyOf(required),
                List.copyOf(excludes),
                allowViolations,
                List.copyOf(signers),
                groups,
                List.copyOf(formerReleases));
    }

    /** Every digest that is listed, in a group or not. */
    Map<String, Set<String>> listed() {
        Map<String, Set<String>> all = new TreeMap<>();
        addAll(all, digests);
        groups.values().forEach(group -> addAll(all, group));
        return all;
    }

    /** Every digest that a baseline lists for a log, its releases' too. */
    public static Map<String, Set<String>> listed(Baseline baseline, LogName log) {
        Map<String, Set<String>> all =
                new LogDraft().add(baseline.log(log).orElse(LogBaseline.EMPTY)).listed();
        baseline.releases().forEach(release -> addAll(all, release.digests(log)));
        return all;
    }

    void removePlain(String name, String digest) {
        Set<String> listed = digests.get(name);
        if (listed != null && listed.remove(digest) && listed.isEmpty()) {
            digests.remove(name);
        }
    }

    private Map<String, Set<String>> group(String name) {
        return groups.computeIfAbsent(name, unused -> new LinkedHashMap<>());
    }

    static <K, V> void addAll(Map<K, Set<V>> to, Map<K, Set<V>> more) {
        more.forEach((key, values) ->
                to.computeIfAbsent(key, unused -> new LinkedHashSet<>()).addAll(values));
    }
}
