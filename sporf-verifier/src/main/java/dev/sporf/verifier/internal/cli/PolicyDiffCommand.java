package dev.sporf.verifier.internal.cli;

import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.verifier.internal.appraisal.Finding;
import dev.sporf.verifier.internal.fetch.FetchException;
import dev.sporf.verifier.internal.policy.PolicyDocument;
import dev.sporf.verifier.internal.upkeep.Comparison;
import dev.sporf.verifier.internal.upkeep.Words;
import java.net.URI;
import java.time.Clock;
import java.util.List;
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
    PolicyOption policy = new PolicyOption();

    @Mixin
    ServerOptions serverOptions = new ServerOptions();

    private final Console console;

    PolicyDiffCommand(Console console) {
        this.console = console;
    }

    @Override
    public Integer call() {
        URI application = Inputs.url(url);
        List<Finding> differences = compare(PolicyOption.read(policy.path), application);
        Remedies remedies = new Remedies(policy.path, application);
        differences.forEach(difference -> remedies.lines(difference).forEach(console.out()::println));
        if (differences.isEmpty()) {
            console.err().println("the policy allows all that the server shows");
            return Exit.VERIFIED;
        }
        console.err()
                .println(Words.count(differences.size(), "difference")
                        + ". Allow only what you can account for: an intruder's program is listed in the same way.");
        return Exit.REJECTED;
    }

    private List<Finding> compare(PolicyDocument document, URI application) {
        try {
            return new Comparison(document, serverOptions.resources(application)).findings(Clock.systemUTC());
        } catch (FetchException e) {
            String hint = e.status() == 404 ? ". Give the application's URL, with its context path and no more" : "";
            throw new Failure(Exit.UNAVAILABLE, "unavailable: " + e.getMessage() + hint, e);
        } catch (MalformedException e) {
            throw new Failure(Exit.REJECTED, "the answer is malformed: " + e.getMessage(), e);
        }
    }
}
