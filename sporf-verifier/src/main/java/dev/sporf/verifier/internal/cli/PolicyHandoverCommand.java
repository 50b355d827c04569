package dev.sporf.verifier.internal.cli;

import dev.sporf.internal.protocol.envelope.Envelope;
import dev.sporf.internal.protocol.envelope.P256PrivateKey;
import dev.sporf.internal.protocol.envelope.P256PublicKey;
import dev.sporf.verifier.internal.publishing.Handover;
import dev.sporf.verifier.internal.publishing.Publishers;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "handover", description = "Change a policy's publishers, in a statement that old and new both sign.")
final class PolicyHandoverCommand implements Callable<Integer> {
    @Option(
            names = "--from",
            required = true,
            paramLabel = "PEM",
            description = "A public key of the publishers so far, exactly as clients pin them. Repeatable.")
    List<Path> from = new ArrayList<>();

    @Option(names = "--from-threshold", paramLabel = "N", description = "Their threshold. Required for several keys.")
    int fromThreshold;

    @Option(
            names = "--to",
            required = true,
            paramLabel = "PEM",
            description = "A public key of the publishers from now on. Repeatable.")
    List<Path> to = new ArrayList<>();

    @Option(names = "--to-threshold", paramLabel = "N", description = "Their threshold. Required for several keys.")
    int toThreshold;

    @Option(
            names = "--sequence",
            required = true,
            paramLabel = "N",
            description = "That of the first policy which the new publishers sign.")
    long sequence;

    @Option(
            names = "--key",
            paramLabel = "FILE",
            description = "A private key, old or new. Repeatable. Others sign with policy cosign.")
    List<Path> keys = new ArrayList<>();

    @Option(
            names = {"-o", "--output"},
            required = true,
            paramLabel = "OUT",
            description = "For the handover, which policy sign --handover takes.")
    Path output = Path.of("");

    private final Console console;

    PolicyHandoverCommand(Console console) {
        this.console = console;
    }

    @Override
    public Integer call() {
        Handover handover = new Handover(
                Publication.checkSequence(sequence),
                side(from, fromThreshold, "--from-threshold"),
                side(to, toThreshold, "--to-threshold"));
        if (handover.from().equals(handover.to())) {
            throw Failure.usage("--from and --to name the same publishers");
        }
        Envelope envelope = handover.unsigned();
        for (Path file : keys) {
            P256PrivateKey key = PemFiles.readPrivate(file);
            checkParty(handover, key.publicKey());
            envelope = envelope.signedBy(key);
        }
        EnvelopeFile file = new EnvelopeFile(output);
        if (file.replaced()
                .filter(json -> !PolicyCosignCommand.isHandover(json))
                .isPresent()) {
            throw Failure.usage(file + " holds an envelope that is no handover, and was left as it is");
        }
        file.update(envelope::toJson);
        console.err().println("wrote " + file + ": " + describe(envelope));
        return Exit.VERIFIED;
    }

    // A default of 1 would quietly weaken the new side, or make an old side that no client pins.
    private static Publishers side(List<Path> files, int threshold, String option) {
        Publishers side = PemFiles.readPublishers(files, threshold == 0 ? 1 : threshold);
        if (threshold == 0 && side.keys().size() > 1) {
            throw Failure.usage(
                    "say with " + option + " how many of the " + side.keys().size() + " keys must sign");
        }
        return side;
    }

    static void checkParty(Handover handover, P256PublicKey key) {
        if (!handover.from().keys().contains(key) && !handover.to().keys().contains(key)) {
            throw Failure.usage("the key " + key + " is on neither side of the " + handover);
        }
    }

    static String describe(Envelope envelope) {
        Handover handover = Handover.read(envelope);
        return handover + "; "
                + handover.lacking(envelope)
                        .map(lack -> lack + ", through policy cosign")
                        .orElse("it is complete, so give it to policy sign --handover");
    }
}
