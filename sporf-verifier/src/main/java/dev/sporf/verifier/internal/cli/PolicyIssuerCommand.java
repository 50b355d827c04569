package dev.sporf.verifier.internal.cli;

import dev.sporf.internal.protocol.envelope.P256PublicKey;
import dev.sporf.internal.protocol.quote.Role;
import dev.sporf.verifier.internal.policy.Issuer;
import dev.sporf.verifier.internal.policy.Machine;
import dev.sporf.verifier.internal.policy.PolicyDocument;
import dev.sporf.verifier.internal.policy.RootKind;
import dev.sporf.verifier.internal.upkeep.EditException;
import dev.sporf.verifier.internal.upkeep.Issuers;
import dev.sporf.verifier.internal.upkeep.Words;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "issuer",
        description = {
            "Let a key certify machines, so that a new node needs no new policy.",
            "For a key that is an issuer already, it changes the terms that are given."
        })
final class PolicyIssuerCommand implements Callable<Integer> {
    private static final Duration USUAL_LIFE = Duration.ofDays(90);

    @Parameters(paramLabel = "NAME", description = "What verdicts call it.")
    String name = "";

    @Mixin
    PolicyOption policy = new PolicyOption();

    @Option(
            names = "--key",
            required = true,
            paramLabel = "PEM",
            description = "The public key that issuer-key printed.")
    Path keyFile = Path.of("");

    @Option(
            names = "--origin",
            paramLabel = "ORIGIN",
            description = "An origin that its machines may speak for. Repeatable, and a new issuer needs one.")
    List<String> origins = new ArrayList<>();

    @Option(
            names = "--baseline",
            paramLabel = "NAME",
            description = "What its web servers are held to. Not needed when the web machines share one.")
    @Nullable
    String baseline;

    @Option(
            names = "--time-baseline",
            paramLabel = "NAME",
            description = "What its time keys are held to. By default --baseline, if listed nodes keep their own time"
                    + " under that; else it certifies none.")
    @Nullable
    String timeBaseline;

    @Option(
            names = "--root",
            paramLabel = "ROOT",
            description = "The most that its machines' roots count for: confidential-vm, tpm (the default),"
                    + " first-use or software.")
    @Nullable
    String root;

    @Option(
            names = "--max-lifetime",
            paramLabel = "DURATION",
            converter = Lifetime.class,
            description = "The longest that a certificate may last, by default 90d.")
    @Nullable
    Duration maxLifetime;

    private final Console console;

    PolicyIssuerCommand(Console console) {
        this.console = console;
    }

    @Override
    public Integer call() {
        List<P256PublicKey> keys = PemFiles.readPublic(keyFile);
        if (keys.size() != 1 || name.isBlank()) {
            throw Failure.usage("an issuer has one key and a name");
        }
        return policy.update(console, (before, warnings) -> Issuers.add(before, issuer(before, keys.get(0)), warnings));
    }

    private Issuer issuer(PolicyDocument before, P256PublicKey key) {
        Optional<Issuer> old = Issuers.withKey(before, key);
        List<String> given = origins.stream().map(Inputs::origin).toList();
        if (given.isEmpty() && old.isEmpty()) {
            throw new EditException("name the origins that the issuer's machines may speak for, with --origin");
        }
        String web = known(before, baseline).or(() -> old.map(Issuer::baseline)).orElseGet(() -> onlyOne(before));
        return new Issuer(
                name,
                key,
                given.isEmpty() ? old.orElseThrow().origins() : given,
                web,
                known(before, timeBaseline)
                        .or(() -> old.map(Issuer::timeBaseline).orElse(ownTime(before, web))),
                Optional.ofNullable(root)
                        .map(PolicyIssuerCommand::root)
                        .or(() -> old.map(Issuer::root))
                        .orElse(RootKind.TPM),
                Optional.ofNullable(maxLifetime)
                        .map(Duration::toSeconds)
                        .or(() -> old.map(Issuer::maxLifetimeSeconds))
                        .orElse(USUAL_LIFE.toSeconds()));
    }

    /** Where time comes from time servers, the issuer has no need to vouch for a clock. */
    private static Optional<String> ownTime(PolicyDocument policy, String web) {
        List<String> clocks = baselinesOf(policy, Role.TIME);
        return clocks.isEmpty() || clocks.contains(web) ? Optional.of(web) : Optional.empty();
    }

    private static String onlyOne(PolicyDocument policy) {
        List<String> web = baselinesOf(policy, Role.WEB);
        List<String> candidates = web.isEmpty() ? List.copyOf(policy.baselines().keySet()) : web;
        if (candidates.size() != 1) {
            throw new EditException(
                    candidates.isEmpty()
                            ? "it has no baseline yet; enrol the first node into the policy itself"
                            : "choose among the baselines " + Words.names(candidates) + " with --baseline");
        }
        return candidates.get(0);
    }

    private static List<String> baselinesOf(PolicyDocument policy, Role role) {
        return policy.machines().stream()
                .filter(machine -> machine.role() == role)
                .map(Machine::baseline)
                .distinct()
                .toList();
    }

    private static Optional<String> known(PolicyDocument policy, @Nullable String baseline) {
        if (baseline != null && !policy.baselines().containsKey(baseline)) {
            throw new EditException("there is no baseline " + Words.quoted(baseline)
                    + (policy.baselines().isEmpty()
                            ? ""
                            : "; there are " + Words.names(policy.baselines().keySet())));
        }
        return Optional.ofNullable(baseline);
    }

    private static RootKind root(String word) {
        for (RootKind kind : RootKind.values()) {
            if (kind.toString().equalsIgnoreCase(word.strip())) {
                return kind;
            }
        }
        throw Failure.usage(
                "--root is " + Words.quoted(word) + ", but must be confidential-vm, tpm, first-use or software");
    }
}
