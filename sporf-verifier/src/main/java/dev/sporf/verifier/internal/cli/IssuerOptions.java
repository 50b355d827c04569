package dev.sporf.verifier.internal.cli;

import dev.sporf.internal.protocol.envelope.CertificateFile;
import dev.sporf.internal.protocol.envelope.MachineCertificate;
import dev.sporf.internal.protocol.envelope.P256PrivateKey;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.verifier.internal.policy.Issuer;
import dev.sporf.verifier.internal.policy.PolicyDocument;
import dev.sporf.verifier.internal.upkeep.Issuers;
import dev.sporf.verifier.internal.upkeep.Words;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The options with which an enrolment ends in a certificate, and not in the policy. */
final class IssuerOptions {
    private static final List<String> OWN = List.of("--output", "--name", "--expires", "--publisher", "--threshold");

    private static final List<String> FOR_THE_POLICY =
            List.of("--machines", "--any-origin", "--join", "--allow-unmeasured", "--identity-only", "--release");

    @Spec(Spec.Target.MIXEE)
    CommandSpec command = CommandSpec.create();

    @Option(
            names = "--issuer-key",
            paramLabel = "FILE",
            description = "An issuer's private key. Write the node's certificate, and leave the policy as it is.")
    @Nullable
    Path keyFile;

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FILE",
            description = "For the certificate, by default " + CertificateFile.NAME + ".")
    Path output = Path.of(CertificateFile.NAME);

    @Option(names = "--name", paramLabel = "NAME", description = "The certified node's name. By default, its address.")
    @Nullable
    String name;

    @Option(
            names = "--expires",
            paramLabel = "DURATION",
            converter = Lifetime.class,
            description = "How long the certificate lasts, such as 30d. By default, as long as the issuer may grant.")
    @Nullable
    Duration expires;

    /** Whether the user asked for a certificate. Refuses the options that go only with the other kind of enrolment. */
    boolean areGiven() {
        for (String option : keyFile == null ? OWN : FOR_THE_POLICY) {
            if (command.commandLine().getParseResult().hasMatchedOption(option)) {
                throw Failure.usage(option + (keyFile == null ? " needs" : " does not go with") + " --issuer-key");
            }
        }
        return keyFile != null;
    }

    /** Checks the options against the policy, before any server is asked. */
    CertificateOrder order(PolicyDocument policy, List<String> origins) {
        P256PrivateKey key = PemFiles.readPrivate(Objects.requireNonNull(keyFile));
        if (policy.isRevoked(key.publicKey().id())) {
            throw Failure.usage("the policy has revoked the key in --issuer-key");
        }
        Issuer issuer = Issuers.withKey(policy, key.publicKey())
                .orElseThrow(() -> Failure.usage(
                        "the policy has no issuer with the key in --issuer-key; name it with policy issuer"));
        String subject = "the issuer " + Words.quoted(issuer.name()) + " may certify ";
        if (!issuer.origins().containsAll(origins)) {
            throw Failure.usage("--origin: " + subject + "only for " + String.join(" ", issuer.origins()));
        }
        Duration most = Duration.ofSeconds(issuer.maxLifetimeSeconds());
        if (expires != null && expires.compareTo(most) > 0) {
            throw Failure.usage("--expires: " + subject + "for " + most.toSeconds() + " s at most");
        }
        try {
            return new CertificateOrder(
                    policy,
                    issuer,
                    key,
                    Optional.ofNullable(name).map(MachineCertificate::checkName),
                    origins.isEmpty() ? issuer.origins() : origins,
                    Objects.requireNonNullElse(expires, most),
                    output);
        } catch (MalformedException e) {
            throw new Failure(Exit.USAGE, "--name: " + e.getMessage(), e);
        }
    }
}
