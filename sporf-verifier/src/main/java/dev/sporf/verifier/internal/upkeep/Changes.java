package dev.sporf.verifier.internal.upkeep;

import dev.sporf.internal.protocol.log.LogName;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.Text;
import dev.sporf.verifier.internal.policy.Baseline;
import dev.sporf.verifier.internal.policy.BootBaseline;
import dev.sporf.verifier.internal.policy.Exclude;
import dev.sporf.verifier.internal.policy.FileSigner;
import dev.sporf.verifier.internal.policy.ListedRelease;
import dev.sporf.verifier.internal.policy.LogBaseline;
import dev.sporf.verifier.internal.policy.Machine;
import dev.sporf.verifier.internal.policy.PolicyDocument;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Function;

/** Says how two policies differ. Commands report through this, so that none can change a thing in silence. */
public final class Changes {
    private final List<String> lines = new ArrayList<>();
    private final List<String> warnings = new ArrayList<>();

    public Changes(PolicyDocument before, PolicyDocument after) {
        if (before.maxAgeSeconds() != after.maxAgeSeconds()) {
            lines.add("set maxAgeSeconds to " + after.maxAgeSeconds());
        }
        compare("", before.schemes(), after.schemes(), scheme -> "the scheme " + Words.quoted(scheme));
        compare("", before.machines(), after.machines(), Changes::describe);
        compare("", before.issuers(), after.issuers(), Issuers::describe);
        compare("", before.revoked(), after.revoked(), revocation -> "the revocation of " + revocation.describe());
        compare("", Requirements.describe(before), Requirements.describe(after), phrase -> phrase);
        compare(
                "",
                before.baselines().keySet(),
                after.baselines().keySet(),
                name -> "the baseline " + Words.quoted(name));
        after.baselines().forEach((name, baseline) -> {
            Baseline old = before.baselines().getOrDefault(name, Baseline.EMPTY);
            compareBaseline(Words.quoted(name), old, baseline, before.uses(name));
        });
    }

    public List<String> lines() {
        return List.copyOf(lines);
    }

    public List<String> warnings() {
        return List.copyOf(warnings);
    }

    private void compareBaseline(String name, Baseline before, Baseline after, boolean inUse) {
        after.pcrs().forEach((index, values) -> {
            Set<Hash> old = before.pcrs().getOrDefault(index, Set.of());
            String pcr = before.pcrs().containsKey(index) ? "PCR " : "the newly pinned PCR ";
            compare(name + ": ", old, values, value -> "the value " + value + " of " + pcr + index);
        });
        compare(
                name + ": ",
                without(before.pcrs().keySet(), after.pcrs().keySet()),
                List.of(),
                index -> "the pin of PCR " + index);
        compareBoots(name, before.boot(), after.boot(), inUse);
        compareReleases(name + ": ", before, after);
        for (LogName log : LogName.OF_CODE) {
            Optional<LogBaseline> old = before.log(log);
            Optional<LogBaseline> now = after.log(log);
            if (inUse && old.isEmpty() && now.isPresent()) {
                warnings.add(name + " now appraises the " + log + " log, and rejects every entry that it does not"
                        + " allow. Run policy diff against a host.");
            }
            now.ifPresent(changed -> compareLog(name + " " + log + ": ", old.orElse(LogBaseline.EMPTY), changed));
        }
    }

    private void compareBoots(String name, BootBaseline before, BootBaseline after, boolean inUse) {
        compare(name + ": ", before.boots(), after.boots(), boot -> "the boot " + Words.quoted(boot.name()));
        if (inUse && before.boots().isEmpty() && !after.boots().isEmpty()) {
            warnings.add(name + " now appraises the boot log, and rejects a host that serves none.");
        }
        compare(
                name + ": ",
                before.imagePrefixes().orElse(List.of()),
                after.imagePrefixes().orElse(List.of()),
                prefix -> "the prefix " + prefix + " of PCR 4");
        if (inUse && before.imagePrefixes().isEmpty() && after.imagePrefixes().isPresent()) {
            warnings.add(name + " now demands an image, and rejects a host that has booted none of its releases'.");
        }
        if (after.quotedAggregate() && !before.quotedAggregate()) {
            lines.add(name + ": allowed any boot_aggregate that is the hash of the quoted PCRs");
        }
    }

