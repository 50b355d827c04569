package dev.sporf.verifier.internal.upkeep;

import dev.sporf.internal.protocol.log.ClassPathElement;
import dev.sporf.internal.protocol.log.LogName;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.verifier.internal.policy.Baseline;
import dev.sporf.verifier.internal.policy.Exclude;
import dev.sporf.verifier.internal.policy.FileSigner;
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
 *
 * @param jars releases that are listed under plain {@code digests}, as enrolment lists them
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

    /** Refuses what none of these baselines has, since a slip of the pen would leave it allowed. */
    public void checkAgainst(List<Baseline> baselines) {
        LogDraft all = new LogDraft();
        Map<Integer, Set<Hash>> pinned = new HashMap<>();
        for (Baseline baseline : baselines) {
            baseline.logs().values().forEach(all::add);
            LogDraft.addAll(pinned, baseline.pcrs());
        }
        checkKnown("release", releases, all.releases.keySet());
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
        Baseline after = before.withPcrs(remainingPcrs(before));
        Optional<LogBaseline> application = before.log(LogName.APPLICATION);
        if (application.isPresent()) {
            after = after.with(LogName.APPLICATION, fromApplication(application.get(), warnings));
        }
        Optional<LogBaseline> ima = before.log(LogName.IMA);
        if (ima.isPresent()) {
            after = after.with(LogName.IMA, fromIma(ima.get(), application.isPresent(), warnings));
        }
        return after;
    }

    private LogBaseline fromApplication(LogBaseline before, Consumer<String> warnings) {
        LogDraft log = withoutNamed(before);
        log.releases.keySet().removeAll(releases);
        jars.forEach(jar -> log.removePlain(jar.name(), digest(jar)));
        settleLibraries(before, log, warnings);
        LogBaseline after = log.build();
        for (String release : releases) {
            Map<String, Set<String>> dropped = before.groups().getOrDefault(release, Map.of());
            if (!dropped.isEmpty() && allowsAll(after, dropped)) {
                warnings.accept("the release " + Words.quoted(release) + " can still run, since other releases, plain"
                        + " digests or excludes allow all of it. If it was enrolled, drop it by its jar too.");
            }
        }
        for (ClassPathElement jar : jars) {
            if (after.allows(jar.name(), digest(jar))) {
                warnings.accept("this build of " + Words.quoted(jar.name()) + " can still run, since a named release or"
                        + " an exclude allows it. Drop it with --release too.");
            }
        }
        if (listsAJar(new LogDraft().add(before)) && !listsAJar(log)) {
            warnings.accept("no release is left in the application log, so hosts are rejected until one is added.");
        }
        warnOfRequired(before, log, warnings);
        return after;
    }

    // Plain digests do not say which libraries a jar has, and enrolment leaves out those that a release allows.
    private void settleLibraries(LogBaseline before, LogDraft log, Consumer<String> warnings) {
        if (log.digests.keySet().stream().allMatch(Removal::isLibrary)) {
            jars.forEach(jar -> jar.nested().forEach((name, hash) -> log.removePlain(name, "sha256:" + hash)));
            return;
        }
        Map<String, Set<String>> libraries = new LinkedHashMap<>();
        releases.forEach(release -> LogDraft.addAll(libraries, before.groups().getOrDefault(release, Map.of())));
        libraries.keySet().removeIf(name -> !isLibrary(name));
        log.allow(libraries, Optional.empty());
        if (!libraries.isEmpty() || jars.stream().anyMatch(jar -> !jar.nested().isEmpty())) {
            warnings.accept("kept the libraries inside the jar under plain digests, since a jar that is listed there"
                    + " may share them. They do not let the dropped jar run.");
        }
    }

    private LogBaseline fromIma(LogBaseline before, boolean hasApplication, Consumer<String> warnings) {
        LogDraft kept = withoutNamed(before);
        LogDraft pruned = withoutNamed(before);
        pruned.releases.keySet().removeAll(releases);
        for (String name : before.digests().keySet()) {
            jars.forEach(jar -> pruned.removePlain(name, digest(jar)));
        }
        warnOfRequired(before, pruned, warnings);
        if (rebooted) {
            return pruned.build();
        }
        if (!pruned.build().equals(kept.build())) {
            warnings.accept("kept the release's ima digests, since the kernel's list holds every file read since boot."
                    + " Once all hosts have rebooted, run this again with --rebooted."
                    + (hasApplication ? "" : " Until then it can still run: the application log is not appraised."));
        }
        return kept.build();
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

    private static void warnOfRequired(LogBaseline before, LogDraft after, Consumer<String> warnings) {
        Set<String> lost = new LinkedHashSet<>(after.required);
        lost.retainAll(new LogDraft().add(before).listed().keySet());
        lost.removeAll(after.listed().keySet());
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

    private static boolean allowsAll(LogBaseline log, Map<String, Set<String>> digests) {
        return digests.entrySet().stream()
                .allMatch(entry -> entry.getValue().stream().allMatch(digest -> log.allows(entry.getKey(), digest)));
    }

    private static boolean listsAJar(LogDraft log) {
        return !log.listed().keySet().stream().allMatch(Removal::isLibrary);
    }

    private static boolean isLibrary(String name) {
        return name.startsWith("BOOT-INF/") || name.startsWith("WEB-INF/");
    }

    private static List<String> texts(Set<Hash> values) {
        return values.stream().map(Hash::toString).toList();
    }

    private static String digest(ClassPathElement jar) {
        return "sha256:" + jar.whole();
    }
}
