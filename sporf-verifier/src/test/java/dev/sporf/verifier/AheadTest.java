package dev.sporf.verifier;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import org.junit.jupiter.api.Test;

/** Nothing may be dated more than five seconds past the verifier's clock. */
class AheadTest extends OnLineFixture {
    private static final Instant SLOWEST = Site.NOW.minusSeconds(5);

    @Test
    void aSlowClockIsAllowedFor() throws Exception {
        now = SLOWEST;
        Receipt receipt = get().awaitSeal().receipt();
        assertThat(at(SLOWEST).verify(receipt).state()).isEqualTo(State.SEALED);
    }

    @Test
    void aSignatureFromTheFutureIsStale() throws Exception {
        site.time = Site.NOW.minusSeconds(10);
        Receipt receipt = get().awaitSeal().receipt();

        now = SLOWEST.minusMillis(1);
        assertRejected(this::get, Reason.STALE);
        assertRejected(() -> at(now).verify(receipt), Reason.STALE);
    }

    @Test
    void anEpochFromTheFutureIsStale() {
        site.time = Site.NOW.plusMillis(5001);
        assertRejected(this::get, Reason.STALE);
    }

    private Verifier at(Instant clock) {
        return Verifier.builder(site.policy())
                .clock(Clock.fixed(clock, ZoneOffset.UTC))
                .build();
    }
}
