package dev.sporf.verifier.internal.cli;

import dev.sporf.verifier.internal.policy.Baseline;
import dev.sporf.verifier.internal.policy.ListedRelease;
import dev.sporf.verifier.internal.policy.PolicyDocument;
import dev.sporf.verifier.internal.upkeep.Addition;
import dev.sporf.verifier.internal.upkeep.EditException;
import dev.sporf.verifier.internal.upkeep.Releases;
import dev.sporf.verifier.internal.upkeep.Removal;
import dev.sporf.verifier.internal.upkeep.Weaknesses;
import dev.sporf.verifier.internal.upkeep.Words;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "publish",
        description = {
            "Add a build as a release, retire old releases, and sign the policy.",
            "Both files change, or neither. Running it again only signs anew."
        })
final class PolicyPublishCommand implements Callable<Integer> {
    @Mixin
    PolicyOption policy = new PolicyOption();

    @Option(
            names = "--release",
            required = true,
            paramLabel = "NAME",
            converter = ReleaseName.class,
            description = "The build's name in verdicts, such as 1.5.")
    String release = "";

    @Mixin
    BuildOptions build = new BuildOptions();

    @Option(
            names = "--keep",
            paramLabel = "COUNT",
            description = "Drop the oldest releases until this many are left, with this one. By default, drop none.")
    @Nullable
    Integer keep;

    @Mixin
    BaselineOptions baselines = new BaselineOptions();

    @Mixin
    SignOptions signing = new SignOptions();

    private final Console console;

    PolicyPublishCommand(Console console) {
        this.console = console;
    }

    @Override
    public Integer call() {
        if (keep != null && keep < 1) {
            throw Failure.usage("--keep is " + keep + ", but counts this release too, and so is at least 1");
        }
        Publication publication = signing.publication();
        PolicyOption.read(policy.path);
        if (build.code.isEmpty() && build.uki == null) {
            throw Failure.usage("give the application's jars, or its directories of classes or jars");
        }
        build.measure(true);
        Addition addition = new Addition(build.release(release), Set.of());
        return policy.update(
                console,
                (before, warnings) -> {
                    build.warn(warnings);
                    PolicyDocument after = before;
                    for (String name : baselines.select(before, false)) {
                        build.checkComplete(name, baseline(before, name), warnings);
                        after = retire(addition.applyTo(after, name, warnings), name, warnings);
                    }
                    return after;
                },
                () -> publication.publish(policy.path, console));
    }

    private PolicyDocument retire(PolicyDocument document, String name, Consumer<String> warnings) {
        Baseline baseline = baseline(document, name);
        if (baseline.release(release).isEmpty()) {
            throw new EditException(Words.quoted(release) + " is a group, which no verdict names. Choose another name,"
                    + " or drop the group first");
        }
        if (baseline.demandsImage()
                && baseline.release(release).flatMap(ListedRelease::image).isEmpty()) {
            throw new EditException("the baseline " + Words.quoted(name) + " demands an image; give it with --uki");
        }
        if (keep == null) {
            return document;
        }
        Consumer<String> here = warning -> warnings.accept(Words.quoted(name) + ": " + warning);
        Baseline after = Removal.of(Releases.beyond(keep, baseline, release)).applyTo(baseline, here);
        Weaknesses.buildsApart(after).forEach(what -> here.accept("--keep retires only releases, and it " + what));
        return document.withBaseline(name, after);
    }

    private static Baseline baseline(PolicyDocument document, String name) {
        return Objects.requireNonNull(document.baselines().get(name));
    }
}
