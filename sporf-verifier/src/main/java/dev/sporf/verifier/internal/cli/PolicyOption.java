package dev.sporf.verifier.internal.cli;

import dev.sporf.internal.AtomicFile;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.verifier.internal.policy.PolicyDocument;
import dev.sporf.verifier.internal.policy.PolicyFile;
import dev.sporf.verifier.internal.policy.PolicyReader;
import dev.sporf.verifier.internal.upkeep.Changes;
import dev.sporf.verifier.internal.upkeep.EditException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import picocli.CommandLine.Option;

/** The policy that a command reads or changes. */
final class PolicyOption {
    @Option(names = "--policy", required = true, paramLabel = "FILE", description = "The policy.")
    Path path = Path.of("");

    static PolicyDocument read(Path file) {
        try {
            return PolicyReader.read(Inputs.file("the policy", file, PolicyReader.MAX_BYTES));
        } catch (MalformedException e) {
            throw Failure.cannot("read the policy", file, e);
        }
    }

    /** Makes a change, which is given the policy and a place for its warnings, and prints what it did. */
    int update(Console console, BiFunction<PolicyDocument, Consumer<String>, PolicyDocument> change) {
        return update(console, change, () -> {});
    }

    /** The same, with a last step whose failure undoes the change. */
    int update(Console console, BiFunction<PolicyDocument, Consumer<String>, PolicyDocument> change, Runnable then) {
        List<String> lines = new ArrayList<>();
        Set<String> warnings = new LinkedHashSet<>();
        boolean changed = update(
                before -> {
                    PolicyDocument after = change.apply(before, warnings::add);
                    Changes changes = new Changes(before, after);
                    lines.addAll(changes.lines());
                    warnings.addAll(changes.warnings());
                    return after;
                },
                then);
        lines.forEach(console.out()::println);
        console.out().println(changed ? "wrote " + path : "nothing changed in " + path);
        warnings.forEach(console::warn);
        return Exit.VERIFIED;
    }

    private boolean update(UnaryOperator<PolicyDocument> change, Runnable then) {
        try {
            AtomicFile.checkWritable(path);
            return new PolicyFile(path).update(change, then);
        } catch (IOException | MalformedException | EditException e) {
            throw Failure.cannot("update the policy", path, e);
        }
    }
}
