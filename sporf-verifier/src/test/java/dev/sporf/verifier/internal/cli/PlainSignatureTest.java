package dev.sporf.verifier.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sporf.testing.Swtpm;
import dev.sporf.testing.TestData;
import dev.sporf.testing.TpmMaker;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code quote}, on signatures without the TPM's header. */
class PlainSignatureTest {
    @TempDir
    Path directory;

    @ParameterizedTest
    @ValueSource(strings = {TpmMaker.ECC_KEY, TpmMaker.RSA_KEY})
    void verifiesWhatTpm2QuoteWritesAndNothingNearIt(String algorithm) throws Exception {
        TpmMaker maker = new TpmMaker(directory);
        try (Swtpm tpm = Swtpm.start(directory)) {
            maker.tool(
                    tpm,
                    "tpm2_createprimary",
                    "-G",
                    algorithm,
                    "-a",
                    TpmMaker.ATTESTING,
                    "-c",
                    "ak.ctx",
                    "-o",
                    "ak.pem",
                    "-f",
                    "pem");
            maker.tool(
                    tpm,
                    "tpm2_quote",
                    "-c",
                    "ak.ctx",
                    "-l",
                    "sha256:0,10",
                    "-q",
                    "abcd",
                    "-m",
                    "quote.msg",
                    "-s",
                    "quote.sig",
                    "-f",
                    "plain");
        }
        byte[] plain = Files.readAllBytes(directory.resolve("quote.sig"));
        byte[] changed = plain.clone();
        changed[changed.length - 1] ^= 1;

        quote(directory, plain, "abcd").exits(0);
        quote(directory, plain, "abce").exits(1);
        for (byte[] wrong : List.of(
                changed, Arrays.copyOf(plain, plain.length + 1), Arrays.copyOf(plain, plain.length - 1), new byte[0])) {
            assertThat(quote(directory, wrong, "abcd")
                            .exits(1)
                            .json()
                            .get("reason")
                            .text())
                    .isEqualTo("bad-quote");
        }
    }

    @Test
    void verifiesAzuresAsItWasPublished() throws Exception {
        Path files = TestData.shared("evidence/public/quote-azure-snp-vtpm");
        byte[] withHeader = Files.readAllBytes(files.resolve("quote.sig"));

        quote(files, Arrays.copyOfRange(withHeader, 6, withHeader.length), "6368616c6c656e6765")
                .exits(0);
    }

    private Run quote(Path files, byte[] signature, String nonce) throws Exception {
        Object[] quoted = {
            "--message", files.resolve("quote.msg"), "--signature", Files.write(directory.resolve("given"), signature)
        };
        return Run.of("quote", "--ak", files.resolve("ak.pem"), quoted, "--nonce", nonce, "--json");
    }
}
