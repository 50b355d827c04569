package dev.sporf.verifier.internal.cli;

import dev.sporf.internal.protocol.log.LogName;
import dev.sporf.verifier.internal.listing.Listing;
import dev.sporf.verifier.internal.policy.Baseline;
import dev.sporf.verifier.internal.policy.PolicyDocument;
import dev.sporf.verifier.internal.upkeep.Addition;
import dev.sporf.verifier.internal.upkeep.EditException;
import dev.sporf.verifier.internal.upkeep.LogDraft;
import java.util.LinkedHashSet;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Where {@code add} and {@code import} put what they found. */
final class AdditionOptions {
    @Mixin
    PolicyOption policy = new PolicyOption();

    @Mixin
    BaselineOptions baselines = new BaselineOptions();

    @Option(names = "--create", description = "Make the baseline if the policy does not have it.")
    boolean create;

    @Option(
            names = "--release",
            paramLabel = "NAME",
            converter = ReleaseName.class,
            description = "List an application as one whole release. Anything else becomes a group of this name.")
    @Nullable
    String release;

    @Option(
            names = "--group",
            paramLabel = "NAME",
            converter = ReleaseName.class,
            description = "List the digests as a group: allowed beside any release, and dropped as one.")
    @Nullable
    String group;

    @Option(
            names = "--log",
            paramLabel = "LOG",
            description = "ima or application: change only this log, and begin to appraise it if need be. Repeatable.")
    Set<LogName> logs = new LinkedHashSet<>();

    LogDraft draft(Listing listing) {
        if (release != null && group != null) {
            throw Failure.usage("--release and --group exclude each other");
        }
        return new LogDraft()
                .allow(listing.digests(), Optional.ofNullable(release == null ? group : release))
                .exclude(listing.excludes());
    }

    Set<String> select(PolicyDocument document) {
        return baselines.select(document, create || document.baselines().isEmpty());
    }

    PolicyDocument add(PolicyDocument before, Baseline more, Consumer<String> warnings) {
        for (LogName log : logs) {
            if (more.log(log).isEmpty()) {
                throw new EditException("nothing that was given belongs in the " + log + " log");
            }
        }
        PolicyDocument after = before;
        for (String name : select(before)) {
            after = new Addition(more, logs).applyTo(after, name, warnings);
        }
        return after;
    }
}
