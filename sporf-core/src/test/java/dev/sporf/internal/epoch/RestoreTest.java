package dev.sporf.internal.epoch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sporf.internal.paper.scheme.SchemeName;
import dev.sporf.internal.paper.scheme.TestKeys;
import dev.sporf.internal.paper.stock.StockSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Each sign of a restored snapshot ends the run, with its pool and keys, and loses no response. */
@Timeout(120)
class RestoreTest {
    private static final SchemeName PAPERS = SchemeName.parse("ghr-dl-1024").orElseThrow();

    interface Sign {
        void show(TestSigns host) throws IOException;
    }

    private Rig rig;

    @AfterEach
    void stop() {
        rig.close();
    }

    static Stream<Arguments> signsThatSignersSee() {
        return Stream.of(
                sign("wall clock", host -> host.wallStepMillis.set(3_000)),
                sign("wall clock", host -> host.wallStepMillis.set(-3_000)),
                sign("counter changed", host -> host.setVmclock(0, 1)),
                sign("counter changed", host -> host.setVmclock(1, 0)),
                sign("could not be read", host -> Files.delete(host.vmclock)));
    }

    static Stream<Arguments> signsThatTheLoopSees() {
        return Stream.of(
                sign("boot id", host -> Files.writeString(host.bootId, "another")),
                sign("TPM's clock", host -> host.missedMillis.set(60_000)));
    }

    @ParameterizedTest
    @MethodSource("signsThatSignersSee")
    void noSignatureGetsOutAfter(String words, Sign sign) throws Exception {
        SignedResponse before = begin(new Rig(1 << 20, 4));

        sign.show(rig.host);
        assertThat(rig.sign()).isNull();
        assertThat(rig.gate.enter()).isNotNull();

        rig.host.setVmclock(0, 0);
        rig.quote();
        assertNewRunAfter(before, words);
    }

    @ParameterizedTest
    @MethodSource("signsThatTheLoopSees")
    void theNextQuoteEndsTheRunAfter(String words, Sign sign) throws Exception {
        SignedResponse before = begin(new Rig(1 << 20, 4));

        sign.show(rig.host);
        rig.quote();
        if (rig.epochs.awaitsQuote()) {
            assertThat(rig.sign()).isNull();
            rig.quote();
        }
        assertNewRunAfter(before, words);
    }

    @Test
    void aStepOfTheAttestedTimeEndsTheRun() throws Exception {
        SignedResponse before = begin(new Rig(1 << 20, 4));

        rig.wallClockSkewMillis.set(-60_000);
        rig.passAndQuote(1);

        assertNewRunAfter(before, "attested time");
        assertThat(rig.seal(before).epoch().time().unixMillis()).isEqualTo(Rig.START.toEpochMilli());
    }

    @Test
    void thePapersSchemesGetANewLongTermKeyToo() throws Exception {
        SignedResponse before =
                begin(new Rig(1 << 20, new StockSettings(PAPERS, 1, 4, 100, Duration.ZERO, 0, TestKeys::generate)));

        rig.host.setVmclock(0, 1);
        rig.quote();

        assertNewRunAfter(before, "counter changed");
    }

    @Test
    void aFailingTpmDelaysTheLastSealsAndLosesNone() throws Exception {
        SignedResponse before = begin(new Rig(1 << 20, 4));
        rig.host.setVmclock(0, 1);
        rig.tpm.setFailing(true);

        assertThatThrownBy(rig::quote).isInstanceOf(IOException.class);
        assertThat(rig.sign()).isNull();
        assertThat(rig.epochs.pool().protection()).isEqualTo("no keys");

        rig.tpm.setFailing(false);
        rig.quote();
        assertNewRunAfter(before, "counter changed");
    }

    @Test
    void aLeapSecondAPauseAndAMigrationAreNoSigns() throws Exception {
        rig = new Rig(1 << 20, 4);
        rig.host.setVmclock(1, 1);
        SignedResponse before = begin(rig);

        rig.host.wallStepMillis.set(-1_000);
        rig.host.missedMillis.set(-60_000);
        rig.host.setVmclock(2, 1);
        rig.quote();

        assertThat(rig.sign().run()).isEqualTo(before.run());
    }

    @Test
    void signsThatNeverEndFailTheQuoteUntilTheyDo() throws Exception {
        SignedResponse before = begin(new Rig(1 << 20, 4));
        rig.host.onLook = () -> rig.host.wallStepMillis.addAndGet(60_000);

        assertThatThrownBy(rig::quote).isInstanceOf(IOException.class);

        rig.host.onLook = () -> {};
        rig.quote();
        assertThat(rig.sign().run()).isNotEqualTo(before.run());
    }

    private SignedResponse begin(Rig made) throws IOException {
        rig = made;
        rig.quote();
        return rig.sign();
    }

    private void assertNewRunAfter(SignedResponse before, String words) throws Exception {
        assertThat(rig.sign().run()).isNotEqualTo(before.run());
        assertThat(rig.seal(before).leaves()).hasSize(1);
        assertThat(rig.epochs.disruptions()).anyMatch(upset -> upset.contains(words) && upset.contains("new run"));
    }

    private static Arguments sign(String words, Sign sign) {
        return Arguments.of(words, sign);
    }
}
