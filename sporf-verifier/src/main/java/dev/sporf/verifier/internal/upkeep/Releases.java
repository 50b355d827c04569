package dev.sporf.verifier.internal.upkeep;

import dev.sporf.internal.protocol.log.LogName;
import dev.sporf.verifier.internal.policy.Baseline;
import dev.sporf.verifier.internal.policy.ListedRelease;
import dev.sporf.verifier.internal.policy.LogBaseline;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.stream.Collectors;

/** Keeps a baseline's releases, oldest first. A name stands for one build, so two builds are never united. */
public final class Releases {
    private Releases() {}

    /** Adds a release as the newest. One that is there keeps its place, and gains only paths, a source and an image. */
    public static Baseline add(Baseline baseline, ListedRelease release) {
        List<ListedRelease> releases = new ArrayList<>(baseline.releases());
        put(releases, release, releases.size());
        return readyForReleases(baseline).withReleases(releases);
    }

    /**
     * Until a baseline has releases, its builds are groups. Those of jars alone are marked, so that no release is named
     * while the kernel's list shows one of them.
     */
    static Baseline readyForReleases(Baseline baseline) {
        Optional<LogBaseline> ima = baseline.log(LogName.IMA);
        if (ima.isEmpty() || !baseline.releases().isEmpty()) {
            return baseline;
        }
        LogDraft log = new LogDraft().add(ima.get());
        log.groups.forEach((name, files) -> {
            if (files.keySet().stream().allMatch(path -> path.endsWith(".jar") || path.endsWith(".war"))) {
                log.formerReleases.add(name);
            }
        });
        return baseline.with(LogName.IMA, log.build());
    }

    /** A release that only the second list has stays older than those that follow it there. */
    static List<ListedRelease> union(List<ListedRelease> first, List<ListedRelease> second) {
        List<ListedRelease> union = new ArrayList<>(first);
        int place = union.size();
        for (int i = second.size() - 1; i >= 0; i--) {
            place = put(union, second.get(i), place);
        }
        return union;
    }

    /** The names of the oldest releases, without which so many are left, among them the one to spare. */
    public static List<String> beyond(int keep, Baseline baseline, String spared) {
        return baseline.releases().stream()
                .map(ListedRelease::name)
                .filter(name -> !name.equals(spared))
                .limit(Math.max(0, baseline.releases().size() - keep))
                .toList();
    }

    /** The release that a process with this code runs, if nothing else in its log stands in the way. */
    static Optional<ListedRelease> matching(Baseline baseline, Map<String, Set<String>> code) {
        LogBaseline apart = baseline.log(LogName.APPLICATION).orElse(LogBaseline.EMPTY);
        return baseline.releases().stream()
                .filter(release -> !release.application().isEmpty() && holds(code, release.application()))
                .filter(release -> all(
                        code,
                        (name, digest) ->
                                release.lists(LogName.APPLICATION, name, digest) || apart.allows(name, digest)))
                .reduce((older, newer) -> size(older.application()) > size(newer.application()) ? older : newer);
    }

    public static boolean all(Map<String, Set<String>> entries, BiPredicate<String, String> test) {
        return entries.entrySet().stream()
                .allMatch(entry -> entry.getValue().stream().allMatch(digest -> test.test(entry.getKey(), digest)));
    }

    static boolean holds(Map<String, Set<String>> entries, Map<String, Set<String>> part) {
        return all(part, (name, digest) -> entries.getOrDefault(name, Set.of()).contains(digest));
    }

    static long size(Map<String, Set<String>> entries) {
        return entries.values().stream().mapToLong(Set::size).sum();
    }

    /** The digests, whatever their names. */
    public static Set<String> contents(Map<String, Set<String>> entries) {
        return entries.values().stream().flatMap(Set::stream).collect(Collectors.toSet());
    }

    /** Returns the place that the release has. */
    private static int put(List<ListedRelease> releases, ListedRelease release, int placeIfNew) {
        for (int i = 0; i < releases.size(); i++) {
            if (releases.get(i).name().equals(release.name())) {
                releases.set(i, completed(releases.get(i), release));
                return i;
            }
        }
        releases.add(placeIfNew, release);
        return placeIfNew;
    }

    private static ListedRelease completed(ListedRelease listed, ListedRelease again) {
        if (!isSameBuild(listed, again)) {
            throw new EditException("the release " + Words.quoted(listed.name()) + " is listed already, as another"
                    + " build. Choose another name, or drop that one first. Give all of a release in one command");
        }
        Map<String, Set<String>> files = new LinkedHashMap<>();
        LogDraft.addAll(files, listed.ima());
        LogDraft.addAll(files, again.ima());
        return new ListedRelease(
                listed.name(),
                again.sourceUrl().or(listed::sourceUrl),
                again.commit().or(listed::commit),
                listed.application().isEmpty() ? again.application() : listed.application(),
                files,
                listed.image().or(again::image));
    }

    private static boolean isSameBuild(ListedRelease one, ListedRelease other) {
        if (one.image().isPresent() || other.image().isPresent()) {
            return (one.image().isEmpty()
                            || other.image().isEmpty()
                            || one.image().equals(other.image()))
                    && (one.application().isEmpty()
                            || other.application().isEmpty()
                            || one.application().equals(other.application()));
        }
        if (!one.application().isEmpty() && !other.application().isEmpty()) {
            return one.application().equals(other.application());
        }
        if (one.ima().isEmpty() || other.ima().isEmpty()) {
            return isInstalled(one, other) || isInstalled(other, one);
        }
        return contents(one.ima()).equals(contents(other.ima()));
    }

    private static boolean isInstalled(ListedRelease build, ListedRelease files) {
        return !files.ima().isEmpty() && contents(build.application()).containsAll(contents(files.ima()));
    }
}
