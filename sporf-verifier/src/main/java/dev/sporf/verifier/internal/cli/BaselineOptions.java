package dev.sporf.verifier.internal.cli;

import dev.sporf.internal.protocol.quote.Role;
import dev.sporf.verifier.internal.policy.Machine;
import dev.sporf.verifier.internal.policy.PolicyDocument;
import dev.sporf.verifier.internal.upkeep.EditException;
import dev.sporf.verifier.internal.upkeep.Words;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import picocli.CommandLine.Option;

/** Which baselines a command changes. It never guesses between two. */
final class BaselineOptions {
    @Option(
            names = "--baseline",
            paramLabel = "NAME",
            description = "A baseline to change. Repeatable. Not needed when the web machines share one.")
    List<String> names = new ArrayList<>();

    @Option(names = "--all-web", description = "Change the baseline of every web machine.")
    boolean allWeb;

    /** Names a policy's first baseline, unless the user has. */
    void orFirst(PolicyDocument policy, String name) {
        if (names.isEmpty() && policy.baselines().isEmpty()) {
            names.add(name);
        }
    }

    /** @param mayCreate whether a name may be new */
    Set<String> select(PolicyDocument policy, boolean mayCreate) {
        Set<String> known = policy.baselines().keySet();
        for (String name : names) {
            if (!known.contains(name) && !mayCreate) {
                throw new EditException("there is no baseline " + Words.quoted(name)
                        + (known.isEmpty() ? "" : "; there are " + Words.names(known)));
            }
        }
        Set<String> web = policy.machines().stream()
                .filter(machine -> machine.role() == Role.WEB)
                .map(Machine::baseline)
                .collect(Collectors.toCollection(LinkedHashSet::new));
        policy.issuers().forEach(issuer -> web.add(issuer.baseline()));
        Set<String> selected = new LinkedHashSet<>(names);
        if (allWeb || (names.isEmpty() && web.size() == 1)) {
            selected.addAll(web);
        } else if (names.isEmpty() && known.size() == 1) {
            selected.addAll(known);
        }
        if (selected.isEmpty()) {
            throw new EditException(
                    known.isEmpty()
                            ? "it has no baseline yet; enrol a server, or name a new one with --baseline"
                            : "choose among the baselines " + Words.names(known) + " with --baseline or --all-web");
        }
        return selected;
    }
}
