package dev.sporf.verifier.internal.policy;

import dev.sporf.internal.protocol.log.LogName;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * One build of an application, which runs whole or not at all.
 *
 * @param application the entries that the application log must hold, all of them: two jars may have one name
 * @param ima its files as the kernel names them, which the kernel's list may hold beside other releases'
 * @param image that it boots from, and without which it may not run
 */
public record ListedRelease(
        String name,
        Optional<String> sourceUrl,
        Optional<String> commit,
        Map<String, Set<String>> application,
        Map<String, Set<String>> ima,
        Optional<ListedImage> image) {

    public ListedRelease {
        application = Multimaps.copyOf(application);
        ima = Multimaps.copyOf(ima);
    }

    /** A release with nothing in it yet. */
    public static ListedRelease named(String name) {
        return new ListedRelease(name, Optional.empty(), Optional.empty(), Map.of(), Map.of(), Optional.empty());
    }

    public Map<String, Set<String>> digests(LogName log) {
        return log == LogName.IMA ? ima : application;
    }

    /** How many entries it lists for a log. */
    public int size(LogName log) {
        return digests(log).values().stream().mapToInt(Set::size).sum();
    }

    public boolean lists(LogName log, String entry, String digest) {
        return digests(log).getOrDefault(entry, Set.of()).contains(digest);
    }

    public ListedRelease with(LogName log, Map<String, Set<String>> digests) {
        return log == LogName.IMA
                ? new ListedRelease(name, sourceUrl, commit, application, digests, image)
                : new ListedRelease(name, sourceUrl, commit, digests, ima, image);
    }

    public ListedRelease withSource(Optional<String> changedUrl, Optional<String> changedCommit) {
        return new ListedRelease(name, changedUrl, changedCommit, application, ima, image);
    }
}
