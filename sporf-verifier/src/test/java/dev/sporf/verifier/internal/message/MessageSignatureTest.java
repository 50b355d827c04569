package dev.sporf.verifier.internal.message;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import org.junit.jupiter.api.Test;

/** An input that was read before stands in only for itself. */
class MessageSignatureTest {
    private static final String INPUT = "a=(\"@status\");created=1;keyid=\"" + "0".repeat(32) + ".7\";tag=\"t\"";

    @Test
    void aKnownInputKeepsItsLabelAndTagAndNoSignature() {
        assertThat(valueOf(fields(INPUT, "a=:AQ==:"))).isEqualTo("01");

        assertThat(valueOf(fields(INPUT, "a=:Ag==:"))).isEqualTo("02");
        assertThat(MessageSignature.find(fields(INPUT, "a=:AQ==:"), "a", "other"))
                .isEmpty();
        assertThat(MessageSignature.find(fields(INPUT, "b=:AQ==:"), "b", "t")).isEmpty();
        assertThat(MessageSignature.find(fields(INPUT, "b=:AQ==:"), "a", "t")).isEmpty();
        assertThatThrownBy(() -> valueOf(fields(INPUT, "a=:"))).hasMessageStartingWith("Signature: ");
    }

    private static String valueOf(Fields fields) {
        return MessageSignature.find(fields, "a", "t").orElseThrow().value().hex();
    }

    private static Fields fields(String input, String signature) {
        return new Fields(Map.of("signature-input", input, "signature", signature));
    }
}
