package dev.sporf.internal.epoch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sporf.internal.epoch.store.NoProofException;
import dev.sporf.internal.protocol.http.Tag;
import dev.sporf.internal.protocol.merkle.MerkleTree;
import dev.sporf.internal.protocol.stream.BlockBase;
import dev.sporf.internal.protocol.wire.Hash;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What brings a quote before the refresh, and what does not. */
class DemandTest {
    private static final int CAPACITY = 1000;
    private static final BlockBase BLOCK = new BlockBase.End(Hash.ZERO, 1);

    private Rig rig;

    @BeforeEach
    void begin() throws IOException {
        rig = new Rig((long) CAPACITY * MerkleTree.BYTES_PER_LEAF, 4);
        rig.quote();
    }

    @AfterEach
    void end() {
        rig.close();
    }

    @Test
    void whatHadNoNonceWaitsForTheRefresh() throws Exception {
        SignedResponse signed = rig.sign();
        assertThat(rig.signer.signEvent(signed.run(), BLOCK, false)).isNotNull();
        assertThat(quotesOnDemand()).isZero();

        rig.passAndQuote(5);
        assertThat(rig.seal(signed).leaves()).hasSize(1);
        assertThat(quotesOnDemand()).as("for a seal that is at hand").isZero();
    }

    @Test
    void aNonceItsFieldsAndItsEventsEachBringOne() throws Exception {
        SignedResponse signed = rig.signer.sign("\"sporf-nonce\";req: n\n", "(\"sporf-nonce\";req)", Duration.ZERO);
        assertThat(quotesOnDemand()).isOne();

        rig.signer.sign(Rig.LINES, "(\"@status\")", Tag.FIELDS, Reservation.NONE, Duration.ZERO);
        assertThat(quotesOnDemand()).isOne();

        rig.signer.signEvent(signed.run(), BLOCK, true);
        assertThat(quotesOnDemand()).isOne();
    }

    @Test
    void aRequestForASealBringsOneWhetherItWaitsOrPolls() throws Exception {
        SignedResponse first = rig.sign();
        CompletableFuture<Boolean> held = rig.store.awaitSeal(first.run(), List.of(first.leaf()));
        assertThat(quotesOnDemand()).isOne();
        assertThat(held).isCompletedWithValue(true);

        SignedResponse second = rig.sign();
        assertThatThrownBy(() -> rig.seal(second)).hasMessageContaining("Ask again");
        assertThat(quotesOnDemand()).isOne();
    }

    @Test
    void aRequestForALeafThatNeverWasBringsNone() throws Exception {
        SignedResponse signed = rig.sign();

        assertThatThrownBy(() -> rig.store.awaitSeal(signed.run(), List.of(signed.leaf() + 1)))
                .isInstanceOf(NoProofException.class);
        assertThat(quotesOnDemand()).isZero();
    }

    @Test
    void aSlowQuoteServesThoseWhoAskMeanwhileAndIsFollowedOnlyForLaterLeaves() throws Exception {
        SignedResponse held = rig.sign();
        rig.tpm.duringQuote(() -> {
            rig.pass(1);
            assertThatThrownBy(() -> rig.seal(held)).hasMessageContaining("Ask again");
            rig.sign();
        });
        rig.quote();
        assertThat(rig.epochs.awaitsQuote()).isFalse();

        rig.tpm.duringQuote(() -> rig.signer.signEvent(held.run(), BLOCK, true));
        rig.quote();
        assertThat(rig.epochs.awaitsQuote()).isTrue();
    }

    @Test
    void leavesAreSealedBeforeTheMemoryCapCouldPushThemOut() throws Exception {
        int quotes = 0;
        for (int i = 0; i < CAPACITY + 2; i++) {
            rig.sign();
            quotes += quotesOnDemand();
        }
        assertThat(quotes).isEqualTo(2);
    }

    @Test
    void aStopDemandsWhatWasSignedBeforeIt() throws Exception {
        rig.sign();
        BooleanSupplier sealed = rig.epochs.demandSeal();
        assertThat(sealed.getAsBoolean()).isFalse();
        assertThat(quotesOnDemand()).isOne();

        rig.sign();
        assertThat(sealed.getAsBoolean()).isTrue();
    }

    /** Does as the loop would, with the clock standing still. */
    private int quotesOnDemand() throws IOException {
        int quotes = 0;
        for (; quotes < 5 && rig.epochs.awaitsQuote(); quotes++) {
            rig.quote();
        }
        return quotes;
    }
}
