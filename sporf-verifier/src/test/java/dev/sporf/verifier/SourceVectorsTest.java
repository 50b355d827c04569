package dev.sporf.verifier;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sporf.internal.protocol.wire.Json;
import dev.sporf.internal.protocol.wire.JsonObject;
import dev.sporf.internal.protocol.wire.JsonValue;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.verifier.internal.policy.RoutePattern;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** What {@link VectorsTest} does not show of {@code vectors/sources}. */
class SourceVectorsTest {
    private static final String POLICY = Vectors.text("sources/policy.json");

    @Test
    void theVerdictHasTheTreeAndItsWeakestPart() throws Exception {
        VerifiedResponse response = verifier().verify(Receipt.parse(receipt("nested")));

        assertThat(SporfJs.assertAgrees(response.receipt().toJson(), POLICY))
                .contains("\"verdict\":\"sealed\",\"reason\":null,\"detail\":null")
                .contains("\"root\":\"first-use\",\"measured\":\"self\"", "\"release\":\"1.0\"")
                .endsWith("""
                        "sources":[{"origin":"https://stock.internal","machine":"stock-1","release":"2.0",\
                        "verdict":"sealed","reason":null,"sources":[{"origin":"https://depot.internal",\
                        "machine":"depot-1","release":"3.0","verdict":"sealed","reason":null,"sources":[]}]}]}""");
        assertThat(response.root()).isEqualTo(TrustRoot.FIRST_USE);
        assertThat(response.measured()).isEqualTo(Measured.SELF);
        assertThat(response.toString())
                .endsWith("[sources: https://stock.internal sealed from stock-1, release 2.0 [sources:"
                        + " https://depot.internal sealed from depot-1, release 3.0]]");
    }

    @Test
    void aRejectionNamesTheFarthestMachine() {
        for (String name : List.of("unknown-code", "unknown-code-before-the-seal", "unknown-code-behind-reports")) {
            assertThatThrownBy(() -> verifier().verify(Receipt.parse(receipt(name))))
                    .hasMessageContaining("the source https://depot.internal (depot-1): ");
        }
    }

    @Test
    void aReceiptIsEvidenceOnlyWithEverySeal() {
        assertThatThrownBy(() -> verifier().verify(Receipt.parse(receipt("source-not-sealed"))))
                .isInstanceOf(UnavailableException.class)
                .hasMessageContaining("no seal of a source");
    }

    @Test
    void whatIsDisclosedIsShown() throws Exception {
        SourceVerdict stock =
                verifier().verify(Receipt.parse(receipt("disclosed"))).sources().get(0);

        assertThat(stock.disclosed()).isEmpty();
        assertThat(stock.sources().get(0).disclosed()).hasValue(Chain.BASE);
    }

    @Test
    void aStaticFileIsNoWayRoundARule() {
        String rule = new JsonObject()
                .put("origin", "https://shop.example")
                .put("path", "/*")
                .put("sources", List.of(Chain.STOCK))
                .toString();
        String policy = Vectors.text("static/policy.json");
        String name = Json.parse(Vectors.text("static/expected.json")).fields().entrySet().stream()
                .filter(vector -> vector.getValue().text().equals("sealed"))
                .findFirst()
                .orElseThrow()
                .getKey();

        assertThat(SporfJs.assertAgrees(
                        Vectors.text("static/receipts/" + name + ".json"),
                        policy.replace("\"version\":1", "\"version\":2,\"requiredSources\":[" + rule + "]")))
                .contains("source-missing");
    }

    @Test
    void aRuleNeedsVersion2() {
        String policy =
                Vectors.text("static/policy.json").replace("\"version\":1", "\"version\":1,\"requiredSources\":[]");

        assertThat(SporfJs.assertAgrees(receipt("nested"), policy)).contains("PolicyError");
    }

    @Test
    void aRouteMatchesUnderEverySpelling() {
        JsonValue routes = Json.parse(Vectors.text("sources/routes.json"));

        routes.get("patterns").fields().forEach((text, paths) -> {
            RoutePattern pattern = new RoutePattern(text);
            assertThat(paths.get("matches").list(JsonValue::text)).as(text).allMatch(pattern::matches);
            assertThat(paths.get("others").list(JsonValue::text)).as(text).noneMatch(pattern::matches);
        });
        for (String text : routes.get("refused").list(JsonValue::text)) {
            assertThatThrownBy(() -> new RoutePattern(text)).as(text).isInstanceOf(MalformedException.class);
        }
    }

    @Test
    void bothVerifiersReadAnyListAndPathAlike() {
        List<String> pieces = List.of(
                ";depth=0",
                ";depth=2",
                ";depth=5",
                ";failed",
                ";failed=x",
                ";failed=unavailable",
                ";reason=A",
                ";leaf=-1",
                ";via=\"a/b\"",
                ";key=\"a\"",
                ";sig=::",
                ";hash=::",
                ";other",
                " ",
                "0",
                "\"",
                ")");
        List<String> steps = List.of("/", "/orders", "/a", "%2", "%25", "f", "e", ".", ";", "%20", "%C3", "\\");
        SourceVectorWriter writer = new SourceVectorWriter();
        String policy = writer.chain.policyJson();
        Random random = new Random(21);
        Set<String> outcomes = new HashSet<>();
        for (int i = 0; i < 120; i++) {
            SourceVectorWriter.Case one = writer.new Case();
            if (i % 2 == 0) {
                one.depot.more += pieces.get(random.nextInt(pieces.size()));
                one.stock.more += random.nextBoolean() ? "" : pieces.get(random.nextInt(pieces.size()));
            } else {
                one.listsAny = false;
                one.path = "/";
                random.ints(4, 0, steps.size()).forEach(step -> one.path += steps.get(step));
            }
            outcomes.add(Json.parse(SporfJs.assertAgrees(one.build(), policy))
                    .get("verdict")
                    .text());
        }
        assertThat(outcomes).contains("sealed", "rejected");
    }

    private static Verifier verifier() {
        return Verifier.of(Policy.parse(POLICY));
    }

    private static String receipt(String name) {
        return Vectors.text("sources/receipts/" + name + ".json");
    }
}
