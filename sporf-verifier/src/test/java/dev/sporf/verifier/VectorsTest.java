package dev.sporf.verifier;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.sporf.internal.protocol.wire.Json;
import dev.sporf.internal.protocol.wire.JsonValue;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class VectorsTest {
    private static final Verifier VERIFIER = Verifier.of(Vectors.policy());

    /** Beside the protocol's own, what {@link SchemeVectorWriter} and {@link StaticVectorWriter} have written. */
    static List<String> sets() {
        return List.of(".", "schemes", "static", "issuers", "boots", "sources");
    }

    static Stream<Arguments> receipts() {
        return sets().stream()
                .flatMap(set -> expected(set).entrySet().stream()
                        .map(vector -> arguments(
                                set, vector.getKey(), vector.getValue().text())));
    }

    @ParameterizedTest
    @MethodSource("receipts")
    void eachReceiptGetsItsVerdictOrReason(String set, String name, String expected) throws Exception {
        String policy = Vectors.text(set + "/policy.json");
        String receipt = Vectors.text(set + "/receipts/" + name + ".json");

        assertThat(Vectors.judge(Verifier.of(Policy.parse(policy)), receipt)).isEqualTo(expected);
        SporfJs.assertAgrees(receipt, policy);
    }

    @ParameterizedTest
    @MethodSource("sets")
    void everyReceiptHasAnExpectation(String set) {
        assertThat(Vectors.DIRECTORY.resolve(set + "/receipts").toFile().list())
                .containsExactlyInAnyOrderElementsOf(expected(set).keySet().stream()
                        .map(name -> name + ".json")
                        .toList());
    }

    @Test
    void aReceiptThatIsWrittenAgainKeepsItsVerdict() throws Exception {
        for (String name : Vectors.expected().keySet()) {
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
                        + "\"attestedAt\":\"2026-12-25T08:43:17Z\",\"release\":null,\"sourceUrl\":null,"
                        + "\"commit\":null,\"issuer\":null,\"policySequence\":null,\"sources\":[]}");
    }

    @Test
    void aReceiptWithoutASealIsNoEvidenceUnlessTheCallerAsks() {
        assertThatThrownBy(() -> VERIFIER.verify(Receipt.read(Vectors.receipt("no-seal-yet"))))
                .isInstanceOf(UnavailableException.class);
    }

    private static Map<String, JsonValue> expected(String set) {
        return Json.parse(Vectors.text(set + "/expected.json")).fields();
    }
}
