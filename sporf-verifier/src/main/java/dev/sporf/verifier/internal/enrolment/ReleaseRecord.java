package dev.sporf.verifier.internal.enrolment;

import dev.sporf.internal.protocol.log.LogName;
import dev.sporf.verifier.internal.policy.Baseline;
import dev.sporf.verifier.internal.policy.ListedRelease;
import dev.sporf.verifier.internal.policy.LogBaseline;
import dev.sporf.verifier.internal.upkeep.EditException;
import dev.sporf.verifier.internal.upkeep.Releases;
import dev.sporf.verifier.internal.upkeep.RunningCode;
import dev.sporf.verifier.internal.upkeep.Words;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiPredicate;

/**
 * Records the application that a machine runs as a release, unless its baseline has it.
 *
 * @param machine its name, ready to print
 * @param name what the user calls the release
 */
record ReleaseRecord(String machine, Observation observed, Optional<String> name, Report report) {
    /**
     * The release that it runs, with the files that the kernel measured for it.
     *
     * @param required the names that its kernel's list must hold
     */
    Optional<ListedRelease> find(Baseline baseline, List<String> required) {
        Observation.Log log = observed.logs().get(LogName.APPLICATION);
        return log == null ? inKernelsList(baseline, required) : inProcess(new RunningCode(log.entries(), baseline));
    }

    Baseline addTo(Baseline baseline, ListedRelease release) {
        Baseline after;
        try {
            after = Releases.add(baseline, release);
        } catch (EditException e) {
            throw new UndecidedException(machine + " runs another build than the release "
                    + Words.quoted(release.name()) + ". Give --release another name, or drop that release first.");
        }
        String quoted = Words.quoted(release.name());
        if (baseline.release(release.name()).isEmpty()) {
            Map<String, Set<String>> listed = release.application().isEmpty() ? release.ima() : release.application();
            report.changed(machine + ": recorded the release " + quoted + ", of " + Words.names(listed.keySet()));
        } else if (!after.equals(baseline)) {
            report.changed(machine + ": added its files to the release " + quoted);
        }
        if (name.isPresent() && !name.get().equals(release.name())) {
            report.warn(
                    machine + " runs the release " + quoted + ", so " + Words.quoted(name.get()) + " was not added.");
        }
        return after;
    }

    private Optional<ListedRelease> inProcess(RunningCode process) {
        Optional<ListedRelease> listed = process.release();
        if (listed.isEmpty() && (process.code().isEmpty() || (name.isEmpty() && process.needsNoRelease()))) {
            return Optional.empty();
        }
        ListedRelease release = listed.orElseGet(() -> named(LogName.APPLICATION, process.code()));
        Set<String> contents = Releases.contents(release.application());
        return Optional.of(release.with(LogName.IMA, files((file, digest) -> contents.contains(digest))));
    }

    // The list holds every build since boot. Of a jar's several digests, only one that is new can be told to run.
    private Optional<ListedRelease> inKernelsList(Baseline baseline, List<String> required) {
        LogBaseline allowed = baseline.log(LogName.IMA).orElse(LogBaseline.EMPTY);
        Set<String> jars =
                Witnesses.applicationJars(observed.digests(LogName.IMA).keySet(), required);
        Map<String, Set<String>> all = files((file, digest) -> jars.contains(file));
        Map<String, Set<String>> fresh = files((file, digest) -> jars.contains(file)
                && !allowed.allows(file, digest)
                && baseline.releases().stream().noneMatch(release -> release.lists(LogName.IMA, file, digest)));
        Optional<ListedRelease> listed = baseline.releases().stream()
                .filter(release -> Releases.all(all, (file, digest) -> release.lists(LogName.IMA, file, digest)))
                .reduce((older, newer) -> newer);
        if (all.isEmpty() || listed.isPresent() || (fresh.isEmpty() && name.isEmpty())) {
            return all.isEmpty() ? Optional.empty() : listed;
        }
        all.putAll(fresh);
        if (all.values().stream().anyMatch(digests -> digests.size() > 1)) {
            report.warn("The kernel's list of " + machine + " holds several builds and does not show which runs, so no"
                    + " release was recorded. Add its jar with policy add --release.");
            return Optional.empty();
        }
        return Optional.of(named(LogName.IMA, all));
    }

    private ListedRelease named(LogName log, Map<String, Set<String>> entries) {
        return ListedRelease.named(name.orElseGet(() -> RunningCode.nameFor(entries)))
                .with(log, entries);
    }

    private Map<String, Set<String>> files(BiPredicate<String, String> wanted) {
        Map<String, Set<String>> files = new TreeMap<>();
        observed.digests(LogName.IMA)
                .forEach((file, digests) -> digests.stream()
                        .filter(digest -> wanted.test(file, digest))
                        .forEach(digest -> files.computeIfAbsent(file, unused -> new LinkedHashSet<>())
                                .add(digest)));
        return files;
    }
}
