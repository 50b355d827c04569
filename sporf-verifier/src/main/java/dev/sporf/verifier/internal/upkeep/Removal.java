package dev.sporf.verifier.internal.upkeep;

import dev.sporf.internal.protocol.log.ClassPathElement;
import dev.sporf.internal.protocol.log.LogName;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.verifier.internal.policy.Baseline;
import dev.sporf.verifier.internal.policy.Exclude;
import dev.sporf.verifier.internal.policy.FileSigner;
import dev.sporf.verifier.internal.policy.ListedRelease;
import dev.sporf.verifier.internal.policy.LogBaseline;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/**
 * What is to be taken out of a baseline. A process starts a new application log, but the kernel's list holds every jar
 * that was read since boot. So a release leaves {@code application} at once, and {@code ima} only after a reboot.
 * An image is never replaced without one, and leaves both.
 *
 * @param releases the names of releases and groups
 * @param jars builds, whether releases or plain {@code digests} list them
 * @param rebooted whether no host's list holds these releases any more
 */
public record Removal(
        List<String> releases,
        List<ClassPathElement> jars,
        boolean rebooted,
        List<String> signers,
        List<String> required,
        List<String> excludes,
        Map<Integer, Set<Hash>> pcrs) {

    public static Removal of(List<String> releases) {
        return new Removal(releases, List.of(), false, List.of(), List.of(), List.of(), Map.of());
    }

    /** Refuses what none of these baselines has, since a slip of the pen would leave it allowed. */
    public void checkAgainst(List<Baseline> baselines) {
        LogDraft all = new LogDraft();
        Set<String> names = new LinkedHashSet<>();
        Map<Integer, Set<Hash>> pinned = new HashMap<>();
        for (Baseline baseline : baselines) {
            baseline.logs().values().forEach(all::add);
            for (ListedRelease release : baseline.releases()) {
                all.allow(release.application(), Optional.empty()).allow(release.ima(), Optional.empty());
                names.add(release.name());
            }
            LogDraft.addAll(pinned, baseline.pcrs());
        }
        names.addAll(all.groups.keySet());
        checkKnown("release", releases, names);
        checkKnown("signer", signers, all.signers.stream().map(FileSigner::name).toList());
        checkKnown("required name", required, all.required);
        checkKnown(
                "exclude", excludes, all.excludes.stream().map(Exclude::pattern).toList());
        pcrs.forEach((index, values) ->
                checkKnown("value of PCR " + index, texts(values), texts(pinned.getOrDefault(index, Set.of()))));
        Collection<Set<String>> listed = all.listed().values();
        for (ClassPathElement jar : jars) {
            if (listed.stream().noneMatch(digests -> digests.contains(digest(jar)))) {
                throw new EditException("no such build of " + Words.quoted(jar.name()) + " is listed: " + digest(jar));
            }
        }
    }

    public Baseline applyTo(Baseline before, Consumer<String> warnings) {
        List<ListedRelease> dropped =
                before.releases().stream().filter(this::drops).toList();
        Baseline after = before.withPcrs(remainingPcrs(before))
                .withReleases(before.releases().stream()
                        .filter(release -> !drops(release))
                        .toList());
        Images.warnOfDropped(after, dropped, warnings);
        Optional<LogBaseline> application = before.log(LogName.APPLICATION);
        if (application.isPresent()) {
            after = after.with(LogName.APPLICATION, fromApplication(application.get(), warnings));
            warnOfWhatRuns(before, after, dropped, warnings);
            warnOfRequired(LogName.APPLICATION, before, after, warnings);
        }
        Optional<LogBaseline> ima = before.log(LogName.IMA);
        if (ima.isPresent()) {
            LogBaseline pruned = prunedIma(ima.get(), dropped, application.orElse(LogBaseline.EMPTY));
            warnOfRequired(LogName.IMA, before, after.with(LogName.IMA, pruned), warnings);
            LogDraft kept = withoutNamed(ima.get());
            for (ListedRelease release : dropped) {
                if (!release.ima().isEmpty() && release.image().isEmpty()) {
                    kept.allow(release.ima(), Optional.of(release.name()));
                    kept.formerReleases.add(release.name());
                }
            }
            if (!rebooted && !pruned.equals(kept.build())) {
                warnings.accept("kept the release's ima digests as a group, since the kernel's list holds every file"
                        + " read since boot. Once all hosts have rebooted, run policy drop for it with --rebooted."
                        + (application.isPresent()
                                ? ""
                                : " Until then it can still run: the application log is not appraised."));
            }
            after = after.with(LogName.IMA, rebooted ? pruned : kept.build());
        }
        return after;
    }

    private boolean drops(ListedRelease release) {
        Map<String, Set<String>> entries = release.application().isEmpty() ? release.ima() : release.application();
        return releases.contains(release.name()) || listsAJar(entries);
    }

    private boolean listsAJar(Map<String, Set<String>> entries) {
        return jars.stream()
                .anyMatch(jar -> entries.values().stream().anyMatch(listed -> listed.contains(digest(jar))));
    }

    private LogBaseline fromApplication(LogBaseline before, Consumer<String> warnings) {
        LogDraft log = withoutNamed(before);
        log.groups.keySet().removeAll(releases);
        jars.forEach(jar -> log.removePlain(jar.name(), digest(jar)));
        settleLibraries(before, log, warnings);
        return log.build();
    }

    private void warnOfWhatRuns(
            Baseline before, Baseline after, List<ListedRelease> dropped, Consumer<String> warnings) {
        LogBaseline apart = after.log(LogName.APPLICATION).orElseThrow();
        Map<String, Map<String, Set<String>>> builds = new LinkedHashMap<>(
                before.log(LogName.APPLICATION).orElseThrow().groups());
        builds.keySet().retainAll(releases);
        dropped.stream()
                .filter(release -> release.image().isEmpty())
                .forEach(release -> builds.put(release.name(), release.application()));
        builds.values().removeIf(Map::isEmpty);
        builds.forEach((name, code) -> {
            String subject = "the release " + Words.quoted(name) + " can still run, ";
            Optional<ListedRelease> twin = Releases.matching(after, code);
            if (twin.isPresent()) {
                warnings.accept(
                        subject + "as the release " + Words.quoted(twin.get().name()) + ". Drop that too.");
            } else if (Releases.all(code, apart::allows)) {
                warnings.accept(
                        subject + "since groups, plain digests or excludes allow all of it. Drop it by its jar too.");
            }
        });
        for (ClassPathElement jar : jars) {
            if (apart.allows(jar.name(), digest(jar))) {
                warnings.accept("this build of " + Words.quoted(jar.name()) + " can still run, since a group or"
                        + " an exclude allows it. Drop that too.");
            }
        }
        if (listsCode(before) && !listsCode(after)) {
            warnings.accept("no release is left in the application log, so hosts are rejected until one is added.");
        }
    }

    // Plain digests do not say which libraries a jar has, and may lean on those that a group allows.
    private void settleLibraries(LogBaseline before, LogDraft log, Consumer<String> warnings) {
        if (log.digests.keySet().stream().noneMatch(EntryKind::isCode)) {
            jars.forEach(jar -> jar.nested().forEach((name, hash) -> log.removePlain(name, "sha256:" + hash)));
            return;
        }
        Map<String, Set<String>> libraries = new LinkedHashMap<>();
        releases.forEach(group -> LogDraft.addAll(libraries, before.groups().getOrDefault(group, Map.of())));
        libraries.keySet().removeIf(name -> !EntryKind.isNested(name));
        log.allow(libraries, Optional.empty());
        if (!libraries.isEmpty()
                || jars.stream().flatMap(jar -> jar.nested().keySet().stream()).anyMatch(log.digests::containsKey)) {
            warnings.accept("kept the libraries inside the jar under plain digests, since a jar that is listed there"
                    + " may share them. They do not let the dropped jar run.");
        }
    }

    private LogBaseline prunedIma(LogBaseline before, List<ListedRelease> dropped, LogBaseline application) {
        LogDraft log = withoutNamed(before);
        log.groups.keySet().removeAll(releases);
        dropped.forEach(release -> log.groups.remove(release.name()));
        for (String name : before.digests().keySet()) {
            jars.forEach(jar -> log.removePlain(name, digest(jar)));
        }
        // A release that was dropped by its jar is such a group by now. Its other files may be all that allows them.
        log.groups.forEach((name, files) -> {
            if (!application.groups().containsKey(name)) {
                files.values().forEach(digests -> jars.forEach(jar -> digests.remove(digest(jar))));
                files.values().removeIf(Set::isEmpty);
            }
        });
        log.groups.entrySet().removeIf(group -> group.getValue().isEmpty());
        return log.build();
    }

    private LogDraft withoutNamed(LogBaseline before) {
        LogDraft log = new LogDraft().add(before);
        log.signers.removeIf(signer -> signers.contains(signer.name()));
        log.required.removeAll(required);
        log.excludes.removeIf(exclude -> excludes.contains(exclude.pattern()));
        return log;
    }

    private Map<Integer, Set<Hash>> remainingPcrs(Baseline before) {
        Map<Integer, Set<Hash>> remaining = new HashMap<>();
        LogDraft.addAll(remaining, before.pcrs());
        remaining.forEach((index, values) -> {
            if (values.removeAll(pcrs.getOrDefault(index, Set.of())) && values.isEmpty()) {
                throw new EditException("PCR " + index + " would have no allowed value; add the new one first");
            }
        });
        return remaining;
    }

    private static void warnOfRequired(LogName log, Baseline before, Baseline after, Consumer<String> warnings) {
        Set<String> lost = new LinkedHashSet<>(after.log(log).orElseThrow().required());
        lost.retainAll(LogDraft.listed(before, log).keySet());
        lost.removeAll(LogDraft.listed(after, log).keySet());
        if (!lost.isEmpty()) {
            warnings.accept("no other release has the required " + Words.names(lost) + ", so a host that starts without"
                    + " this one will be rejected. Replace the name with drop --required and add --required.");
        }
    }

    private static void checkKnown(String what, List<String> wanted, Collection<String> known) {
        for (String name : wanted) {
            if (!known.contains(name)) {
                throw new EditException("there is no " + what + " " + Words.quoted(name)
                        + (known.isEmpty() ? "" : "; there are " + Words.names(known)));
            }
        }
    }

    private static boolean listsCode(Baseline baseline) {
        return LogDraft.listed(baseline, LogName.APPLICATION).keySet().stream().anyMatch(EntryKind::isCode);
    }

    private static List<String> texts(Set<Hash> values) {
        return values.stream().map(Hash::toString).toList();
    }

    private static String digest(ClassPathElement jar) {
        return "sha256:" + jar.whole();
    }
}
