package dev.sporf.verifier.internal.enrolment;

import java.util.List;

/** The servers that are enrolled together. A time server that several of them follow is in the survey of each. */
public record Fleet(List<Survey> surveys) {
    public List<Observation> machines() {
        return surveys.stream().flatMap(survey -> survey.machines().stream()).toList();
    }

    public List<Observation> times() {
        return surveys.stream().flatMap(survey -> survey.times().stream()).toList();
    }

    Fleet certified(Observation machine) {
        return new Fleet(
                surveys.stream().map(survey -> survey.certified(machine)).toList());
    }
}
