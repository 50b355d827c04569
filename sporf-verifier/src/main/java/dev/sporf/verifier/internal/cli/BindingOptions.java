package dev.sporf.verifier.internal.cli;

import dev.sporf.internal.protocol.wire.Text;
import dev.sporf.verifier.PolicySource;
import dev.sporf.verifier.SporfClient;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Whom a response must be for, which release it must be from, and which of its request's fields may change on the way. */
final class BindingOptions {
    @Option(names = "--subject", paramLabel = "NAME", description = "The user whom the response must be made for.")
    @Nullable
    String subject;

    @Option(names = "--any-subject", description = "Accept a response for any user, whatever credentials it rests on.")
    boolean anySubject;

    @Option(
            names = "--exempt",
            paramLabel = "NAME",
            description = "A request header that a proxy of yours adds, changes or drops. Repeatable.")
    List<String> exempt = new ArrayList<>();

    @Mixin
    DemandOptions demand = new DemandOptions();

    SporfClient.Builder settings(PolicySource policy) {
        if (anySubject && subject != null) {
            throw Failure.usage("give --subject or --any-subject, not both");
        }
        try {
            return demand.applyTo(SporfClient.builder(policy))
                    .anySubject(anySubject)
                    .exemptFields(exempt.toArray(String[]::new));
        } catch (IllegalArgumentException e) {
            throw new Failure(Exit.USAGE, "--exempt: " + Text.printable(String.valueOf(e.getMessage())), e);
        }
    }
}
