package dev.sporf.verifier.internal.cli;

import dev.sporf.internal.AtomicFile;
import dev.sporf.internal.protocol.envelope.CertificateFile;
import dev.sporf.internal.protocol.envelope.MachineCertificate;
import dev.sporf.internal.protocol.envelope.P256PrivateKey;
import dev.sporf.internal.protocol.quote.Role;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.internal.protocol.wire.Text;
import dev.sporf.verifier.internal.appraisal.Finding;
import dev.sporf.verifier.internal.enrolment.Issuance;
import dev.sporf.verifier.internal.enrolment.Survey;
import dev.sporf.verifier.internal.enrolment.UndecidedException;
import dev.sporf.verifier.internal.fetch.FetchException;
import dev.sporf.verifier.internal.fetch.ProofClient;
import dev.sporf.verifier.internal.policy.Issuer;
import dev.sporf.verifier.internal.policy.Machine;
import dev.sporf.verifier.internal.policy.PolicyDocument;
import dev.sporf.verifier.internal.policy.RootKind;
import dev.sporf.verifier.internal.upkeep.Comparison;
import dev.sporf.verifier.internal.upkeep.Comparison.Differences;
import dev.sporf.verifier.internal.upkeep.Words;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** The second half of {@code enroll --issuer-key}: holds a surveyed node to the issuer's baselines, and certifies it. */
record CertificateOrder(
        PolicyDocument policy,
        Issuer issuer,
        P256PrivateKey key,
        Optional<String> name,
        List<String> origins,
        Duration life,
        Path output) {
    private static final String REFUSED = "nothing was certified";

    /**
     * @param accept refuses the roots that the user has not accepted
     * @param replace whether the output may be another key's certificate
     */
    void fill(
            Survey survey,
            ProofClient node,
            Consumer<Set<RootKind>> accept,
            boolean replace,
            Remedies remedies,
            Console console) {
        try {
            Issuance issuance =
                    new Issuance(policy, issuer, survey, node.identity().epoch());
            List<Machine> machines = issuance.machines(name, origins);
            requireRoomFor(machines.get(0), replace);
            requireNone(
                    new Comparison(issuance.trial(machines), node).differences(Clock.systemUTC()), remedies, console);
            accept.accept(machines.stream().map(Machine::root).collect(Collectors.toSet()));

            List<Machine> own = issuance.keepsOwnTime() ? machines : machines.subList(0, 1);
            write(issuance.sign(own, key, Instant.now(), life), output, "the node's", console);
            for (Machine clock : machines.subList(own.size(), machines.size())) {
                Path file = output.resolveSibling(clock.name() + ".json");
                write(issuance.sign(List.of(clock), key, Instant.now(), life), file, "the time server's", console);
            }
            issuance.warnings().forEach(console::warn);
            policy.machine(machines.get(0).key().machine(), Role.WEB)
                    .ifPresent(listed -> console.warn("The policy lists this node as " + Words.quoted(listed.name())
                            + ", so its certificate counts only once that is dropped."));
        } catch (FetchException e) {
            throw new Failure(Exit.UNAVAILABLE, REFUSED + ": unavailable: " + e.getMessage(), e);
        } catch (MalformedException e) {
            throw new Failure(Exit.REJECTED, REFUSED + ": " + e.getMessage(), e);
        } catch (UndecidedException e) {
            throw new Failure(Exit.USAGE, REFUSED + ". " + e.getMessage(), e);
        }
    }

    static CertificateFile read(Path file) {
        try {
            return CertificateFile.parse(Inputs.file("the certificate", file, 1 << 20));
        } catch (MalformedException e) {
            throw Failure.cannot("read the certificate", file, e);
        }
    }

    // The last certificate is all that remembers which key this node had. Any other file is not ours to overwrite.
    private void requireRoomFor(Machine web, boolean replace) {
        if (!Files.isRegularFile(output) || output.toFile().length() == 0) {
            return;
        }
        List<MachineCertificate> earlier = read(output).certificates();
        if (!replace && earlier.stream().noneMatch(old -> old.key().equals(web.key()))) {
            throw Failure.usage(REFUSED + ". " + shown(output)
                    + " is the certificate of another key than answers, which is "
                    + web.key().machine() + ". For another node, choose another -o. If you know why this one has a new"
                    + " key, add --replace.");
        }
    }

    private void requireNone(Differences differences, Remedies remedies, Console console) {
        List<Finding> findings = differences.findings();
        if (findings.stream().anyMatch(Finding.UnknownMachine.class::isInstance)) {
            throw new Failure(
                    Exit.REJECTED, REFUSED + ": several machines answer there. Give the node's own URL", null);
        }
        if (!findings.isEmpty()) {
            remedies.lines(differences).forEach(console.out()::println);
            throw new Failure(
                    Exit.REJECTED,
                    REFUSED + ": the node does not pass as a machine of the issuer " + Words.quoted(issuer.name()),
                    null);
        }
    }

    private static void write(CertificateFile signed, Path file, String whose, Console console) {
        try {
            AtomicFile.write(file, signed.toBytes());
        } catch (IOException e) {
            throw Failure.cannot("write", file, e);
        }
        for (MachineCertificate certificate : signed.certificates()) {
            console.out()
                    .println("certified the " + certificate.role() + " machine " + Words.quoted(certificate.name())
                            + " until " + certificate.notAfter() + " (root: " + certificate.root() + ", key "
                            + certificate.key().machine() + ", origins: " + String.join(" ", certificate.origins())
                            + ")");
        }
        console.out()
                .println("wrote " + shown(file) + "; copy it into " + whose + " state directory as "
                        + CertificateFile.NAME);
    }

    private static String shown(Path file) {
        return Text.printable(file.toString());
    }
}
