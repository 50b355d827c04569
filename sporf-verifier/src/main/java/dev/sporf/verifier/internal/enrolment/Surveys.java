package dev.sporf.verifier.internal.enrolment;

import dev.sporf.verifier.internal.policy.Machine;
import dev.sporf.verifier.internal.policy.RootKind;
import java.util.List;
import java.util.stream.Stream;

/** The servers that are enrolled together. A time server that several of them follow is in the survey of each. */
public record Surveys(List<Survey> surveys) {
    /** Those to enrol. */
    public List<Observation> machines() {
        return surveys.stream().flatMap(survey -> survey.machines().stream()).toList();
    }

    /** Those to enrol, and the standbys that the user may still name. */
    List<Observation> candidates() {
        return Stream.concat(machines().stream(), surveys.stream().flatMap(survey -> survey.standbys().stream()))
                .toList();
    }

    boolean shows(Machine machine) {
        return candidates().stream().anyMatch(observed -> observed.isOf(machine));
    }

    /** This fleet, once the user has named that machine. */
    Surveys named(Observation machine) {
        return new Surveys(surveys.stream().map(survey -> survey.named(machine)).toList());
    }

    /** The same, if its key has also earned a root. */
    Surveys certified(Observation machine, RootKind root) {
        return new Surveys(surveys.stream()
                .map(survey -> survey.named(machine).certified(machine, root))
                .toList());
    }
}
