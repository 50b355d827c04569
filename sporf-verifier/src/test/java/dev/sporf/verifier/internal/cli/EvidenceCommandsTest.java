package dev.sporf.verifier.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sporf.internal.protocol.wire.JsonValue;
import dev.sporf.testing.TestData;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code quote} and {@code log}, on what real kernels and tpm2-tools wrote. */
class EvidenceCommandsTest {
    @TempDir
    Path directory;

    @ParameterizedTest
    @ValueSource(strings = {"ima-ng-sha256", "ima-sig-ecdsa"})
    void aQuoteVerifiesWithItsNonceAlone(String name) {
        Path capture = capture(name);
        JsonValue expected = expected(name).get("quote");
        String nonce = expected.get("nonce_hex").text();

        JsonValue verified = quote(capture, capture.resolve("ak.pem"), nonce, "--json")
                .exits(0)
                .json();
        assertThat(verified.get("pcrDigest").text())
                .isEqualTo(expected.get("pcr_digest").text());
        JsonValue rejected = quote(capture, capture.resolve("ak.pem"), nonce + "00", "--json")
                .exits(1)
                .json();
        assertThat(rejected.get("reason").text()).isEqualTo("bad-quote");
    }

    @Test
    void takesAKeyAndANonceAsPeopleSaveThem() throws IOException {
        Path capture = capture("ima-sig-ecdsa");
        String pem = "The key of web-1\n" + Files.readString(capture.resolve("ak.pem"));
        Path key = Files.writeString(directory.resolve("ak.pem"), pem.replace("\n", " \r\n"), UTF_16);
        String nonce = "0x" + Files.readString(capture.resolve("nonce.hex")).toUpperCase(Locale.ROOT);
        assertThat(quote(capture, key, nonce).exits(0).out()).startsWith("verified");
    }

    @Test
    void saysWhichInputIsWrong() {
        Path capture = capture("ima-ng-sha256");
        assertThat(quote(capture, capture.resolve("ak.tpm2b"), "00").exits(2).err())
                .contains("tpm2_readpublic");
        assertThat(quote(capture, capture.resolve("ek-root.pem"), "00").exits(2).err())
                .contains("BEGIN PUBLIC KEY");
        assertThat(quote(capture, capture.resolve("ak.pem"), "abc").exits(2).err())
                .contains("--nonce");
        assertThat(quote(directory, capture.resolve("ak.pem"), "00").exits(2).err())
                .contains("no such file");
    }

    @Test
    void refusedFormsAreNamed() {
        Path pss = capture("ima-buf-critical-data-rsapss");
        assertThat(quote(pss, pss.resolve("ak.pem"), "00").exits(1).err()).contains("PSS");
        Path legacy = capture("ima-legacy-template-sha1").resolve("binary_runtime_measurements");
        assertThat(Run.of("log", legacy).exits(1).err()).contains("ima_template");
    }

    @ParameterizedTest
    @ValueSource(strings = {"ascii_runtime_measurements", "binary_runtime_measurements"})
    void aListReplaysToItsPcr(String form) {
        JsonValue expected = expected("ima-ng-violations");
        String head = expected.get("pcrs").get("sha256").get("10").text();
        Path list = capture("ima-ng-violations").resolve(form);

        JsonValue json = Run.of("log", list, "--json").exits(0).json();
        assertThat(json.get("entries").number())
                .isEqualTo(expected.get("entry_count").number());
        assertThat(json.get("head").text()).isEqualTo(head);
        assertThat(Run.of("log", list).exits(0).out()).contains("boot_aggregate", "violation  /", "head " + head);
    }

    @Test
    void aListCutShortIsMalformed() throws IOException {
        byte[] list = Files.readAllBytes(capture("ima-ng-sha256").resolve("binary_runtime_measurements"));
        Path cut = Files.write(directory.resolve("cut"), Arrays.copyOf(list, list.length - 1));
        assertThat(Run.of("log", cut, "--json").exits(1).json().get("reason").text())
                .isEqualTo("malformed");
    }

    private static Run quote(Path files, Path key, String nonce, String... options) {
        Object[] quoted = {"--message", files.resolve("quote.msg"), "--signature", files.resolve("quote.sig")};
        return Run.of("quote", "--ak", key, quoted, "--nonce", nonce, options);
    }

    private static Path capture(String name) {
        return TestData.shared("evidence/captured/" + name);
    }

    private static JsonValue expected(String name) {
        return TestData.json(capture(name).resolve("MANIFEST.json")).get("expected");
    }
}
