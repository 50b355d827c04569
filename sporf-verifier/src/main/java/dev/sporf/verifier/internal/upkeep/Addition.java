package dev.sporf.verifier.internal.upkeep;

import dev.sporf.internal.protocol.log.LogName;
import dev.sporf.verifier.internal.policy.Baseline;
import dev.sporf.verifier.internal.policy.LogBaseline;
import dev.sporf.verifier.internal.policy.PolicyDocument;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/**
 * What is to be added to a baseline. To name a log is to appraise all of it, so a log that the baseline's machines are
 * not yet held to is begun only when asked for.
 *
 * @param asked the logs to change; when empty, those that the baseline appraises
 */
public record Addition(Baseline more, Set<LogName> asked) {
    public PolicyDocument applyTo(PolicyDocument policy, String name, Consumer<String> warnings) {
        Baseline before = policy.baselines().getOrDefault(name, Baseline.EMPTY);
        Map<LogName, LogBaseline> logs = new EnumMap<>(LogName.class);
        List<LogName> skipped = new ArrayList<>();
        more.logs().forEach((log, allowed) -> {
            if (asked.isEmpty() && before.log(log).isEmpty() && Edits.isInUse(policy, name)) {
                skipped.add(log);
            } else if (asked.isEmpty() || asked.contains(log)) {
                logs.put(log, allowed);
            }
        });
        for (LogName log : skipped) {
            String why = "the baseline " + Words.quoted(name) + " does not appraise the " + log + " log";
            if (logs.isEmpty()) {
                throw new EditException(why + ". To begin to, add --log " + log);
            }
            warnings.accept(
                    "Nothing was added for " + log + ", since " + why + ". To begin to, add --log " + log + ".");
        }
        return Edits.withBaseline(policy, name, Edits.union(before, new Baseline(more.pcrs(), logs, more.releases())));
    }
}
