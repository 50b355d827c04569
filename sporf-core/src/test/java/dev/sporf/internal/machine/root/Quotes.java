package dev.sporf.internal.machine.root;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sporf.internal.protocol.quote.AttestationKey;
import dev.sporf.internal.protocol.quote.BadQuoteException;
import dev.sporf.internal.protocol.quote.Quote;
import dev.sporf.internal.protocol.quote.QuoteInfo;
import dev.sporf.internal.protocol.quote.Quoter;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.Sha256;
import dev.sporf.testing.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;

/** Checks a quoter's work. */
final class Quotes {
    static final Hash DATA = Sha256.of(new byte[] {1});

    private Quotes() {}

    static QuoteInfo verified(Quoter quoter) throws IOException, BadQuoteException {
        return AttestationKey.parse(quoter.attestationKey()).verify(quoter.quote(DATA), DATA);
    }

    static void assertTpm2ToolsAccept(Quoter quoter, Path directory) throws Exception {
        Quote quote = quoter.quote(DATA);
        String key = Base64.getMimeEncoder(64, new byte[] {'\n'})
                .encodeToString(quoter.attestationKey().toArray());
        Files.writeString(
                directory.resolve("ak.pem"), "-----BEGIN PUBLIC KEY-----\n" + key + "\n-----END PUBLIC KEY-----\n");
        Files.write(directory.resolve("quote.msg"), quote.attest().toArray());
        Files.write(directory.resolve("quote.sig"), quote.signature().toArray());

        Programs.Result right = checkQuote(directory, DATA);
        assertThat(right.exit()).as(right.err()).isZero();
        assertThat(checkQuote(directory, Hash.ZERO).exit()).isNotZero();
    }

    private static Programs.Result checkQuote(Path directory, Hash nonce) throws Exception {
        String program = Programs.require("tpm2_checkquote", "tpm2-tools").toString();
        return Programs.run(
                directory,
                List.of(
                        program,
                        "-u",
                        "ak.pem",
                        "-m",
                        "quote.msg",
                        "-s",
                        "quote.sig",
                        "-g",
                        "sha256",
                        "-q",
                        nonce.hex()));
    }
}
