package dev.sporf.verifier.internal.upkeep;

import dev.sporf.internal.protocol.log.LogReplay;
import dev.sporf.internal.protocol.proof.AttestedTime;
import dev.sporf.internal.protocol.proof.Epoch;
import dev.sporf.internal.protocol.proof.Identity;
import dev.sporf.internal.protocol.quote.Role;
import dev.sporf.verifier.internal.appraisal.Appraisal;
import dev.sporf.verifier.internal.appraisal.Finding;
import dev.sporf.verifier.internal.appraisal.LogCheck;
import dev.sporf.verifier.internal.fetch.FetchException;
import dev.sporf.verifier.internal.fetch.ProofClient;
import dev.sporf.verifier.internal.policy.PolicyDocument;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Appraises a live server as a verifier does, but goes on past the first finding. */
public record Comparison(PolicyDocument policy, ProofClient resources) {
    /** Lists only PCRs and entries that a key in the policy has signed, and each once. */
    public List<Finding> findings(Clock clock) throws FetchException {
        Identity identity = resources.identity();
        Epoch epoch = identity.epoch();
        AttestedTime time = epoch.time();
        Set<Finding> found = new LinkedHashSet<>();

        Instant attested = Instant.ofEpochMilli(time.unixMillis());
        if (Duration.between(attested, clock.instant()).abs().toSeconds() > policy.maxAgeSeconds()) {
            policy.machine(time.attestation().machine(), Role.TIME)
                    .ifPresent(machine -> found.add(new Finding.Stale(machine, attested)));
        }
        collect(Appraisal.of(policy, Role.WEB, epoch.attestation(), epoch.qualifyingData()), found);
        collect(Appraisal.of(policy, Role.TIME, time.attestation(), time.qualifyingData()), found);
        if (!policy.schemes().contains(identity.scheme())) {
            found.add(new Finding.Scheme(identity.scheme()));
        }
        return List.copyOf(found);
    }

    private void collect(Appraisal appraisal, Set<Finding> found) throws FetchException {
        found.addAll(appraisal.findings());
        for (LogCheck check : appraisal.logs()) {
            LogReplay log = check.claim().isAttested() ? resources.log(check.run(), check.claim()) : LogReplay.EMPTY;
            check.findings(check.appraise(log)).forEachOrdered(found::add);
        }
    }
}
