package dev.sporf.verifier.internal.upkeep;

import dev.sporf.internal.protocol.log.LogName;
import dev.sporf.internal.protocol.log.LogReplay;
import dev.sporf.internal.protocol.proof.AttestedTime;
import dev.sporf.internal.protocol.proof.Epoch;
import dev.sporf.internal.protocol.proof.Identity;
import dev.sporf.internal.protocol.quote.Role;
import dev.sporf.verifier.internal.appraisal.Appraisal;
import dev.sporf.verifier.internal.appraisal.AppraisedLog;
import dev.sporf.verifier.internal.appraisal.BootCheck;
import dev.sporf.verifier.internal.appraisal.Finding;
import dev.sporf.verifier.internal.appraisal.LogCheck;
import dev.sporf.verifier.internal.appraisal.ReleaseMatch;
import dev.sporf.verifier.internal.fetch.FetchException;
import dev.sporf.verifier.internal.fetch.ProofClient;
import dev.sporf.verifier.internal.policy.Baseline;
import dev.sporf.verifier.internal.policy.ListedRelease;
import dev.sporf.verifier.internal.policy.Machine;
import dev.sporf.verifier.internal.policy.PolicyDocument;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Appraises a live server as a verifier does, but goes on past the first finding. */
public record Comparison(PolicyDocument policy, ProofClient resources) {
    /** The findings, and a release to add for each machine that runs none of its baseline's. */
    public record Differences(List<Finding> findings, Map<Machine, ListedRelease> builds) {}

    /** Lists only PCRs and entries that a key in the policy has signed, and each once. */
    public Differences differences(Clock clock) throws FetchException {
        Map<Machine, ListedRelease> builds = new LinkedHashMap<>();
        Identity identity = resources.identity();
        Epoch epoch = identity.epoch();
        AttestedTime time = epoch.time();
        Set<Finding> found = new LinkedHashSet<>();

        Appraisal ofTime = Appraisal.of(policy, Role.TIME, epoch);
        Instant attested = Instant.ofEpochMilli(time.unixMillis());
        if (Duration.between(attested, clock.instant()).abs().toSeconds() > policy.maxAgeSeconds()) {
            ofTime.quoted().ifPresent(quoted -> found.add(new Finding.Stale(quoted.machine(), attested)));
        }
        collect(Appraisal.of(policy, Role.WEB, epoch), found, builds);
        collect(ofTime, found, builds);
        if (!policy.schemes().contains(identity.scheme())) {
            found.add(new Finding.Scheme(identity.scheme()));
        }
        return new Differences(List.copyOf(found), builds);
    }

    private void collect(Appraisal appraisal, Set<Finding> found, Map<Machine, ListedRelease> builds)
            throws FetchException {
        found.addAll(appraisal.findings());
        BootCheck.Result boot = BootCheck.Result.UNCHECKED;
        if (appraisal.boot().isPresent()) {
            boot = appraisal.boot().get().check(fetch(appraisal.boot().get().log()));
            found.addAll(boot.findings());
        }
        Map<LogName, AppraisedLog> quoted = new EnumMap<>(LogName.class);
        for (LogCheck check : appraisal.logs()) {
            LogReplay log = fetch(check);
            AppraisedLog appraised = check.appraise(log);
            check.findings(appraised, boot).forEachOrdered(found::add);
            if (check.claim().mismatch(log).isEmpty()) {
                quoted.put(check.claim().name(), appraised);
                newBuild(check, log).ifPresent(build -> builds.put(check.machine(), build));
            }
        }
        if (quoted.size() == appraisal.logs().size()) {
            found.addAll(ReleaseMatch.of(appraisal, quoted).findings());
        }
    }

    private LogReplay fetch(LogCheck check) throws FetchException {
        return check.claim().isAttested() ? resources.log(check.run(), check.claim()) : LogReplay.EMPTY;
    }

    // Allowing its entries one by one would let them mix with every release.
    private Optional<ListedRelease> newBuild(LogCheck check, LogReplay log) {
        Baseline baseline = policy.baseline(check.machine());
        if (check.claim().name() != LogName.APPLICATION || baseline.releases().isEmpty() || baseline.demandsImage()) {
            return Optional.empty();
        }
        RunningCode process =
                new RunningCode(log.entriesAfter(0).limit(check.claim().count()).toList(), baseline);
        return process.release().isPresent() || process.needsNoRelease()
                ? Optional.empty()
                : Optional.of(ListedRelease.named(RunningCode.nameFor(process.code()))
                        .with(LogName.APPLICATION, process.code()));
    }
}
