package dev.sporf.verifier;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ReceiptTest {
    private final ReceiptBuilder receipt = new ReceiptBuilder();

    @TempDir
    Path directory;

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
    void itIsReadAsPeopleSaveIt(String charset) throws Exception {
        String saved = "\uFEFF" + Files.readString(Vectors.receipt("get")).replace("\n", "\r\n");
        Path file = Files.write(directory.resolve("receipt.json"), saved.getBytes(charset));
        assertThat(Verifier.of(Vectors.policy()).verify(Receipt.read(file)).state())
                .isEqualTo(State.SEALED);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "\"version\":1|\"version\":2",
                "\"version\":1|\"version\":1.0",
                "\"status\":200|\"status\":4294967496",
                "\"status\":200|\"status\":\"200\"",
                "\"sporf-nonce\":|\"Sporf-Nonce\":",
                "https://shop.example|",
                "https://shop.example|https://shop.example:65536",
                "MTI1MA==|MTI1MA"
            })
    void aBrokenEnvelopeIsMalformed(String old, String replacement) {
        String broken = receipt.build().replace(old, replacement == null ? "" : replacement);
        assertThatThrownBy(() -> Receipt.parse(broken)).hasFieldOrPropertyWithValue("reason", Reason.MALFORMED);
    }

    @Test
    void deepNestingIsMalformed() {
        assertThatThrownBy(() -> Receipt.parse("[".repeat(100_000)))
                .hasFieldOrPropertyWithValue("reason", Reason.MALFORMED);
    }

    @Test
    void anOversizedFileIsMalformed() throws IOException {
        Path file = directory.resolve("large.json");
        try (RandomAccessFile sparse = new RandomAccessFile(file.toFile(), "rw")) {
            sparse.setLength(Receipt.MAX_BYTES + 1L);
        }
        assertThatThrownBy(() -> Receipt.read(file))
                .isInstanceOf(RejectedException.class)
                .hasMessageContaining("128 MiB");
    }

    @Test
    void unknownFieldsAreIgnored() throws Exception {
        receipt.onReceipt = json -> json.put("later", List.of(1, 2));
        receipt.assertSealed();
    }

    @Test
    void aWrittenReceiptHoldsNoCredentials() throws Exception {
        receipt.url = "https://ada:hunter2@shop.example/api/balance?account=7#hunter2";
        receipt.draft.requestFields.put("x-api-key", "hunter2");
        receipt.draft.requestField("authorization", "Bearer hunter2").requestField("cookie", "id=hunter2");
        receipt.draft.field("set-cookie", "id=hunter2");
        Path file = directory.resolve("receipt.json");
        receipt.verify().receipt().write(file);
        assertThat(file).content().contains("0123456789abcdef").doesNotContain("hunter2");
    }

    @Test
    void anEarlierReceiptDoesNotVouchForALaterOne() throws IOException {
        Verifier verifier = Verifier.of(Vectors.policy());
        String whole = Files.readString(Vectors.receipt("get"));
        assertThat(Vectors.judge(verifier, whole)).isEqualTo("sealed");
        assertThat(Vectors.judge(verifier, whole.replace("\"measurements\"", "\"other\"")))
                .isEqualTo("log-mismatch");
    }
}
