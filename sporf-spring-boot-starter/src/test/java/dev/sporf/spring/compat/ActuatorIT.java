package dev.sporf.spring.compat;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sporf.internal.protocol.wire.Json;
import dev.sporf.internal.protocol.wire.JsonValue;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

@EveryStack
class ActuatorIT extends StackTest {
    @Test
    void healthSaysWhatSigns() throws Exception {
        JsonValue health = get("/actuator/health/sporf");

        assertThat(health.get("status").text()).isEqualTo("UP");
        JsonValue details = health.get("details");
        assertThat(details.get("root").text()).startsWith("the software root");
        assertThat(details.get("timeServer").text()).isEqualTo("this process");
        assertThat(details.get("epochAgeMillis").number()).isBetween(0L, 20_000L);
        assertThat(details.get("poolCapacity").number()).isEqualTo(65_536);
    }

    @Test
    void metersCountSignedResponses() throws Exception {
        double before = meter("sporf.responses.signed");
        app().sealed(app().request("/ops/hello"));

        assertThat(meter("sporf.responses.signed")).isEqualTo(before + 1);
        assertThat(meter("sporf.signing")).isEqualTo(1);
    }

    private double meter(String name) throws Exception {
        String json =
                new String(app().raw(app().request("/actuator/metrics/" + name)).body(), UTF_8);
        Matcher value = Pattern.compile("\"value\":([0-9.E]+)").matcher(json);
        assertThat(value.find()).as(json).isTrue();
        return Double.parseDouble(value.group(1));
    }

    private JsonValue get(String target) throws Exception {
        return Json.parse(app().raw(app().request(target)).body());
    }
}
