package dev.sporf.verifier.internal.enrolment;

import dev.sporf.internal.protocol.log.LogName;
import dev.sporf.verifier.internal.policy.Baseline;
import dev.sporf.verifier.internal.policy.ListedRelease;
import dev.sporf.verifier.internal.policy.LogBaseline;
import dev.sporf.verifier.internal.upkeep.Words;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** Grows one machine's baseline until it allows the state that was observed. Nothing that it allowed is taken out. */
final class BaselineGrowth {
    private final String machine;
    private final Observation observed;
    private final boolean allowUnmeasured;
    private final Report report;
    private boolean rejected;

    BaselineGrowth(String machine, Observation observed, boolean allowUnmeasured, Report report) {
        this.machine = Words.quoted(machine);
        this.observed = observed;
        this.allowUnmeasured = allowUnmeasured;
        this.report = report;
    }

    /** Whether a machine passes under this baseline as it is. */
    static boolean isNeedless(Baseline baseline, Observation observed) {
        BaselineGrowth trial = new BaselineGrowth("", observed, true, new Report());
        return trial.grow(baseline, Optional.empty(), Optional.empty()).equals(baseline) && !trial.rejected;
    }

    Baseline grow(Baseline before, Optional<String> releaseName, Optional<Set<Integer>> pcrs) {
        Baseline after = new BootGrowth(machine, observed, report, this::willBeRejected).grow(before, pcrs);
        if (observed.logs().containsKey(LogName.IMA)) {
            after = after.with(LogName.IMA, withWitnesses(before));
        }
        ReleaseRecord record = new ReleaseRecord(machine, observed, releaseName, report);
        Optional<ListedRelease> running = record.find(
                before, after.log(LogName.IMA).orElse(LogBaseline.EMPTY).required());
        if (running.isPresent()) {
            after = record.addTo(after, running.get());
        }
        for (LogName name : LogName.OF_CODE) {
            Observation.Log log = observed.logs().get(name);
            if (log != null) {
                List<ListedRelease> releases = name == LogName.IMA
                        ? after.releases()
                        : running.stream().toList();
                LogBaseline grown =
                        withDigests(name, after.log(name).orElse(LogBaseline.EMPTY), releases, unsettled(log, after));
                reportWhatStaysRefused(name, grown, log);
                after = after.with(name, grown);
            } else if (before.log(name).isPresent()) {
                willBeRejected("its baseline names the " + name + " log, which it does not offer");
            }
        }
        return after;
    }

    /** Without a {@code boot_aggregate} that needs no listing. */
    private Observation.Log unsettled(Observation.Log log, Baseline baseline) {
        return baseline.boot().quotedAggregate() && BootGrowth.beginsWithAggregate(log.entries(), observed, baseline)
                ? new Observation.Log(log.entries().subList(1, log.entries().size()))
                : log;
    }

    private LogBaseline withDigests(
            LogName name, LogBaseline before, List<ListedRelease> releases, Observation.Log log) {
        Map<String, Set<String>> added = new TreeMap<>(log.digests(entry -> !before.allows(entry)
                && releases.stream().noneMatch(release -> release.lists(name, entry.name(), entry.digest()))));
        List<String> unmeasured =
                added.keySet().stream().filter(LogBaseline::isUnmeasured).toList();
        if (!unmeasured.isEmpty() && !allowUnmeasured) {
            throw new UndecidedException(
                    machine + " can load code that nothing measures, from " + Words.names(unmeasured)
                            + ". Remove the cause, or add --allow-unmeasured to allow any code from there.");
        }
        if (!added.isEmpty()) {
            long count = added.values().stream().mapToLong(Set::size).sum();
            String which =
                    name == LogName.IMA && before.digests().isEmpty() ? "" : ", for " + Words.names(added.keySet());
            report.changed(machine + ": allowed " + Words.count(count, "new " + name + " digest") + which);
        }
        return before.plus(added);
    }

    private LogBaseline withWitnesses(Baseline baseline) {
        LogBaseline ima = baseline.log(LogName.IMA).orElse(LogBaseline.EMPTY);
        Witnesses witnesses = new Witnesses(observed.digests(LogName.IMA), observed.digests(LogName.APPLICATION));
        List<String> required = ima.required().isEmpty()
                ? witnesses.lasting()
                : witnesses.withApplication(ima.required().stream()
                        .flatMap(name -> witnesses.successor(name, baseline).stream())
                        .distinct()
                        .toList());
        if (!required.equals(ima.required())) {
            String formerly = ima.required().isEmpty() ? "" : ", in place of " + Words.names(ima.required());
            report.changed(machine + ": its ima log must hold "
                    + (required.isEmpty() ? "nothing" : Words.names(required)) + formerly);
            warnOfMissingWitnesses(required);
        }
        return ima.withRequired(required);
    }

    private void warnOfMissingWitnesses(List<String> required) {
        String remedy = " Load an IMA policy that measures them, or add a name to \"required\" yourself.";
        if (!Witnesses.showPrograms(required)) {
            report.warn("Nothing that " + machine + " requires shows that programs are measured." + remedy);
        }
        if (!Witnesses.showReads(required)) {
            report.warn("Nothing that " + machine + " requires shows that the service's reads are measured." + remedy);
        }
    }

    private void reportWhatStaysRefused(LogName name, LogBaseline baseline, Observation.Log log) {
        if (log.violations() > 0 && !baseline.allowViolations()) {
            willBeRejected("its " + name + " log holds " + Words.count(log.violations(), "violation")
                    + " (a file was read while open for writing, so its content is unknown). Remove the cause and"
                    + " reboot, or set \"allowViolations\": true in that baseline");
        }
        Set<String> present = log.digests().keySet();
        List<String> missing = baseline.required().stream()
                .filter(required -> !present.contains(required))
                .toList();
        if (!missing.isEmpty()) {
            willBeRejected("its " + name + " log lacks the required " + Words.names(missing));
        }
    }

    private void willBeRejected(String why) {
        rejected = true;
        report.warn(machine + " will be rejected: " + why + ".");
    }
}
