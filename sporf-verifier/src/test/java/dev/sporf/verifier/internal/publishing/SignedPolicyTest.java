package dev.sporf.verifier.internal.publishing;

import static dev.sporf.verifier.internal.publishing.Envelopes.handover;
import static dev.sporf.verifier.internal.publishing.Envelopes.key;
import static dev.sporf.verifier.internal.publishing.Envelopes.pin;
import static dev.sporf.verifier.internal.publishing.Envelopes.policy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Named.named;

import dev.sporf.internal.protocol.envelope.Envelope;
import dev.sporf.internal.protocol.wire.JsonValue;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.testing.TestData;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class SignedPolicyTest {
    private static final Envelope A_TO_B = handover(5, "A", "B", "AB");

    static Stream<Named<JsonValue>> vectors() {
        return TestData.json(OfferVectorWriter.FILE).items().stream()
                .map(vector -> named(vector.get("name").text(), vector));
    }

    @ParameterizedTest
    @MethodSource("vectors")
    void eachOfferHasItsOutcome(JsonValue vector) {
        Publishers pin = Publishers.read(vector.get("pin"));
        SignedPolicy held = null;
        List<String> outcomes = new ArrayList<>();
        for (JsonValue offer : vector.get("offers").items()) {
            try {
                SignedPolicy offered = SignedPolicy.open(PolicyEnvelope.read(offer.get("envelope")), pin);
                boolean adopted = held == null || offered.supersedes(held);
                held = adopted ? offered : held;
                held.checkLive(Instant.ofEpochSecond(vector.get("now").number()));
                outcomes.add(adopted ? "adopted" : "unchanged");
            } catch (RefusedPolicyException e) {
                assertThat(e).hasMessageStartingWith(e.refusal() + ": ");
                outcomes.add(e.refusal().toString());
            } catch (MalformedException e) {
                outcomes.add("malformed");
            }
        }
        assertThat(outcomes)
                .isEqualTo(
                        vector.get("offers").list(offer -> offer.get("outcome").text()));
    }

    @Test
    void aPinIsASetOfKeysThatCanMeetItsThreshold() {
        assertThat(pin("ABA/2").id())
                .isEqualTo(pin("BA/2").id())
                .isNotEqualTo(pin("AB").id());
        for (String impossible : List.of("AA/2", "A/0", "", "ABCDEFGHIJKLMNOPQ")) {
            assertThatThrownBy(() -> pin(impossible)).isInstanceOf(MalformedException.class);
        }
    }

    @Test
    void anOldPolicyStandsUnlessItsKeysHadHandedOver() throws Exception {
        PolicyEnvelope newest = policy(9, "B", A_TO_B);
        check("A", policy(4, "A"), newest, "");
        check("A", policy(5, "B", A_TO_B), newest, "");
        check("A", policy(12, "C", A_TO_B, handover(11, "B", "C", "BC")), newest, "");
        assertThatThrownBy(() -> check("A", policy(5, "A"), newest, "")).hasMessageContaining("lacks a handover");
    }

    @Test
    void aRevokedKeyNeitherSignsNorHandsOver() throws Exception {
        PolicyEnvelope newest = policy(9, "B", A_TO_B);
        check("A", policy(5, "B", A_TO_B), newest, "A");
        check("ABC/2", policy(1, "ABC"), policy(2, "BC"), "A");
        assertThatThrownBy(() -> check("ABC/2", policy(1, "AB"), policy(2, "BC"), "A"))
                .hasMessageContaining("revoked");
        assertThatThrownBy(() -> check("A", policy(4, "A"), newest, "A")).hasMessageContaining("revoked");
        assertThatThrownBy(() -> check("A", policy(4, "D", handover(3, "A", "D", "AD")), newest, "A"))
                .hasMessageContaining("revoked");
    }

    @Test
    void aDamagedEnvelopeIsRefusedOrSaysWhatWasSigned() {
        Random random = new Random(18);
        byte[] good = EnvelopeChecks.seeds().get(1);
        int accepted = 0;
        for (int i = 0; i < 600; i++) {
            byte[] input = Arrays.copyOf(good, i % 10 == 0 ? random.nextInt(good.length) + 1 : good.length);
            input[random.nextInt(input.length)] = good[random.nextInt(good.length)];
            accepted += EnvelopeChecks.check(input) ? 1 : 0;
        }
        assertThat(accepted).as("those in which only a hint changed").isBetween(1, 300);
    }

    @Test
    void oneThatIsTooLargeIsNotParsed() {
        assertThatThrownBy(() -> SignedPolicy.open(new byte[PolicyEnvelope.MAX_BYTES + 1], pin("A")))
                .hasMessage("malformed: the signed policy is larger than 32 MB");
    }

    private static void check(String pin, PolicyEnvelope old, PolicyEnvelope newest, String revoked)
            throws RefusedPolicyException {
        SignedPolicy.open(old, pin(pin))
                .checkPublishers(
                        SignedPolicy.open(newest, pin(pin)),
                        id -> revoked.chars()
                                .anyMatch(letter -> key(letter).publicKey().id().equals(id)));
    }
}
