package dev.sporf.verifier.internal.appraisal;

import dev.sporf.internal.protocol.log.LogName;
import dev.sporf.verifier.internal.appraisal.ReleaseTally.Measurement;
import dev.sporf.verifier.internal.policy.Baseline;
import dev.sporf.verifier.internal.policy.ListedRelease;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/**
 * Attestation step 5: which release a machine's logs show.
 *
 * @param release absent if they show none, which only findings make a fault
 */
public record ReleaseMatch(Optional<ListedRelease> release, List<Finding> findings) {
    private static final ReleaseMatch NONE = new ReleaseMatch(Optional.empty(), List.of());

    /** A log as far as its quote counts. */
    private record Evidence(LogCheck check, ReleaseTally tally, long count) {
        /** Those of a release's files that the kernel's list must hold and does not. */
        List<Finding> unconfirmed(ListedRelease release) {
            return check.baseline().required().stream()
                    .filter(name -> release.ima().containsKey(name))
                    .filter(name -> entries(release.ima(), name).noneMatch(entry -> tally.holds(entry, count)))
                    .map(name -> incomplete(name, release))
                    .toList();
        }

        /** Why this log is not that of a machine which booted this release's image. */
        List<Finding> against(ListedRelease booted, Baseline baseline) {
            LogName log = check.claim().name();
            // An image always reboots, so its kernel's list has no excuse for another release's files.
            Stream<Finding> strangers = tally.binding(count)
                    .filter(entry -> !baseline.listsFor(booted, log, entry.name(), entry.digest())
                            && !check.baseline().allows(entry.name(), entry.digest()))
                    .map(entry -> new Finding.OffImage(check.machine(), log, entry.name(), booted.name()));
            Stream<Finding> lacks = log == LogName.IMA
                    ? unconfirmed(booted).stream()
                    : lacking(booted).map(entry -> incomplete(entry.name(), booted));
            return Stream.concat(strangers, lacks).toList();
        }

        Stream<Measurement> foreign(ListedRelease release) {
            return tally.binding(count).filter(entry -> !tally.lists(release, entry));
        }

        Stream<Measurement> lacking(ListedRelease release) {
            return release.application().keySet().stream()
                    .flatMap(name -> entries(release.application(), name))
                    .filter(entry -> !tally.holds(entry, count));
        }

        /** The first entry that rules out the one release and is the other's. */
        Optional<String> rival(ListedRelease one, ListedRelease other) {
            return foreign(one)
                    .filter(entry -> tally.lists(other, entry))
                    .findFirst()
                    .map(Measurement::name);
        }

        Finding incomplete(String name, ListedRelease release) {
            return new Finding.Incomplete(check.machine(), check.claim().name(), name, release.name());
        }
    }

    /** Takes each of the appraisal's {@link Appraisal#logs}, none of which may have been a mismatch. */
    public static ReleaseMatch of(Appraisal appraisal, Map<LogName, AppraisedLog> logs) {
        Optional<Evidence> kernel = evidence(appraisal, logs, LogName.IMA);
        Optional<Evidence> application = evidence(appraisal, logs, LogName.APPLICATION);
        ReleaseMatch byLogs = byLogs(kernel, application);
        List<Evidence> both =
                Stream.concat(application.stream(), kernel.stream()).toList();
        return appraisal
                .quoted()
                .filter(quoted ->
                        !quoted.booted().isEmpty() && byLogs.findings().isEmpty())
                .map(quoted -> onImage(quoted, both))
                .orElse(byLogs);
    }

    /** Several releases may have one image. Of those that the logs bear out, the newest is named. */
    private static ReleaseMatch onImage(Appraisal.Quoted quoted, List<Evidence> logs) {
        ReleaseMatch match = NONE;
        for (ListedRelease release : quoted.booted()) {
            List<Finding> findings = logs.stream()
                    .flatMap(log -> log.against(release, quoted.baseline()).stream())
                    .toList();
            if (findings.isEmpty()) {
                match = new ReleaseMatch(Optional.of(release), findings);
            } else if (match.release().isEmpty()) {
                match = new ReleaseMatch(Optional.empty(), findings);
            }
        }
        return match;
    }

    private static ReleaseMatch byLogs(Optional<Evidence> kernel, Optional<Evidence> application) {
        if (application.isEmpty()) {
            return kernel.map(list -> named(list.tally().shown(list.count()), LogName.IMA))
                    .orElse(NONE);
        }
        Evidence own = application.get();
        List<ListedRelease> shown = own.tally().shown(own.count());
        if (shown.isEmpty()) {
            return own.tally().isBound(own.count()) ? againstNearest(own) : NONE;
        }
        List<ListedRelease> confirmed = shown.stream()
                .filter(release ->
                        kernel.isEmpty() || kernel.get().unconfirmed(release).isEmpty())
                .toList();
        return confirmed.isEmpty()
                ? new ReleaseMatch(
                        Optional.empty(),
                        kernel.orElseThrow()
                                .unconfirmed(named(shown, LogName.APPLICATION)
                                        .release()
                                        .orElseThrow()))
                : named(confirmed, LogName.APPLICATION);
    }

    private static Optional<Evidence> evidence(Appraisal appraisal, Map<LogName, AppraisedLog> logs, LogName name) {
        return appraisal.logs().stream()
                .filter(check -> check.claim().name() == name)
                .findFirst()
                .map(check -> new Evidence(
                        check,
                        Objects.requireNonNull(logs.get(name)).releases(),
                        check.claim().count()));
    }

    private static ReleaseMatch named(List<ListedRelease> shown, LogName log) {
        return new ReleaseMatch(best(shown, release -> release.size(log)), List.of());
    }

    private static ReleaseMatch againstNearest(Evidence log) {
        List<ListedRelease> releases = log.check().releases().stream()
                .filter(release -> release.size(LogName.APPLICATION) > 0)
                .toList();
        ListedRelease nearest = best(
                        releases,
                        release -> -log.foreign(release).count()
                                - log.lacking(release).count())
                .orElseThrow();
        Map<String, Optional<String>> rivals = new HashMap<>();
        Stream<Finding> foreign = log.foreign(nearest).map(entry -> {
            ListedRelease home = best(releases, release -> log.tally().lists(release, entry) ? 1 : 0)
                    .orElseThrow();
            Optional<String> rival = rivals.computeIfAbsent(home.name(), any -> log.rival(home, nearest));
            return new Finding.Foreign(
                    log.check().machine(), entry.name(), entry.digest(), home.name(), nearest.name(), rival);
        });
        Stream<Finding> lacking = log.lacking(nearest).map(entry -> log.incomplete(entry.name(), nearest));
        return new ReleaseMatch(
                Optional.empty(), Stream.concat(foreign, lacking).toList());
    }

    /** The newest of those with the highest score. */
    private static Optional<ListedRelease> best(List<ListedRelease> releases, ToLongFunction<ListedRelease> score) {
        return releases.stream()
                .map(release -> Map.entry(release, score.applyAsLong(release)))
                .reduce((older, newer) -> older.getValue() > newer.getValue() ? older : newer)
                .map(Map.Entry::getKey);
    }

    private static Stream<Measurement> entries(Map<String, Set<String>> digests, String name) {
        return digests.getOrDefault(name, Set.of()).stream().map(digest -> new Measurement(name, digest));
    }
}
