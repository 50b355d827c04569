package dev.sporf.internal.epoch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sporf.internal.protocol.proof.StaticProof;
import dev.sporf.internal.protocol.wire.Json;
import dev.sporf.internal.statics.Catalogue;
import dev.sporf.internal.statics.Source;
import dev.sporf.internal.statics.StaticContent;
import dev.sporf.internal.statics.StaticTree;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class StaticEpochsTest {
    private Rig rig;
    private StaticContent content;

    @BeforeEach
    void start() throws IOException {
        rig = new Rig(1 << 20, 16);
        content = rig.staticContent;
        rig.quote();
    }

    @AfterEach
    void stop() {
        rig.close();
    }

    @Test
    void tenThousandFilesAreOneLeafWhichIsNoResponse() throws Exception {
        long before = rig.store.retainedLeaves();

        content.found(treeOf(10_000), rig.nanos.get());
        rig.quote();
        rig.quote();

        assertThat(proof().tree().size()).isEqualTo(10_000);
        assertThat(rig.store.retainedLeaves()).isEqualTo(before + 1);
        assertThat(rig.epochs.retainsResponses()).isFalse();
        rig.sign();
        assertThat(rig.epochs.retainsResponses()).isTrue();
    }

    @Test
    void aResponseAmongOtherLeavesCountsUntilItsRetentionEnds() throws Exception {
        rig.sign();
        for (int i = 0; i < 6; i++) {
            content.found(treeOf(1), rig.nanos.get());
            rig.passAndQuote(10);
            assertThat(rig.epochs.retainsResponses()).isTrue();
        }

        content.found(treeOf(1), rig.nanos.get());
        rig.passAndQuote(11);

        assertThat(rig.store.retainedLeaves()).isPositive();
        assertThat(rig.epochs.retainsResponses()).isFalse();
    }

    @Test
    void theLeafIsAsOldAsTheScanAndRenewedOnlyByOne() throws Exception {
        StaticTree tree = treeOf(1);
        content.found(tree, rig.nanos.get());
        rig.passAndQuote(5);
        rig.passAndQuote(5);
        assertThat(proof().tree().currentAt()).isEqualTo(Rig.START.toEpochMilli());

        content.found(tree, rig.nanos.get());
        assertThat(content.awaitsQuote())
                .as("an unchanged tree hurries no quote")
                .isFalse();
        rig.passAndQuote(5);
        assertThat(proof().tree().currentAt())
                .isEqualTo(Rig.START.plusSeconds(10).toEpochMilli());
    }

    @Test
    void changedFilesAreServedOnceQuotedUnlessQuotesFail() throws Exception {
        StaticTree old = treeOf(1);
        StaticTree changed = treeOf(2);
        content.found(old, rig.nanos.get());
        rig.quote();

        content.found(changed, rig.nanos.get());

        assertThat(content.awaitsQuote()).isTrue();
        assertThat(content.toServe(true)).isSameAs(old);
        assertThat(content.toServe(false)).isSameAs(changed);
        rig.quote();
        assertThat(content.toServe(true)).isSameAs(changed);
        assertThat(proof().tree().root()).isEqualTo(changed.head().root());
    }

    @Test
    void aNewRunHoldsTheFilesFromItsFirstEpoch() throws Exception {
        content.found(treeOf(1), rig.nanos.get());
        rig.quote();

        rig.epochs.endRun();
        rig.quote();

        assertThat(proof().epoch()).isEqualTo(rig.store.identity().epoch());
    }

    private StaticProof proof() throws Exception {
        return StaticProof.read(Json.parse(content.proofs().answer("path=/0", false, () -> List.of("/0"))));
    }

    private static StaticTree treeOf(int files) throws IOException {
        Source source = () -> IntStream.range(0, files)
                .mapToObj(i -> new Source.Found("/" + i, 0, 0, i, InputStream::nullInputStream))
                .toList();
        return new Catalogue(List.of(source), new Catalogue.Rules("", path -> false, path -> null, true, 1, 1 << 30))
                .scan();
    }
}
