package dev.sporf.verifier.internal.enrolment;

import dev.sporf.internal.protocol.quote.Role;
import dev.sporf.verifier.internal.policy.Machine;
import dev.sporf.verifier.internal.policy.PolicyDocument;
import dev.sporf.verifier.internal.upkeep.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Decides which origins the enrolled web servers may speak for. A server that the policy already had gains none by
 * answering somewhere, since a hop can send any request to it.
 *
 * @param before the policy before the enrolment
 * @param successions those that the user has settled
 */
record OriginBinding(Terms terms, PolicyDocument before, List<Succession> successions, Report report) {
    PolicyDocument bind(Surveys fleet, PolicyDocument enrolled) {
        PolicyDocument policy = enrolled;
        for (Survey survey : fleet.surveys()) {
            Machine machine = find(policy, survey).orElseThrow();
            Machine bound = bind(machine, survey);
            if (!bound.equals(machine)) {
                report.changed(Words.quoted(machine.name()) + ": may speak "
                        + bound.origins()
                                .map(origins -> "only for " + String.join(", ", origins))
                                .orElse("for any origin"));
            }
            if (!bound.speaksFor(survey.origin())) {
                report.warn(Words.quoted(machine.name()) + " may not speak for " + survey.origin()
                        + ", where it was enrolled. To fetch from there, add --origin " + survey.origin() + ".");
            }
            policy = policy.with(bound, policy.baseline(bound));
        }
        if (!terms.anyOrigin()) {
            policy.machines().stream()
                    .filter(Machine::isUnbound)
                    .forEach(machine -> report.warn(Words.quoted(machine.name())
                            + " may speak for any origin. To bind it, enrol it with --origin."));
        }
        return policy;
    }

    private Machine bind(Machine machine, Survey survey) {
        if (terms.anyOrigin()) {
            return machine.withAnyOrigin();
        }
        List<String> more = terms.origins().isEmpty() && needsItsAddress(machine, survey)
                ? List.of(survey.origin())
                : terms.origins();
        List<String> all = new ArrayList<>(machine.origins().orElse(List.of()));
        all.addAll(more);
        return more.isEmpty() ? machine : machine.withOrigins(all);
    }

    // A new key that has taken over a machine's origins keeps to those.
    private boolean needsItsAddress(Machine machine, Survey survey) {
        if (find(before, survey).isEmpty()) {
            return machine.isUnbound();
        }
        return !machine.isUnbound()
                && successions.stream()
                        .filter(succession -> succession.origin().equals(survey.origin()))
                        .flatMap(succession -> succession.arrived().stream())
                        .anyMatch(observed -> observed.isOf(machine));
    }

    private static Optional<Machine> find(PolicyDocument policy, Survey survey) {
        return policy.machine(survey.web().key().machine(), Role.WEB);
    }
}
