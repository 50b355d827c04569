package dev.sporf.verifier.internal.cli;

import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.verifier.internal.fetch.FetchException;
import dev.sporf.verifier.internal.policy.PolicyDocument;
import dev.sporf.verifier.internal.publishing.RefusedPolicyException;
import dev.sporf.verifier.internal.publishing.SignedPolicy;
import dev.sporf.verifier.internal.upkeep.Comparison;
import dev.sporf.verifier.internal.upkeep.Comparison.Differences;
import dev.sporf.verifier.internal.upkeep.Words;
import java.net.URI;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "diff",
        description = {
            "List all that a live server shows and a policy does not allow.",
            "Each comes with the command that would allow it. The policy is not changed."
        })
final class PolicyDiffCommand implements Callable<Integer> {
    @Parameters(paramLabel = "URL", description = "The application's URL, with its context path.")
    String url = "";

    @Mixin
    PolicySourceOptions policy = new PolicySourceOptions();

    @Mixin
    ServerOptions serverOptions = new ServerOptions();

    private final Console console;

    PolicyDiffCommand(Console console) {
        this.console = console;
    }

    @Override
    public Integer call() {
        URI application = Inputs.url(url);
        Path file = policy.editableFile();
        Differences differences = compare(policy.isSigned() ? readSigned() : PolicyOption.read(file), application);
        new Remedies(file, application).lines(differences).forEach(console.out()::println);
        if (differences.findings().isEmpty()) {
            console.err().println("the policy allows all that the server shows");
            return Exit.VERIFIED;
        }
        console.err()
                .println(Words.count(differences.findings().size(), "difference")
                        + ". Allow only what you can account for: an intruder's program is listed in the same way.");
        if (policy.isSigned()) {
            console.err().println(file + " stands for the file that was signed. Change that, and sign it again.");
        }
        return Exit.REJECTED;
    }

    private PolicyDocument readSigned() {
        SignedPolicy signed = policy.signed();
        try {
            signed.checkLive(Instant.now());
        } catch (RefusedPolicyException e) {
            console.warn(String.valueOf(e.getMessage()));
        }
        return signed.policy();
    }

    private Differences compare(PolicyDocument document, URI application) {
        try {
            return new Comparison(document, serverOptions.resources(application)).differences(Clock.systemUTC());
        } catch (FetchException e) {
            String hint = e.status() == 404 ? ". Give the application's URL, with its context path and no more" : "";
            throw new Failure(Exit.UNAVAILABLE, "unavailable: " + e.getMessage() + hint, e);
        } catch (MalformedException e) {
            throw new Failure(Exit.REJECTED, "the answer is malformed: " + e.getMessage(), e);
        }
    }
}
