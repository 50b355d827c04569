package dev.sporf.verifier;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sporf.internal.protocol.proof.KeyProof;
import dev.sporf.internal.protocol.proof.Lease;
import dev.sporf.verifier.internal.message.Target;
import java.net.URI;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Collections;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class LeaseHolderTest {
    private final LeaseHolder holder = new LeaseHolder(target("/shop/sporf/v1/"), Instant.EPOCH);
    private boolean refusing;
    private int asked;

    @Test
    void aLeaseIsReplacedWhenItIsOver() throws Exception {
        assertThat(tokenAt(0)).hasValue("lease-1");
        holder.answeredAt(Instant.ofEpochSecond(19));
        assertThat(tokenAt(19)).hasValue("lease-1");
        assertThat(tokenAt(20)).hasValue("lease-2");
    }

    @Test
    void aClientThatSeldomAsksTakesNoLease() throws Exception {
        assertThat(tokenAt(11)).isEmpty();
        assertThat(asked).isZero();
    }

    @Test
    void aRefusalIsNotAnsweredByAskingAtOnce() throws Exception {
        refusing = true;
        assertThat(tokenAt(0)).isEmpty();
        refusing = false;
        assertThat(tokenAt(0)).isEmpty();
        assertThat(tokenAt(1)).hasValue("lease-2");
    }

    @Test
    void onlyTheApplicationsOwnRequestsNameTheLease() {
        assertThat(holder.serves(target("/shop/cart"))).isTrue();
        assertThat(holder.serves(target("/shopping"))).isFalse();
    }

    private Optional<String> tokenAt(int second) throws Exception {
        KeyProof one = Receipt.read(Vectors.receipt("get")).keyProof();
        KeyProof many =
                new KeyProof(one.epoch(), Collections.nCopies(5, one.keys().get(0)));
        return holder.next(Clock.fixed(Instant.ofEpochSecond(second), ZoneOffset.UTC), () -> {
            asked++;
            return refusing ? Optional.empty() : Optional.of(new Lease("lease-" + asked, Duration.ofSeconds(20), many));
        });
    }

    private static Target target(String path) {
        return Target.of(URI.create("https://shop.example" + path));
    }
}
