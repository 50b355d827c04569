package dev.sporf.internal.key;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import org.junit.jupiter.api.Test;

class LenderTest {
    @Test
    void shuttingTurnsLatecomersAwayAndWaitsForThoseInside() {
        Lender gate = new Lender();
        assertThat(gate.enter()).isTrue();

        Thread owner = new Thread(gate::shut);
        owner.start();

        await().until(() -> owner.getState() == Thread.State.TIMED_WAITING);
        assertThat(gate.enter()).isFalse();
        gate.leave();
        await().until(() -> !owner.isAlive());
        assertThat(gate.enter()).isFalse();
    }
}
