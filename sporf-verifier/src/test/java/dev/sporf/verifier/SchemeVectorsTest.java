package dev.sporf.verifier;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sporf.internal.protocol.wire.JsonValue;
import dev.sporf.testing.TestData;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Both verifiers, on what {@link SchemeVectorWriter} has written. */
class SchemeVectorsTest {
    private static final Path DIRECTORY = Vectors.DIRECTORY.resolve("schemes");
    private static final JsonValue EXPECTED = TestData.json(DIRECTORY.resolve("expected.json"));

    static Set<String> names() {
        return EXPECTED.fields().keySet();
    }

    @ParameterizedTest
    @MethodSource("names")
    void eachReceiptGetsItsVerdictOrReason(String name) throws Exception {
        String policy = Files.readString(DIRECTORY.resolve("policy.json"));
        String receipt = Files.readString(DIRECTORY.resolve("receipts/" + name + ".json"));

        assertThat(Vectors.judge(Verifier.of(Policy.parse(policy)), receipt))
                .isEqualTo(EXPECTED.get(name).text());
        SporfJs.assertAgrees(receipt, policy);
    }
}
