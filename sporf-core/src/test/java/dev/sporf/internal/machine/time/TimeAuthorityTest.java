package dev.sporf.internal.machine.time;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sporf.internal.protocol.merkle.Leaves;
import dev.sporf.internal.protocol.merkle.Merkle;
import dev.sporf.internal.protocol.proof.AttestedTime;
import dev.sporf.internal.protocol.quote.AttestationKey;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.RunId;
import dev.sporf.internal.protocol.wire.Sha256;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TimeAuthorityTest {
    private final TestAuthority test = new TestAuthority();
    private final TimeAuthority authority = test.authority;

    @Test
    void attestsTheClockWithAnEmptyTree() throws Exception {
        TimeReading reading = authority.read();
        AttestedTime time = reading.time();

        AttestationKey.parse(reading.attestationKey()).verify(time.attestation().quote(), time.qualifyingData());
        assertThat(time.unixMillis()).isEqualTo(test.millis());
        assertThat(time.root()).isEqualTo(Merkle.EMPTY_ROOT);
    }

    @Test
    void quotesOnceASecond() throws Exception {
        TimeReading first = authority.read();
        test.advance(999);
        assertThat(authority.read()).isSameAs(first);

        test.advance(1);
        assertThat(authority.read().time().unixMillis()).isEqualTo(first.time().unixMillis() + 1000);
        assertThat(authority.read().time().attestation().run())
                .isEqualTo(first.time().attestation().run());
        assertThat(test.quoter.quotes()).isEqualTo(2);
    }

    @ParameterizedTest
    @CsvSource({"1, 0", "0, 1"})
    void beginsANewRunWhenTheTpmsCountsMove(int resets, int restarts) throws Exception {
        RunId before = authority.read().time().attestation().run();
        test.quoter.setCounts(resets, restarts);
        test.advance(1000);

        assertThat(authority.read().time().attestation().run()).isNotEqualTo(before);
    }

    @Test
    void keepsTheLastReadingWhileTheTpmFails() throws Exception {
        test.quoter.setFailing(true);
        assertThatThrownBy(authority::read).isInstanceOf(IOException.class);

        test.quoter.setFailing(false);
        TimeReading last = authority.read();
        assertThat(authority.trouble()).isEmpty();

        test.quoter.setFailing(true);
        test.advance(5000);
        assertThat(authority.read()).isSameAs(last);
        assertThat(authority.trouble()).isPresent();
    }

    @Test
    void provesEveryNonceOfABatch() throws Exception {
        List<Hash> nonces = IntStream.range(0, 37)
                .mapToObj(i -> Sha256.of(new byte[] {(byte) i}))
                .toList();

        TimeAuthority.Stamp stamp = authority.stamp(nonces);

        AttestedTime time = stamp.reading().time();
        for (int i = 0; i < nonces.size(); i++) {
            assertThat(stamp.inclusions().get(i).proves(Leaves.nonce(nonces.get(i)), time.size(), time.root()))
                    .isTrue();
        }
    }
}
