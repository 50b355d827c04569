package dev.sporf.spring.autoconfigure;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.test.util.TestPropertyValues;
import org.springframework.mock.env.MockEnvironment;

class SporfDrainTest {
    @ParameterizedTest
    @CsvSource({
        "server.port=0, PT30S",
        "spring.lifecycle.timeout-per-shutdown-phase=2m, PT2M",
        "server.shutdown=immediate, PT0S",
        "server.shutdown=immediate sporf.drain-timeout=7s, PT7S",
        "spring.lifecycle.timeout-per-shutdown-phase=2m sporf.drainTimeout=7s, PT7S"
    })
    void theGracePeriodIsSpringsUnlessSporfIsGivenItsOwn(String properties, Duration grace) {
        MockEnvironment environment = new MockEnvironment();
        TestPropertyValues.of(properties.split(" ", -1)).applyTo(environment);

        assertThat(SporfDrain.grace(Binder.get(environment))).isEqualTo(grace);
    }
}
