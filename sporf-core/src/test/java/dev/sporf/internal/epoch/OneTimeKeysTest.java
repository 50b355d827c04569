package dev.sporf.internal.epoch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.sporf.internal.epoch.store.NoProofException;
import dev.sporf.internal.paper.scheme.SchemeName;
import dev.sporf.internal.paper.scheme.SchemeVerifier;
import dev.sporf.internal.paper.scheme.TestKeys;
import dev.sporf.internal.paper.stock.StockSettings;
import dev.sporf.internal.protocol.http.Tag;
import dev.sporf.internal.protocol.proof.KeyId;
import dev.sporf.internal.protocol.proof.KeyProof;
import dev.sporf.internal.protocol.proof.Lease;
import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.Sha256;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The life of a one-time key under the paper's schemes, on a clock that the test moves. */
@Timeout(60)
class OneTimeKeysTest {
    private static final SchemeName SCHEME = SchemeName.parse("ghr-dl-1024").orElseThrow();
    private static final int POOL = 16;

    private Rig rig;

    @BeforeEach
    void start() throws IOException {
        // The tree has room for fewer leaves than the pool has keys.
        rig = new Rig(8 * 40, new StockSettings(SCHEME, 2, POOL, 100, Duration.ofMillis(1), 6, TestKeys::generate));
        fillTo(POOL);
    }

    @AfterEach
    void stop() {
        rig.close();
    }

    @Test
    void eachResponseHasAKeyOfItsOwnThatWasQuotedBefore() throws Exception {
        List<SignedResponse> all = spend(POOL);

        assertThat(all.stream().map(this::provedKey)).doesNotHaveDuplicates();
        assertThat(all.get(0).parameters()).doesNotContain("alg=");
    }

    @Test
    void aKeySignsNothingUntilAQuoteHoldsIt() throws Exception {
        spend(POOL);
        awaitNewKey();
        assertThat(reserve(null)).isNull();

        rig.tpm.setFailing(true);
        assertThatThrownBy(rig::quote).isInstanceOf(IOException.class);
        assertThat(reserve(null)).isNull();
        assertThat(rig.sign()).isNull();

        rig.tpm.setFailing(false);
        rig.quote();
        provedKey(sign(reserve(null)));
    }

    @Test
    void aKeyIsShownOnlyOnceItIsUsedAndUntilARetentionAfterItsEnd() throws Exception {
        KeyId used = Rig.keyOf(rig.sign());
        assertRefused(404, () -> rig.store.keyProof(new KeyId(used.run(), used.number() + 1)));

        rig.passAndQuote(150);
        assertThat(rig.store.keyProof(used).keys().get(0).leaf().notAfter()).isEqualTo(Rig.START.getEpochSecond() + 90);
        rig.passAndQuote(2);
        assertRefused(410, () -> rig.store.keyProof(used));
    }

    @Test
    void unusedKeysAreEnteredAgainInMemoryThatDoesNotGrow() throws Exception {
        for (int seconds = 0; seconds < 1200; seconds += 15) {
            rig.passAndQuote(15);
            assertThat(rig.epochs.pool().available()).isEqualTo(POOL);
        }
        assertThat(rig.epochs.retainsResponses()).isFalse();

        SignedResponse signed = rig.sign();
        provedKey(signed);
        KeyId newest = Rig.keyOf(signed);
        assertThat(newest.number()).isGreaterThan(30 * POOL);
        assertThat(LongStream.range(0, newest.number())
                        .filter(number -> isKept(new KeyId(newest.run(), number)))
                        .count())
                .isBetween(1L, 6L * POOL);
    }

    @Test
    void aKeyTakenWhileItIsEnteredAgainIsNotHandedOutTwice() throws Exception {
        rig.pass(31);
        rig.tpm.setFailing(true);
        assertThatThrownBy(rig::quote).isInstanceOf(IOException.class);
        spend(3);
        rig.tpm.setFailing(false);
        rig.quote();

        assertThat(rig.epochs.pool().available()).isEqualTo(POOL - 3);
    }

    @Test
    void keysThatRetireDuringAnOutageGetNewLeaves() throws Exception {
        rig.pass(61);
        assertThat(rig.sign()).isNull();

        rig.quote();
        provedKey(rig.sign());
    }

    @Test
    void aClockThatStepsBackKeepsNoKeyPastItsProof() throws Exception {
        rig.wallClockSkewMillis.set(-3_600_000);
        for (int i = 0; i < 20; i++) {
            rig.passAndQuote(10);
        }
        provedKey(rig.sign());
    }

    @Test
    void aReservationHoldsWhenThePoolRunsDry() throws Exception {
        Reservation reserved = reserve(null);
        spend(POOL - 1);

        assertThat(reserve(null)).isNull();
        provedKey(sign(reserved));
    }

    @Test
    void aReservationThatALongPollOutlivesIsExchanged() throws Exception {
        Reservation reserved = reserve(null);
        for (int i = 0; i < 20; i++) {
            rig.passAndQuote(10);
        }
        provedKey(sign(reserved));
    }

