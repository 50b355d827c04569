package dev.sporf.verifier.internal.upkeep;

import dev.sporf.internal.protocol.log.LogName;
import dev.sporf.verifier.internal.policy.Baseline;
import dev.sporf.verifier.internal.policy.ListedRelease;
import dev.sporf.verifier.internal.policy.LogBaseline;
import dev.sporf.verifier.internal.policy.PolicyDocument;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/**
 * What is to be added to a baseline. To name a log is to appraise all of it, so a log that the baseline's machines are
 * not yet held to is begun only when asked for.
 *
 * @param more it names each log that its release has entries for
 * @param asked the logs to change; when empty, those that the baseline appraises
 */
public record Addition(Baseline more, Set<LogName> asked) {
    public PolicyDocument applyTo(PolicyDocument policy, String name, Consumer<String> warnings) {
        Baseline before = policy.baselines().getOrDefault(name, Baseline.EMPTY);
        if (more.releases().stream().anyMatch(release -> release.image().isPresent())) {
            before = Images.demanding(before, policy.uses(name));
        }
        return policy.withBaseline(name, applyTo(before, name, policy.uses(name), warnings));
    }

    private Baseline applyTo(Baseline before, String name, boolean inUse, Consumer<String> warnings) {
        Map<LogName, LogBaseline> logs = new EnumMap<>(LogName.class);
        List<LogName> skipped = new ArrayList<>();
        more.logs().forEach((log, allowed) -> {
            if (asked.isEmpty() && before.log(log).isEmpty() && inUse) {
                skipped.add(log);
            } else if (asked.isEmpty() || asked.contains(log)) {
                logs.put(log, allowed);
            }
        });
        for (LogName log : skipped) {
            String why = "the baseline " + Words.quoted(name) + " does not appraise the " + log + " log";
            if (logs.isEmpty()) {
                throw new EditException(why + ". To begin to, add --log " + log);
            }
            warnings.accept(
                    "Nothing was added for " + log + ", since " + why + ". To begin to, add --log " + log + ".");
        }
        Baseline after = Edits.union(before, new Baseline(more.pcrs(), logs, List.of(), more.boot()));
        for (ListedRelease given : more.releases()) {
            ListedRelease release = given;
            for (LogName log : LogName.OF_CODE) {
                release = logs.containsKey(log) ? release : release.with(log, Map.of());
            }
            after = staysAGroup(before, release) ? asGroup(after, release, warnings) : whole(after, release, warnings);
            if (after.demandsImage()
                    && after.release(release.name())
                            .flatMap(ListedRelease::image)
                            .isEmpty()) {
                warnings.accept("the baseline " + Words.quoted(name) + " demands an image, and "
                        + Words.quoted(release.name()) + " has none. Add it with --uki.");
            }
        }
        return after;
    }

    /** A group may be any part of a build, or several builds, so nothing that joins it makes it whole. */
    private static boolean staysAGroup(Baseline baseline, ListedRelease release) {
        if (baseline.release(release.name()).isPresent() || release.image().isPresent()) {
            return false;
        }
        if (baseline.log(LogName.APPLICATION).isPresent()) {
            Set<String> names = group(baseline, LogName.APPLICATION, release).keySet();
            return release.application().isEmpty() || names.stream().anyMatch(EntryKind::isCode);
        }
        Map<String, Set<String>> files = group(baseline, LogName.IMA, release);
        boolean wasDropped = !baseline.releases().isEmpty() && Releases.holds(files, release.ima());
        return !files.isEmpty() && !wasDropped;
    }

    private static Map<String, Set<String>> group(Baseline baseline, LogName log, ListedRelease release) {
        return baseline.log(log).orElse(LogBaseline.EMPTY).groups().getOrDefault(release.name(), Map.of());
    }

    private static Baseline asGroup(Baseline baseline, ListedRelease release, Consumer<String> warnings) {
        warnings.accept(Words.quoted(release.name()) + " is a group, and no whole release: any part or mix of what it"
                + " lists passes, and no verdict names it. For a release, add all of the build under a new name.");
        Baseline after = baseline;
        for (Map.Entry<LogName, LogBaseline> log : baseline.logs().entrySet()) {
            LogDraft draft = new LogDraft().add(log.getValue());
            draft.allow(release.digests(log.getKey()), Optional.of(release.name()));
            after = after.with(log.getKey(), draft.build());
        }
        return after;
    }

    private static Baseline whole(Baseline baseline, ListedRelease release, Consumer<String> warnings) {
        if (!baseline.releases().isEmpty() && baseline.release(release.name()).isEmpty()) {
            ListedRelease last = baseline.releases().get(baseline.releases().size() - 1);
            LogBaseline apart = baseline.log(LogName.APPLICATION).orElse(LogBaseline.EMPTY);
            List<String> lacking = last.application().entrySet().stream()
                    .filter(entry -> !Releases.all(Map.ofEntries(entry), apart::allows))
                    .filter(entry -> !Releases.all(
                            Map.ofEntries(entry),
                            (name, digest) -> release.image().isPresent()
                                    && baseline.listsFor(release, LogName.APPLICATION, name, digest)))
                    .map(Map.Entry::getKey)
                    .filter(name ->
                            EntryKind.isCode(name) && !release.application().containsKey(name))
                    .toList();
            if (!lacking.isEmpty()) {
                warnings.accept("the release " + Words.quoted(release.name()) + " lacks " + Words.names(lacking)
                        + ", which " + Words.quoted(last.name()) + " has. A process that loads them with it is"
                        + " rejected. A release is the whole class path; add a part of one with --group.");
            }
        }
        return Releases.add(baseline, release);
    }
}
