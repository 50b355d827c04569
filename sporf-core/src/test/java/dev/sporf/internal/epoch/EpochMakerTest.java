package dev.sporf.internal.epoch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.sporf.internal.epoch.store.NoProofException;
import dev.sporf.internal.protocol.merkle.Leaves;
import dev.sporf.internal.protocol.merkle.MerkleTree;
import dev.sporf.internal.protocol.proof.KeyLeaf;
import dev.sporf.internal.protocol.proof.KeyProof;
import dev.sporf.internal.protocol.proof.Seal;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.Sha256;
import java.io.IOException;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EpochMakerTest {
    private Rig rig;

    @BeforeEach
    void start() throws IOException {
        rig = new Rig(100L * MerkleTree.BYTES_PER_LEAF, 16);
    }

    @AfterEach
    void stop() {
        rig.close();
    }

    @Test
    void aKeySignsOnlyAfterItsEpochIsQuoted() throws IOException {
        rig.tpm.setFailing(true);
        assertThatThrownBy(rig::quote).isInstanceOf(IOException.class);
        assertThat(rig.sign()).isNull();

        rig.tpm.setFailing(false);
        rig.quote();
        assertThat(rig.sign()).isNotNull();
    }

    @Test
    void theNextKeyIsEnteredALifetimeAheadAndTakesOverOnTime() throws Exception {
        rig.quote();
        KeyProof proof = rig.store.keyProof(Rig.keyOf(rig.sign()));
        long start = Rig.START.getEpochSecond();
        assertThat(proof.keys()).extracting(key -> key.leaf().notAfter()).containsExactly(start + 90, start + 150);

        rig.pass(59);
        assertThat(Rig.keyOf(rig.sign()).number()).isZero();
        rig.pass(1);
        assertThat(rig.sign().parameters())
                .contains(";created=" + (start + 60), proof.keys().get(1).leaf().id());
        rig.pass(60);
        assertThat(rig.sign()).isNull();
    }

    @Test
    void createdIgnoresTheWallClockBetweenEpochs() throws IOException {
        rig.quote();
        rig.wallClockSkewMillis.set(3_600_000);
        rig.pass(3);

        assertThat(rig.sign().parameters()).contains(";created=" + (Rig.START.getEpochSecond() + 3));
    }

    @ParameterizedTest
    @CsvSource({"-3600, 2", "3600, 300"})
    void aJumpOfTheClockRetiresTheKeysOnceItIsFollowed(long skew, int seconds) throws Exception {
        rig.quote();
        rig.wallClockSkewMillis.set(1000 * skew);
        rig.passAndQuote(skew > 0 ? 1 : 0);
        rig.passAndQuote(seconds);

        KeyLeaf key = rig.store.keyProof(Rig.keyOf(rig.sign())).keys().get(0).leaf();
        assertThat(key.notAfter()).isEqualTo(Rig.START.getEpochSecond() + rig.nanos.get() / 1_000_000_000 + skew + 90);
    }

    @Test
    void aJumpAheadDatesNoProofAhead() throws Exception {
        long start = Rig.START.getEpochSecond();
        rig.quote();
        rig.wallClockSkewMillis.set(3_600_000);
        rig.passAndQuote(200);
        SignedResponse signed = rig.sign();
        rig.quote();

        assertThat(signed.parameters()).contains(";created=" + (start + 200));
        assertThat(rig.store.keyProof(Rig.keyOf(signed)).keys().get(0).leaf().notAfter())
                .isEqualTo(start + 290);
        assertThat(rig.seal(signed).epoch().time().unixMillis()).isEqualTo(1000 * (start + 200));
    }

    @Test
    void aSignatureThatAStopOvertakesIsWithheld() throws Exception {
        rig.quote();
        rig.host.onLook = rig.signer::stop;

        assertThat(rig.sign()).isNull();
        assertThat(rig.signer.signatures()).isZero();
    }

    @Test
    void aStaleEpochShutsTheGateButWhatIsInsideIsStillSigned() throws IOException {
        rig.quote();
        rig.pass(20);
        assertThat(rig.gate.enter()).isNull();

        rig.pass(1);
        assertThat(rig.gate.enter()).contains("sporf.epoch.max-staleness");
        assertThat(rig.gate.inside()).isEqualTo(1);
        assertThat(rig.sign()).isNotNull();

        rig.quote();
        assertThat(rig.gate.enter()).isNull();
    }

    @Test
    void aResponseWithoutAKeyWaitsForTheNextEpoch() throws Exception {
        rig.quote();
        rig.pass(200);
        CompletableFuture<SignedResponse> signed = new CompletableFuture<>();
        Thread handler = new Thread(() -> signed.complete(rig.signer.sign(Rig.LINES, "()", Duration.ofMinutes(1))));
        handler.start();
        await().until(() -> handler.getState() == Thread.State.TIMED_WAITING);

        rig.quote();
        assertThat(Rig.keyOf(signed.get()).number()).isEqualTo(2);
    }

    @Test
    void anyLaterEpochSealsAResponse() throws Exception {
        rig.quote();
        SignedResponse signed = rig.sign();
        CompletableFuture<Boolean> held = rig.store.awaitSeal(signed.run(), List.of(signed.leaf()));
        assertThat(held).isNotDone();

        rig.passAndQuote(1);
        assertThat(held).isCompletedWithValue(true);
        rig.sign();
        rig.passAndQuote(1);

        Seal seal = rig.seal(signed);
        Hash leaf = Leaves.response(
                Sha256.of(Rig.baseOf(signed)), Base64.getDecoder().decode(signed.signatureBase64()));
        assertThat(seal.leaves()
                        .get(0)
                        .proves(leaf, seal.epoch().size(), seal.epoch().root()))
                .isTrue();
        assertThat(seal.epoch().size()).isEqualTo(4);
    }

    @Test
    void placesToWaitAreBoundedAndGivenBack() throws Exception {
        rig.quote();
        SignedResponse signed = rig.sign();
        List<Long> leaf = List.of(signed.leaf());
        CompletableFuture<Boolean> first = rig.store.awaitSeal(signed.run(), leaf);
        assertThat(rig.store.awaitSeal(signed.run(), leaf)).isNotDone();
        assertRefused(503, () -> rig.store.awaitSeal(signed.run(), leaf).join());

        first.cancel(false);
        assertThat(rig.store.waiting()).isEqualTo(1);
        rig.quote();
        assertThat(rig.store.waiting()).isZero();
    }

    @Test
    void aSealIsKeptForTheRetention() throws Exception {
        rig.quote();
        SignedResponse signed = rig.sign();
        rig.quote();
        rig.passAndQuote(60);
        assertThat(rig.seal(signed).leaves()).hasSize(1);
        assertThat(rig.epochs.retainsResponses()).isTrue();

        rig.passAndQuote(1);
        assertRefused(410, () -> rig.seal(signed));
        assertThat(rig.epochs.retainsResponses()).isFalse();
    }

    @Test
    void aKeyOutlastsTheMemoryCapUntilItsEndPlusTheRetention() throws Exception {
        rig.quote();
        SignedResponse first = rig.sign();
        IntStream.range(0, 1000).forEach(i -> rig.sign());
        rig.quote();
        assertRefused(410, () -> rig.seal(first));

        rig.passAndQuote(150);
        KeyProof proof = rig.store.keyProof(Rig.keyOf(first));
        KeyProof.Key key = proof.keys().get(0);
        assertThat(key.inclusion()
                        .proves(
                                key.leaf().hash(),
                                proof.epoch().size(),
                                proof.epoch().root()))
                .isTrue();

        rig.passAndQuote(2);
        assertRefused(410, () -> rig.store.keyProof(Rig.keyOf(first)));
    }

    @ParameterizedTest
    @CsvSource({"77, 0", "0, 77"})
    void aTpmResetOrRestartBeginsANewRun(long resets, long restarts) throws Exception {
        rig.tpm.setCounts(0, 0);
        rig.quote();
        SignedResponse sealed = rig.sign();
        rig.quote();
        SignedResponse unsealed = rig.sign();
        CompletableFuture<Boolean> held = rig.store.awaitSeal(unsealed.run(), List.of(unsealed.leaf()));

        rig.tpm.setCounts(resets, restarts);
        rig.quote();

        assertThat(rig.sign().run()).isNotEqualTo(sealed.run());
        assertThat(held).isCompletedWithValue(false);
        assertThat(rig.seal(sealed).leaves()).hasSize(1);
        assertRefused(410, () -> rig.seal(unsealed));

        rig.passAndQuote(300);
        assertRefused(404, () -> rig.seal(sealed));
    }

    private static void assertRefused(int status, ThrowingCallable call) {
        assertThatThrownBy(call)
                .isInstanceOfSatisfying(
                        NoProofException.class, e -> assertThat(e.status()).isEqualTo(status));
    }
}
