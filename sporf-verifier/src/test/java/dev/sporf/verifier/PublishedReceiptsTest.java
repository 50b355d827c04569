package dev.sporf.verifier;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sporf.internal.protocol.wire.Json;
import dev.sporf.internal.protocol.wire.JsonValue;
import dev.sporf.internal.protocol.wire.Sha256;
import dev.sporf.testing.TestData;
import dev.sporf.verifier.internal.publishing.PolicyEnvelope;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Set;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class PublishedReceiptsTest {
    private static final JsonValue VECTORS = TestData.json(Vectors.DIRECTORY.resolve("envelopes/receipts.json"));

    static Set<String> cases() {
        return VECTORS.get("cases").fields().keySet();
    }

    @ParameterizedTest
    @MethodSource("cases")
    void eachGetsItsVerdictOrReason(String name, @TempDir Path directory) throws Exception {
        JsonValue vector = VECTORS.get("cases").get(name);
        Publishing now = new Publishing(Instant.ofEpochSecond(VECTORS.get("now").number()));
        PublishedPolicy.Builder policy = PublishedPolicy.signedBy(
                        vector.get("publishers").list(JsonValue::text).toArray(String[]::new))
                .threshold((int) vector.get("threshold").number())
                .clock(now);
        if (vector.find("newest").isPresent()) {
            policy.at(Files.write(
                    directory.resolve("newest.json"),
                    PolicyEnvelope.read(vector.get("newest")).write()));
        }

        assertThat(Vectors.judge(Verifier.builder(policy.build()).clock(now).build(), receiptOf(vector)))
                .isEqualTo(vector.get("expected").text());
    }

    @Test
    void aNewestPolicyThatCannotBeHadHidesNoRevocation(@TempDir Path directory) throws Exception {
        JsonValue vector = VECTORS.get("cases").get("machine-revoked-since");
        Publishing now = new Publishing(Instant.ofEpochSecond(VECTORS.get("now").number()));
        Path newest = directory.resolve("newest.json");
        Supplier<String> outcome = () -> Vectors.judge(
                Verifier.builder(PublishedPolicy.signedBy(vector.get("publishers")
                                        .list(JsonValue::text)
                                        .get(0))
                                .at(newest)
                                .rememberIn(directory)
                                .clock(now)
                                .onWarning(now.warnings::add)
                                .build())
                        .clock(now)
                        .build(),
                receiptOf(vector));

        assertThat(outcome.get()).isEqualTo("unavailable");
        Files.writeString(newest, "{}");
        assertThat(outcome.get()).isEqualTo("unavailable");
        Files.write(newest, PolicyEnvelope.read(vector.get("newest")).write());
        assertThat(outcome.get()).isEqualTo("revoked");
        Files.delete(newest);
        assertThat(outcome.get()).as("from memory").isEqualTo("revoked");
    }

    @Test
    void aPlainPolicyJudgesInPlaceOfTheReceiptsOwn() {
        String receipt = receiptOf(VECTORS.get("cases").get("static-expired"));

        assertThat(Vectors.judge(Verifier.of(Policy.parse(Vectors.text("static/policy.json"))), receipt))
                .isEqualTo("sealed");
        assertThat(Vectors.judge(Verifier.of(Vectors.policy()), receipt)).isEqualTo("unknown-machine");
    }

    @Test
    void underAnUnsignedPolicyAReceiptHasTheDigestOfItsFile() throws Exception {
        Receipt receipt = Verifier.of(Vectors.policy())
                .verify(Receipt.read(Vectors.receipt("no-seal-yet")), State.PROVISIONAL)
                .receipt();

        assertThat(Json.parse(receipt.toJson()).get("policyDigest").text())
                .isEqualTo(Sha256.of(Files.readAllBytes(Vectors.DIRECTORY.resolve("policy.json")))
                        .hex());
    }

    private static String receiptOf(JsonValue vector) {
        String text = VECTORS.get("receipts").get(vector.get("receipt").text()).text();
        return vector.find("policy")
                .map(own -> own.find("payload").isEmpty()
                        ? "{}"
                        : PolicyEnvelope.read(own).toJson().toString())
                .map(own -> "{\"policy\":" + own + "," + text.substring(1))
                .orElse(text);
    }
}
