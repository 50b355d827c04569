package dev.sporf.verifier;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sporf.internal.protocol.merkle.Inclusion;
import dev.sporf.internal.protocol.proof.DenseSeal;
import dev.sporf.internal.protocol.proof.DenseSealWriter;
import dev.sporf.internal.protocol.proof.Epoch;
import dev.sporf.internal.protocol.proof.EpochName;
import dev.sporf.internal.protocol.proof.Seal;
import dev.sporf.internal.protocol.wire.Json;
import dev.sporf.internal.protocol.wire.JsonValue;
import dev.sporf.internal.protocol.wire.MalformedException;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class DenseSealTest {
    private static final JsonValue VECTORS = Json.parse(Vectors.text("seals.json"));
    private static final List<Epoch> EPOCHS = VECTORS.get("epochs").list(each -> Epoch.read(each.get("epoch")));

    static Set<String> cases() {
        return VECTORS.get("cases").fields().keySet();
    }

    @ParameterizedTest
    @MethodSource("cases")
    void isReadAsTheVectorSays(String name) {
        JsonValue vector = VECTORS.get("cases").get(name);
        byte[] answer = vector.get("answer").base64().toArray();

        if (vector.find("paths").isPresent()) {
            assertThat(read(vector, answer))
                    .isEqualTo(new Seal(
                            epoch(vector.get("epoch")), vector.get("paths").list(Inclusion::read)));
        } else {
            assertThatThrownBy(() -> read(vector, answer)).isInstanceOf(MalformedException.class);
        }
    }

    @Test
    void noRoomIsMadeForAnEpochThatIsOnlyAnnounced() {
        byte[] answer = {0, -1, -1, -32};

        assertThatThrownBy(() -> DenseSeal.read(answer, List.of(0L), Optional.empty()))
                .hasMessageContaining("cut short");
    }

    @Test
    void epochsHaveTheNamesOfTheVectors() {
        assertThat(EPOCHS.stream().map(EpochName::of).toList())
                .isEqualTo(VECTORS.get("epochs").list(each -> each.get("name").text(EpochName::parse)));
    }

    @Test
    void anyChangeToAnEpochChangesItsName() {
        String text = EPOCHS.get(0).toJson().toString();
        // The first character of each value, but for a certificate's type, which cannot differ.
        List<MatchResult> values = Pattern.compile("\":\"?+(?!application/)[\\w/+]")
                .matcher(text)
                .results()
                .toList();

        assertThat(values).hasSizeGreaterThan(25).allSatisfy(value -> {
            StringBuilder changed = new StringBuilder(text);
            changed.setCharAt(value.end() - 1, text.charAt(value.end() - 1) == '2' ? '3' : '2');
            assertThat(EpochName.of(Epoch.read(Json.parse(changed.toString()))).whole())
                    .isNotEqualTo(EpochName.of(EPOCHS.get(0)).whole());
        });
    }

    @Test
    void oneWriterLeavesOutForEachClientJustWhatThatOneHas() {
        DenseSealWriter writer = new DenseSealWriter();
        Site site = new Site();
        List<Long> leaves = List.of(site.record(Host.hash("a")));
        Epoch first = site.denseSeal(leaves).epoch();
        site.web.ima.add(Host.entry("b"));
        Epoch second = site.denseSeal(leaves).epoch();
        site.clock.ima.add(Host.entry("c"));
        Epoch third = site.denseSeal(leaves).epoch();
        site.time = site.time.plusSeconds(1);
        DenseSeal seal = site.denseSeal(leaves);
        assertThat(writer.write(new DenseSeal(first, seal.hashes()), EpochName.NONE))
                .isNotEmpty();

        assertThat(List.of(third, first, seal.epoch(), second, third))
                .map(held -> {
                    byte[] answer = writer.write(seal, EpochName.of(held));
                    assertThat(DenseSeal.read(answer, leaves, Optional.of(held)).epoch())
                            .isEqualTo(seal.epoch());
                    return Pattern.compile("\"(attest|machine)\"")
                            .matcher(new String(answer, ISO_8859_1))
                            .results()
                            .count();
                })
                .containsExactly(2L, 4L, 0L, 3L, 2L);
    }

    @Test
    void aDamagedAnswerIsMalformedOrGivesPathsForTheLeavesAskedFor() {
        JsonValue vector = VECTORS.get("cases").get("new-measurement");
        byte[] good = vector.get("answer").base64().toArray();
        Random random = new Random(22);
        for (int i = 0; i < 2000; i++) {
            byte[] answer = Arrays.copyOf(good, i % 4 == 0 ? 1 + random.nextInt(2 * good.length) : good.length);
            answer[random.nextInt(Math.min(answer.length, i % 3 == 0 ? 16 : answer.length))] = (byte) random.nextInt();
            try {
                assertThat(read(vector, answer).leaves()).map(Inclusion::index).containsExactly(2L, 3L, 9L, 10L);
            } catch (MalformedException refused) {
                assertThat(answer).isNotEqualTo(good);
            }
        }
    }

    private static Seal read(JsonValue vector, byte[] answer) {
        return DenseSeal.read(
                answer,
                vector.get("leaves").list(JsonValue::number),
                vector.find("held").map(DenseSealTest::epoch));
    }

    private static Epoch epoch(JsonValue number) {
        return EPOCHS.get((int) number.number());
    }
}
