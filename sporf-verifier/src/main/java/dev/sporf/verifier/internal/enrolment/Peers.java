package dev.sporf.verifier.internal.enrolment;

import dev.sporf.verifier.internal.policy.Machine;
import dev.sporf.verifier.internal.policy.PolicyDocument;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Machines that get one baseline. Those that the policy already keeps apart stay apart. */
record Peers(List<Member> members) {
    /** A machine and the survey that found it. A time authority in the server's own process adds nothing to allow. */
    record Member(Survey survey, Observation observed, boolean inServersProcess) {}

    static List<Peers> among(Surveys fleet, PolicyDocument policy) {
        List<Peers> all = new ArrayList<>();
        for (Survey survey : fleet.surveys()) {
            Peers ofWeb = join(all, new Member(survey, survey.web(), false), policy);
            for (Observation time : survey.times()) {
                if (isInProcessOf(survey.web(), time, policy)) {
                    ofWeb.members.add(new Member(survey, time, true));
                } else {
                    join(all, new Member(survey, time, false), policy);
                }
            }
        }
        return all;
    }

    /** The name of the baseline that they have, unless all are new. */
    Optional<String> baseline(PolicyDocument policy) {
        return members.stream()
                .flatMap(member -> baselineOf(member.observed(), policy).stream())
                .findFirst();
    }

    boolean include(Machine machine) {
        return members.stream().anyMatch(member -> member.observed().isOf(machine));
    }

    private static Peers join(List<Peers> all, Member member, PolicyDocument policy) {
        for (Peers peers : all) {
            if (peers.admit(member.observed(), policy)) {
                peers.members.add(member);
                return peers;
            }
        }
        Peers alone = new Peers(new ArrayList<>(List.of(member)));
        all.add(alone);
        return alone;
    }

    private boolean admit(Observation observed, PolicyDocument policy) {
        Optional<String> ours = baseline(policy);
        Optional<String> its = baselineOf(observed, policy);
        boolean keptApart = ours.isPresent() && its.isPresent() && !ours.equals(its);
        return members.stream().anyMatch(member -> member.observed().isOfSameMachineAs(observed))
                || (!keptApart && members.get(0).observed().isLike(observed));
    }

    /** Such an authority runs the server's code, so one edit must allow a release for both. */
    private static boolean isInProcessOf(Observation web, Observation time, PolicyDocument policy) {
        Optional<String> ofTime = baselineOf(time, policy);
        return !web.logs().isEmpty()
                && time.isEarlierViewOf(web)
                && (ofTime.isEmpty() || ofTime.equals(baselineOf(web, policy)));
    }

    private static Optional<String> baselineOf(Observation observed, PolicyDocument policy) {
        return policy.machine(observed.key().machine(), observed.role()).map(Machine::baseline);
    }
}
