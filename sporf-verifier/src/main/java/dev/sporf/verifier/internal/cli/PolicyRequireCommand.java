package dev.sporf.verifier.internal.cli;

import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.verifier.internal.policy.Origins;
import dev.sporf.verifier.internal.policy.PolicyDocument;
import dev.sporf.verifier.internal.policy.RequiredSource;
import dev.sporf.verifier.internal.policy.RoutePattern;
import dev.sporf.verifier.internal.upkeep.Requirements;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "require", description = "Reject a route's responses unless they list a back end as a source.")
final class PolicyRequireCommand implements Callable<Integer> {
    @Mixin
    PolicyOption policy = new PolicyOption();

    @Option(names = "--origin", required = true, paramLabel = "ORIGIN", description = "The server that clients ask.")
    String origin = "";

    @Option(
            names = "--path",
            paramLabel = "PATTERN",
            description = "Its route, such as /orders/*/items. The default is /**, which is all of them.")
    String path = "/**";

    @Option(names = "--source", required = true, paramLabel = "ORIGIN", description = "The back end. Repeatable.")
    List<String> sources = new ArrayList<>();

    @Option(names = "--remove", description = "No longer require it.")
    boolean remove;

    private final Console console;

    PolicyRequireCommand(Console console) {
        this.console = console;
    }

    @Override
    public Integer call() {
        RequiredSource rule = rule();
        return policy.update(console, (before, warnings) -> {
            if (remove) {
                return Requirements.remove(before, rule);
            }
            Stream.concat(Stream.of(rule.origin()), rule.sources().stream())
                    .filter(named -> !isListed(before, named))
                    .forEach(named -> warnings.accept("No machine or issuer has " + named
                            + " among its origins. Check the spelling, or enrol it."));
            return Requirements.add(before, List.of(rule));
        });
    }

    private RequiredSource rule() {
        try {
            return new RequiredSource(
                    Origins.parse(origin),
                    new RoutePattern(path),
                    sources.stream().map(Origins::parse).toList());
        } catch (MalformedException e) {
            throw Failure.usage(String.valueOf(e.getMessage()));
        }
    }

    private static boolean isListed(PolicyDocument policy, String origin) {
        return policy.machines().stream()
                        .anyMatch(machine -> machine.origins().orElse(List.of()).contains(origin))
                || policy.issuers().stream().anyMatch(issuer -> issuer.origins().contains(origin));
    }
}
