package dev.sporf.verifier.internal.cli;

import dev.sporf.verifier.SporfClient;
import dev.sporf.verifier.Verifier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Which release must have answered. */
final class DemandOptions {
    @Option(names = "--release", paramLabel = "NAME", description = "The only release that may answer.")
    @Nullable
    String exact;

    @Option(
            names = "--min-release",
            paramLabel = "NAME",
            description = "The least release that may answer. Names are compared as versions.")
    @Nullable
    String least;

    SporfClient.Builder applyTo(SporfClient.Builder settings) {
        apply("--release", exact, settings::release);
        apply("--min-release", least, settings::minRelease);
        return settings;
    }

    Verifier.Builder applyTo(Verifier.Builder settings) {
        apply("--release", exact, settings::release);
        apply("--min-release", least, settings::minRelease);
        return settings;
    }

    private static void apply(String option, @Nullable String name, Consumer<String> setter) {
        try {
            if (name != null) {
                setter.accept(name);
            }
        } catch (IllegalArgumentException e) {
            throw new Failure(Exit.USAGE, option + ": " + e.getMessage(), e);
        }
    }
}
