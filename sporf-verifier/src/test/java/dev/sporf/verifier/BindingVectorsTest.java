package dev.sporf.verifier;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sporf.internal.protocol.http.Binding;
import dev.sporf.internal.protocol.wire.JsonValue;
import dev.sporf.testing.TestData;
import java.net.URI;
import java.time.Clock;
import java.time.ZoneOffset;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Steps B1 to B3, by the vectors that sporf.js is held to as well. */
class BindingVectorsTest extends OnLineFixture {
    static Stream<Named<JsonValue>> steps() {
        return TestData.json(Vectors.DIRECTORY.resolve("bindings.json")).get("steps").items().stream()
                .map(vector -> Named.of(vector.get("name").text(), vector));
    }

    @ParameterizedTest
    @MethodSource("steps")
    void eachExchangeGetsItsVerdictOrReason(JsonValue vector) throws Exception {
        Verifier verifier = Verifier.builder(site.policy())
                .clock(Clock.fixed(Site.NOW, ZoneOffset.UTC))
                .exemptFields(names(vector, "exempt").toArray(String[]::new))
                .anySubject(vector.find("anySubject").isPresent())
                .build();
        Map<String, List<String>> sent = new LinkedHashMap<>();
        names(vector, "bound").forEach(name -> sent.put(name, List.of("1")));
        verifier.freshFields("PUT", sent, new byte[0]).forEach((name, value) -> sent.put(name, List.of(value)));
        names(vector, "setOnly").forEach(name -> sent.put(name, List.of("1")));

        Draft draft = new Draft(site.key(7).id(), "PUT", server.authority(), "/api", "?")
                .body("")
                .requestField("sporf-nonce", sent.get("Sporf-Nonce").get(0));
        if (!vector.get("unbound").isNull()) {
            draft.field("sporf-unbound", Binding.serializeNames(names(vector, "unbound")));
            sent.getOrDefault(Binding.FIELD, List.of()).forEach(value -> draft.requestField("sporf-bind", value));
        }
        vector.find("madeFor").ifPresent(name -> draft.field("sporf-subject", name.text()));
        draft.signAt(site);
        Map<String, List<String>> received = new LinkedHashMap<>();
        draft.responseFields.forEach((name, value) -> received.put(name, List.of(value)));

        Exchange.Builder exchange = Exchange.request("PUT", URI.create("http://" + server.authority() + "/api"), sent);
        vector.find("subject").ifPresent(name -> exchange.expectSubject(name.text()));
        assertThat(judge(verifier, exchange.response(200, received, draft.body)))
                .isEqualTo(vector.get("expected").text());
    }

    private static String judge(Verifier verifier, Exchange exchange) throws VerificationException {
        try {
            return verifier.verify(exchange).state().toString();
        } catch (RejectedException e) {
            return e.reason().toString();
        }
    }

    private static List<String> names(JsonValue vector, String field) {
        return vector.find(field).map(names -> names.list(JsonValue::text)).orElse(List.of());
    }
}
