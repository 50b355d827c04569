package dev.sporf.verifier.internal.cli;

import dev.sporf.internal.protocol.wire.JsonObject;
import dev.sporf.internal.protocol.wire.Text;
import dev.sporf.verifier.AttestedFile;
import dev.sporf.verifier.Receipt;
import dev.sporf.verifier.RejectedException;
import dev.sporf.verifier.State;
import dev.sporf.verifier.TrustRoot;
import dev.sporf.verifier.Verdict;
import dev.sporf.verifier.VerificationException;
import dev.sporf.verifier.VerifiedResponse;
import dev.sporf.verifier.Verifier;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "verify",
        description = {
            "Verify receipts, off-line.",
            "With --publisher, each is judged under the policy that it holds, and --policy is needed only for the"
                    + " newest revocations.",
            "A receipt without a seal is provisional and exits 3, unless --until provisional. Of several receipts,"
                    + " a rejected one decides the exit code."
        })
final class VerifyCommand implements Callable<Integer> {
    @Parameters(paramLabel = "RECEIPT", arity = "1..*", description = "As fetch --receipt writes them.")
    List<Path> receipts = new ArrayList<>();

    @Mixin
    Judging judging = new Judging();

    @Mixin
    DemandOptions demand = new DemandOptions();

    @Option(
            names = "--file",
            paramLabel = "FILE",
            description = "A large file, which must be the one that the receipt of its download describes.")
    @Nullable
    Path file;

    private final Console console;
    private final Set<TrustRoot> roots = EnumSet.noneOf(TrustRoot.class);

    VerifyCommand(Console console) {
        this.console = console;
    }

    @Override
    public Integer call() {
        Verifier verifier = demand.applyTo(Verifier.builder(judging.policy.openForReceipts(console)))
                .build();
        Set<Integer> exitCodes = new HashSet<>();
        for (Path receipt : receipts) {
            exitCodes.add(report(verifier, receipt));
        }
        if (roots.contains(TrustRoot.SOFTWARE)) {
            console.warnOfSoftwareRoot();
        }
        return Stream.of(Exit.REJECTED, Exit.USAGE, Exit.UNAVAILABLE)
                .filter(exitCodes::contains)
                .findFirst()
                .orElse(Exit.VERIFIED);
    }

    private int report(Verifier verifier, Path receipt) {
        Verdict verdict;
        try {
            VerifiedResponse response = verifier.verify(Receipt.read(receipt), State.PROVISIONAL);
            roots.add(response.root());
            if (file != null) {
                verifyFile(AttestedFile.of(response), file);
            }
            verdict = response.verdict();
        } catch (VerificationException e) {
            verdict = e.verdict();
        } catch (IOException e) {
            return reportUnreadable(Failure.cannot("read the receipt", receipt, e));
        }
        print(receipt, verdict);
        return judging.exitCode(verdict);
    }

    private static void verifyFile(AttestedFile attested, Path file) throws RejectedException {
        try {
            attested.verify(file);
        } catch (IOException e) {
            throw Failure.cannot("read", file, e);
        }
    }

    // A JSON line all the same, so that the lines stay in step with the arguments.
    private int reportUnreadable(Failure failure) {
        console.error(failure);
        if (judging.json) {
            console.json(new JsonObject()
                    .put("verdict", Verdict.Outcome.UNAVAILABLE.toString())
                    .put("reason", null)
                    .put("detail", failure.getMessage())
                    .toString());
        }
        return failure.exitCode();
    }

    private void print(Path receipt, Verdict verdict) {
        String label = receipts.size() > 1 ? Text.printable(receipt.toString()) + ": " : "";
        if (judging.json) {
            console.json(verdict.toJson());
        } else {
            console.out().println(label + verdict);
        }
        if (verdict.outcome() == Verdict.Outcome.PROVISIONAL && judging.until == State.SEALED) {
            console.warn(label + "Without a seal a receipt is not evidence. To accept it, add --until provisional.");
        }
    }
}
