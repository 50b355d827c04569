package dev.sporf.verifier.internal.cli;

import dev.sporf.internal.protocol.quote.AttestationKey;
import dev.sporf.internal.protocol.quote.BadQuoteException;
import dev.sporf.internal.protocol.quote.QuoteInfo;
import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.JsonObject;
import dev.sporf.internal.protocol.wire.Text;
import dev.sporf.verifier.Reason;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "quote",
        description = {
            "Check a TPM quote, from the files that tpm2-tools writes.",
            "Checks the signature and the nonce, and shows what the quote says. No PCR value is judged."
        })
final class QuoteCommand implements Callable<Integer> {
    private static final int MAX_FILE_BYTES = 1 << 20;

    @Option(names = "--ak", required = true, paramLabel = "PEM", description = "The attestation key's public part.")
    Path key = Path.of("");

    @Option(names = "--message", required = true, paramLabel = "FILE", description = "From tpm2_quote --message.")
    Path message = Path.of("");

    @Option(
            names = "--signature",
            required = true,
            paramLabel = "FILE",
            description = "From tpm2_quote --signature, as tss or plain.")
    Path signature = Path.of("");

    @Option(names = "--nonce", required = true, paramLabel = "HEX", description = "The qualifying data to expect.")
    String nonce = "";

    @Option(names = "--json", description = "Print the result as one line of JSON.")
    boolean json;

    private final Console console;

    QuoteCommand(Console console) {
        this.console = console;
    }

    @Override
    public Integer call() {
        AttestationKey attestationKey = Inputs.attestationKey(key);
        Bytes attest = Bytes.of(Inputs.file("the message", message, MAX_FILE_BYTES));
        Bytes signed = Bytes.of(Inputs.file("the signature", signature, MAX_FILE_BYTES));
        try {
            print(attestationKey, attestationKey.verify(attest, attestationKey.inTpmForm(signed), parseNonce()));
            return Exit.VERIFIED;
        } catch (BadQuoteException e) {
            return console.reject(Reason.BAD_QUOTE, String.valueOf(e.getMessage()), json);
        }
    }

    private Bytes parseNonce() {
        try {
            return Bytes.of(HexFormat.of().parseHex(nonce.strip().replaceFirst("^0[xX]", "")));
        } catch (IllegalArgumentException e) {
            throw new Failure(Exit.USAGE, "--nonce takes pairs of hex digits, not " + Text.printable(nonce), e);
        }
    }

    private void print(AttestationKey attestationKey, QuoteInfo quote) {
        if (json) {
            console.json(new JsonObject()
                    .put("verdict", "verified")
                    .put("machine", attestationKey.machine())
                    .put("pcrs", quote.selection())
                    .put("pcrDigest", quote.pcrDigest())
                    .put("resetCount", quote.resetCount())
                    .put("restartCount", quote.restartCount())
                    .toString());
            return;
        }
        console.out().println("verified: quoted by the " + attestationKey);
        console.out().println("PCRs           " + quote.selection());
        console.out().println("PCR digest     " + quote.pcrDigest());
        console.out().println("reset count    " + quote.resetCount());
        console.out().println("restart count  " + quote.restartCount());
    }
}
