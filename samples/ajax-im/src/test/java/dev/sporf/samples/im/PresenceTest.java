package dev.sporf.samples.im;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import org.junit.jupiter.api.Test;

class PresenceTest {
    private Instant now = Instant.EPOCH;
    private final Presence presence = new Presence(() -> now);

    @Test
    void someoneWhoStopsPollingGoesOffline() {
        assertThat(presence.arrive("alice")).isTrue();
        now = now.plus(Presence.LASTS).minusSeconds(1);
        assertThat(presence.arrive("alice")).isFalse();
        assertThat(presence.isOnline("alice")).isTrue();

        now = now.plus(Presence.LASTS);
        assertThat(presence.isOnline("alice")).isFalse();
        assertThat(presence.arrive("alice")).isTrue();
    }
}
