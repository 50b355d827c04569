package dev.sporf.verifier.internal.cli;

import dev.sporf.internal.protocol.envelope.PolicyTerm;
import dev.sporf.internal.protocol.wire.JsonValue;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.internal.protocol.wire.Text;
import dev.sporf.verifier.internal.policy.PolicyDocument;
import dev.sporf.verifier.internal.policy.PolicyReader;
import dev.sporf.verifier.internal.publishing.PolicyEnvelope;
import dev.sporf.verifier.internal.publishing.PolicyRefusal;
import dev.sporf.verifier.internal.publishing.SignedPolicy;
import dev.sporf.verifier.internal.upkeep.Weaknesses;
import dev.sporf.verifier.internal.upkeep.Words;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "check",
        description = "Read a policy, and warn of what proves little, and of a signed one that is about to expire.")
final class PolicyCheckCommand implements Callable<Integer> {
    @Mixin
    PolicySourceOptions policy = new PolicySourceOptions();

    @Option(names = "--strict", description = "Exit with 1 if there is a warning.")
    boolean strict;

    private final Console console;
    private final List<String> warnings = new ArrayList<>();

    PolicyCheckCommand(Console console) {
        this.console = console;
    }

    @Override
    public Integer call() {
        if (policy.isSigned()) {
            SignedPolicy signed = policy.signed();
            return checkSigned(signed.policy(), signed.term(), "is valid, signed by " + signed.publishers());
        }
        Path file = policy.plainFile();
        byte[] saved = Inputs.file("the policy", file, PolicyReader.MAX_BYTES);
        try {
            if (!PolicyEnvelope.isOne(saved)) {
                return check(PolicyReader.read(saved), "is valid");
            }
            JsonValue payload = PolicyEnvelope.read(saved).payload();
            warnings.add("its signatures were not checked; give --publisher");
            return checkSigned(PolicyReader.read(payload.get("policy")), PolicyTerm.read(payload), "is well formed");
        } catch (MalformedException e) {
            throw Failure.cannot("read the policy", file, e);
        }
    }

    private int checkSigned(PolicyDocument document, PolicyTerm term, String standing) {
        Instant now = Instant.now();
        if (term.hasExpired(now)) {
            console.error(
                    PolicyRefusal.POLICY_EXPIRED + ": " + term.warning(now).orElseThrow());
            return Exit.REJECTED;
        }
        term.warning(now).ifPresent(warnings::add);
        return check(document, "(sequence " + term.sequence() + ", until " + term.expires() + ") " + standing);
    }

    private int check(PolicyDocument document, String standing) {
        warnings.addAll(Weaknesses.of(document));
        warnings.forEach(console::warn);
        console.out()
                .println(Text.printable(String.valueOf(policy.location)) + " " + standing + ", with "
                        + Words.count(warnings.size(), "warning"));
        return strict && !warnings.isEmpty() ? Exit.REJECTED : Exit.VERIFIED;
    }
}