    private void compareReleases(String where, Baseline before, Baseline after) {
        for (ListedRelease release : before.releases()) {
            if (after.release(release.name()).isEmpty()) {
                lines.add(where + "removed the release " + Words.quoted(release.name()));
            }
        }
        for (ListedRelease release : without(after.releases(), before.releases())) {
            lines.add(where + (before.release(release.name()).isEmpty() ? "added " : "updated ") + describe(release));
        }
    }

    private void compareLog(String where, LogBaseline before, LogBaseline after) {
        compareDigests(where, "", before.digests(), after.digests());
        Set<String> groups = new LinkedHashSet<>(before.groups().keySet());
        groups.addAll(after.groups().keySet());
        for (String group : groups) {
            compareDigests(
                    where,
                    " of the group " + Words.quoted(group),
                    before.groups().getOrDefault(group, Map.of()),
                    after.groups().getOrDefault(group, Map.of()));
        }
        for (String group : without(after.formerReleases(), before.formerReleases())) {
            lines.add(where + "marked the group " + Words.quoted(group) + " as a former release");
        }
        compare(where, before.required(), after.required(), name -> "the required name " + Words.quoted(name));
        compare(where, before.signers(), after.signers(), signer -> "the signer " + Words.quoted(signer.name()));
        compare(
                where,
                before.excludes(),
                after.excludes(),
                exclude -> "the exclude " + Words.quoted(exclude.pattern()));
        for (Exclude exclude : without(after.excludes(), before.excludes())) {
            warnings.add(where + "any code may now run under " + Words.quoted(exclude.pattern()) + ".");
        }
        for (FileSigner signer : without(after.signers(), before.signers())) {
            warnings.add(where + "any file that " + Words.quoted(signer.name()) + " ever signed may now run.");
        }
        if (after.allowViolations() && !before.allowViolations()) {
            lines.add(where + "allowed violations");
            warnings.add(where + "a violation can hide any content, and all are now allowed.");
        }
    }

    private void compareDigests(
            String where, String group, Map<String, Set<String>> before, Map<String, Set<String>> after) {
        reportDigests(where + "added ", group, after, before);
        reportDigests(where + "removed ", group, before, after);
    }

    private void reportDigests(String verb, String group, Map<String, Set<String>> in, Map<String, Set<String>> notIn) {
        SortedSet<String> names = new TreeSet<>();
        long count = 0;
        for (Map.Entry<String, Set<String>> entry : in.entrySet()) {
            List<String> only = without(entry.getValue(), notIn.getOrDefault(entry.getKey(), Set.of()));
            if (!only.isEmpty()) {
                names.add(entry.getKey());
                count += only.size();
            }
        }
        if (count > 0) {
            lines.add(verb + Words.count(count, "digest") + group + ", for " + Words.names(names));
        }
    }

    private <T> void compare(String where, Collection<T> before, Collection<T> after, Function<T, String> describe) {
        without(before, after).forEach(item -> lines.add(where + "removed " + describe.apply(item)));
        without(after, before).forEach(item -> lines.add(where + "added " + describe.apply(item)));
    }

    private static <T> List<T> without(Collection<T> items, Collection<T> others) {
        return items.stream().filter(item -> !others.contains(item)).toList();
    }

    private static String describe(ListedRelease release) {
        return "the release " + Words.quoted(release.name()) + " ("
                + (release.image().isPresent() ? "an image, " : "")
                + Words.count(Releases.size(release.application()), "application digest") + ", "
                + Words.count(Releases.size(release.ima()), "ima digest")
                + release.sourceUrl()
                        .map(url -> ", source: " + Text.printable(url))
                        .orElse("")
                + release.commit().map(id -> ", commit: " + Text.printable(id)).orElse("") + ")";
    }

    private static String describe(Machine machine) {
        String origins = machine.origins()
                .map(listed -> ", origins: " + String.join(" ", listed))
                .orElse("");
        return "the " + machine.role() + " machine " + Words.quoted(machine.name()) + " (root: " + machine.root()
                + ", baseline: " + Words.quoted(machine.baseline()) + origins + ")";
    }
}
