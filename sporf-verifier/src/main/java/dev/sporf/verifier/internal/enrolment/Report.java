package dev.sporf.verifier.internal.enrolment;

import dev.sporf.internal.protocol.wire.Text;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** What an enrolment changed and what its user should know, in sentences that are safe to print. */
public final class Report {
    private static final int MAX_NAMES_SHOWN = 10;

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

    static String quoted(String name) {
        return "\"" + Text.printable(name) + "\"";
    }

    static String names(Collection<String> names) {
        String shown = names.stream().limit(MAX_NAMES_SHOWN).map(Report::quoted).collect(Collectors.joining(", "));
        return names.size() > MAX_NAMES_SHOWN ? shown + " and " + (names.size() - MAX_NAMES_SHOWN) + " more" : shown;
    }

    static String count(long count, String noun) {
        return count + " " + noun + (count == 1 ? "" : "s");
    }
}
