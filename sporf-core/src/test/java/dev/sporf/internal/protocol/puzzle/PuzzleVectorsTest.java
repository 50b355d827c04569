package dev.sporf.internal.protocol.puzzle;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.JsonValue;
import dev.sporf.internal.protocol.wire.MalformedException;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class PuzzleVectorsTest {
    private static final PuzzleTarget TARGET = new PuzzleTarget("GET", "shop.example", "/sporf/v1/leases", "?keys=25");

    static List<JsonValue> cases() {
        return PuzzleVectors.ALL.get("cases").items();
    }

    static List<String> malformedPuzzles() {
        return PuzzleVectors.ALL.get("malformedPuzzles").list(JsonValue::text);
    }

    @ParameterizedTest(name = "{index}")
    @MethodSource("cases")
    void solvesAndSignsAsTheVectorsDo(JsonValue vector) throws InterruptedException {
        Challenge challenge = Challenge.parse(vector.get("puzzle").text());
        Bytes clientNonce =
                Bytes.of(HexFormat.of().parseHex(vector.get("clientNonce").text()));
        Challenger challenger =
                new Challenger(PuzzleVectors.ALL.get("secret").text().getBytes(UTF_8));

        AuraSolution aura = AuraSolution.solve(challenge, clientNonce);
        FvdsSolution fvds = FvdsSolution.solve(challenge, TARGET, PuzzleVectors.KEY);

        assertThat(challenger.issued(challenge, Challenger.clientId(TARGET, null, null)))
                .isTrue();
        assertThat(aura.field()).isEqualTo(vector.get("aura").text());
        assertThat(fvds.field()).isEqualTo(vector.get("fvds").text());
        assertThat(Solution.parse(aura.field())).isEqualTo(aura);
        assertThat(Solution.parse(fvds.field())).isEqualTo(fvds);
    }

    @ParameterizedTest
    @MethodSource("malformedPuzzles")
    void refusesAMalformedPuzzle(String field) {
        assertThatThrownBy(() -> Challenge.parse(field)).isInstanceOf(MalformedException.class);
    }

    @Test
    void writesTheKeyFiles() {
        assertThat(ClientKeyFiles.writePrivate(PuzzleVectors.KEY)).isEqualTo(PuzzleVectors.PRIVATE_FILE);
        assertThat(ClientKeyFiles.writePublic(PuzzleVectors.KEY.publicKey(), "vectors"))
                .isEqualTo(PuzzleVectors.PUBLIC_FILE);
    }
}
