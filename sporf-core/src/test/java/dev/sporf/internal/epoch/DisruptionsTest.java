package dev.sporf.internal.epoch;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Test;

class DisruptionsTest {
    @Test
    void aStepIsToldForFiveMinutesAndAPauseOrJitterIsNone() throws IOException {
        try (Rig rig = new Rig(1 << 20, 4)) {
            rig.quote();
            rig.passAndQuote(600);
            rig.wallClockSkewMillis.set(-9_000);
            rig.passAndQuote(1);
            assertThat(rig.epochs.disruptions()).isEmpty();

            rig.wallClockSkewMillis.set(-19_000);
            rig.passAndQuote(1);
            rig.passAndQuote(299);
            assertThat(rig.epochs.disruptions()).isNotEmpty().allMatch(upset -> upset.contains("stepped back by 10 s"));

            rig.pass(1);
            assertThat(rig.epochs.disruptions()).isEmpty();
        }
    }
}
