package dev.sporf.verifier.internal.upkeep;

import dev.sporf.verifier.internal.policy.PolicyDocument;
import dev.sporf.verifier.internal.policy.RequiredSource;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Edits the sources that a policy requires. A route keeps one rule. */
public final class Requirements {
    private Requirements() {}

    public static PolicyDocument add(PolicyDocument policy, List<RequiredSource> more) {
        Map<String, RequiredSource> byRoute = new LinkedHashMap<>();
        Stream.concat(policy.requiredSources().stream(), more.stream())
                .forEach(rule -> byRoute.merge(rule.route(), rule, Requirements::union));
        return policy.withRequiredSources(List.copyOf(byRoute.values()));
    }

    public static PolicyDocument remove(PolicyDocument policy, RequiredSource unwanted) {
        if (!describe(policy).containsAll(describe(unwanted).toList())) {
            throw new EditException("it does not require " + String.join(" and ", unwanted.sources()) + " for "
                    + Words.quoted(unwanted.route()));
        }
        List<RequiredSource> kept = new ArrayList<>();
        for (RequiredSource rule : policy.requiredSources()) {
            List<String> sources = new ArrayList<>(rule.sources());
            if (rule.route().equals(unwanted.route())) {
                sources.removeAll(unwanted.sources());
            }
            if (!sources.isEmpty()) {
                kept.add(new RequiredSource(rule.origin(), rule.path(), sources));
            }
        }
        return policy.withRequiredSources(kept);
    }

    /** One phrase for each source of each route. */
    static List<String> describe(PolicyDocument policy) {
        return policy.requiredSources().stream().flatMap(Requirements::describe).toList();
    }

    private static Stream<String> describe(RequiredSource rule) {
        return rule.sources().stream()
                .map(source -> "the required source " + source + " of " + Words.quoted(rule.route()));
    }

    private static RequiredSource union(RequiredSource one, RequiredSource other) {
        List<String> sources = new ArrayList<>(one.sources());
        sources.addAll(other.sources());
        return new RequiredSource(one.origin(), one.path(), sources);
    }
}