    @Test
    void aReservationThatOutlivesItsRunIsExchanged() throws Exception {
        Reservation reserved = reserve(null);
        SignedResponse before = rig.sign();
        rig.tpm.setCounts(7, 0);
        rig.quote();

        SignedResponse after = sign(reserved);
        assertThat(after.run()).isNotEqualTo(before.run());
        provedKey(after);
        provedKey(before);
    }

    @Test
    void aFinishedResponseWaitsForTheNextEpochsKeys() throws Exception {
        spend(POOL);
        CompletableFuture<SignedResponse> waiting =
                CompletableFuture.supplyAsync(() -> rig.signer.sign(Rig.LINES, "()", Duration.ofSeconds(50)));
        awaitNewKey();
        assertThat(waiting).isNotDone();

        rig.quote();
        provedKey(waiting.get());
    }

    @Test
    void requestsOnOneLeaseNeverShareAKeyAndThenFallBack() throws Exception {
        Lease lease = rig.signer.lease(5);

        List<Bytes> used = IntStream.range(0, 12)
                .parallel()
                .mapToObj(i -> provedKey(sign(reserve(lease.token()))))
                .toList();

        assertThat(used).doesNotHaveDuplicates().containsAll(keysOf(lease));
    }

    @Test
    void leasedKeysGoToNobodyElse() throws Exception {
        Lease lease = rig.signer.lease(5);

        for (int i = 0; i < POOL - 5; i++) {
            assertThat(provedKey(sign(reserve(i % 2 == 0 ? null : "forged")))).isNotIn(keysOf(lease));
        }
        assertThat(reserve("forged")).isNull();
        assertThat(provedKey(sign(reserve(lease.token())))).isIn(keysOf(lease));
    }

    @Test
    void leasesAreBoundedEachAndTogether() throws Exception {
        assertThat(rig.signer.lease(200).proof().keys()).hasSize(6);
        assertThat(rig.signer.lease(6).proof().keys()).hasSize(2);
        assertRefused(503, () -> rig.signer.lease(1));
        assertThat(rig.epochs.pool().available()).isEqualTo(POOL / 2);
    }

    @Test
    void aLeaseEndsAndItsKeysComeBack() throws Exception {
        Lease lease = rig.signer.lease(5);
        assertThat(lease.duration()).hasSeconds(20);

        rig.pass(20);
        assertThat(provedKey(sign(reserve(lease.token())))).isNotIn(keysOf(lease));
        fillTo(POOL);
        assertThat(spend(POOL).stream().map(this::provedKey)).containsAll(keysOf(lease));
    }

    @Test
    void nothingIsLeasedUnderAStaleEpoch() {
        rig.pass(21);
        assertRefused(503, () -> rig.signer.lease(1));
    }

    private void fillTo(int available) {
        await().pollInterval(Duration.ofMillis(2)).pollInSameThread().until(() -> {
            rig.quote();
            return rig.epochs.pool().available() >= available;
        });
    }

    private void awaitNewKey() {
        await().pollInterval(Duration.ofMillis(1)).until(rig.epochs::keysAwaitQuote);
    }

    private Reservation reserve(String lease) {
        return rig.signer.reserve(() -> lease, true);
    }

    private SignedResponse sign(Reservation reserved) {
        assertThat(reserved).isNotNull();
        return rig.signer.sign(Rig.LINES, "()", Tag.RESPONSE, reserved, Duration.ZERO);
    }

    private List<SignedResponse> spend(int count) {
        List<SignedResponse> signed = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            signed.add(sign(reserve(null)));
        }
        return signed;
    }

    /** Checks the response as a verifier would, and returns its verification key. */
    private Bytes provedKey(SignedResponse signed) {
        KeyProof proof;
        try {
            proof = rig.store.keyProof(Rig.keyOf(signed));
        } catch (NoProofException e) {
            throw new AssertionError(e);
        }
        KeyProof.Key key = proof.keys().get(0);
        long created = Long.parseLong(signed.parameters().replaceFirst(".*created=(\\d+).*", "$1"));
        assertThat(key.leaf().notAfter()).isBetween(created + 30, created + 90);
        assertThat(key.inclusion()
                        .proves(
                                key.leaf().hash(),
                                proof.epoch().size(),
                                proof.epoch().root()))
                .isTrue();
        SchemeVerifier verifier =
                SchemeVerifier.of(SCHEME, key.leaf().publicKey()).orElseThrow();
        assertThat(verifier.verifies(
                        Sha256.of(Rig.baseOf(signed)), Base64.getDecoder().decode(signed.signatureBase64())))
                .isTrue();
        return key.leaf().publicKey();
    }

    private boolean isKept(KeyId key) {
        try {
            return !rig.store.keyProof(key).keys().isEmpty();
        } catch (NoProofException e) {
            return e.status() != 410;
        }
    }

    private static List<Bytes> keysOf(Lease lease) {
        return lease.proof().keys().stream().map(key -> key.leaf().publicKey()).toList();
    }

    private static void assertRefused(int status, ThrowingCallable call) {
        assertThatThrownBy(call)
                .isInstanceOfSatisfying(
                        NoProofException.class, e -> assertThat(e.status()).isEqualTo(status));
    }
}
