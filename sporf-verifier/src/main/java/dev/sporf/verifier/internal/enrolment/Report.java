package dev.sporf.verifier.internal.enrolment;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** What an enrolment changed and what its user should know, in sentences that are safe to print. */
public final class Report {

    private final List<String> changes = new ArrayList<>();
    private final Set<String> warnings = new LinkedHashSet<>();

    public List<String> changes() {
        return List.copyOf(changes);
    }

    public List<String> warnings() {
        return List.copyOf(warnings);
    }

    void changed(String what) {
        changes.add(what);
    }

    void warn(String what) {
        warnings.add(what);
    }
}
