package dev.sporf.verifier;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class VectorsTest {
    private static final Verifier VERIFIER = Verifier.of(Vectors.policy());

    static Set<String> names() {
        return Vectors.expected().keySet();
    }

    @ParameterizedTest
    @MethodSource("names")
    void eachReceiptGetsItsVerdictOrReason(String name) throws IOException {
        assertThat(Vectors.judge(VERIFIER, Files.readString(Vectors.receipt(name))))
                .isEqualTo(Vectors.expected().get(name));
    }

    @Test
    void everyReceiptHasAnExpectation() throws IOException {
        try (Stream<Path> files = Files.list(Vectors.DIRECTORY.resolve("receipts"))) {
            assertThat(files)
                    .containsExactlyInAnyOrderElementsOf(
                            names().stream().map(Vectors::receipt).toList());
        }
    }

    @Test
    void aReceiptThatIsWrittenAgainKeepsItsVerdict() throws Exception {
        for (String name : names()) {
            String verdict = Vectors.expected().get(name);
            if (verdict.equals("sealed") || verdict.equals("provisional")) {
                Receipt written = VERIFIER.verify(Receipt.read(Vectors.receipt(name)), State.PROVISIONAL)
                        .receipt();
                assertThat(Vectors.judge(VERIFIER, written.toJson())).as(name).isEqualTo(verdict);
            }
        }
    }

    @Test
    void theVerdictIsOneLineOfJson() throws Exception {
        assertThat(VERIFIER.verify(Receipt.read(Vectors.receipt("no-seal-yet")), State.PROVISIONAL)
                        .verdict()
                        .toJson())
                .isEqualTo("{\"verdict\":\"provisional\",\"reason\":null,\"detail\":null,\"status\":200,"
                        + "\"machine\":\"web-1\",\"root\":\"first-use\",\"measured\":\"kernel\","
                        + "\"attestedAt\":\"2026-12-25T08:43:17Z\"}");
    }

    @Test
    void aReceiptWithoutASealIsNoEvidenceUnlessTheCallerAsks() {
        assertThatThrownBy(() -> VERIFIER.verify(Receipt.read(Vectors.receipt("no-seal-yet"))))
                .isInstanceOf(UnavailableException.class);
    }
}
