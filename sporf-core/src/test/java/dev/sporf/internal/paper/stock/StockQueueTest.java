package dev.sporf.internal.paper.stock;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sporf.internal.paper.scheme.LongTermKey;
import dev.sporf.internal.paper.scheme.OneTimeKey;
import dev.sporf.internal.paper.scheme.SchemeName;
import dev.sporf.internal.paper.scheme.TestKeys;
import dev.sporf.internal.protocol.wire.Sha256;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The shelf with no workers, so that the test knows every key on it. */
class StockQueueTest {
    private static final LongTermKey MAKER =
            TestKeys.generate(SchemeName.parse("ghr-dl-1024").orElseThrow());
    private static final Moment NOW = new Moment(0, 0);
    private static final Moment LATER = NOW.plus(Duration.ofMinutes(1));

    private final StockQueue shelf = new StockQueue(4, 50);

    @Test
    void keysGoToThoseWhoWaitInTheOrderInWhichTheyCame() {
        var impatient = shelf.claim(null, NOW);
        var first = shelf.claim(null, NOW);
        var second = shelf.claim(null, NOW);
        assertThat(shelf.giveUp(impatient)).isNull();

        OneTimeKey key = add();
        quote();

        assertThat(first.join().secret()).isSameAs(key);
        assertThat(second).isNotDone();
    }

    @Test
    void aKeyThatComesBackIsKeptIfThereIsRoomAndErasedIfNot() {
        List<OneTimeKey> kept = List.of(add(), add(), add(), add());
        OneTimeKey surplus = add();

        assertThat(shelf.intake(NOW, NOW).fresh()).isEqualTo(kept);
        assertThat(isErased(surplus)).isTrue();
        assertThat(kept).noneMatch(StockQueueTest::isErased);
    }

    @Test
    void workersThatHaveFilledThePoolRestUntilItRunsLow() throws Exception {
        Stream.generate(this::add).limit(4).forEach(key -> quote());
        FutureTask<Boolean> room = new FutureTask<>(shelf::awaitRoom);
        Thread worker = new Thread(room);
        worker.start();
        await().until(() -> worker.getState() == Thread.State.WAITING);

        assertThat(List.of(shelf.claim(null, NOW), shelf.claim(null, NOW))).allMatch(Future::isDone);
        assertThat(worker.getState()).isEqualTo(Thread.State.WAITING);
        assertThat(room).isNotDone();

        assertThat(shelf.claim(null, NOW)).isDone();
        assertThat(room.get(30, TimeUnit.SECONDS)).isTrue();
    }

    @Test
    void closingErasesKeysWhereverTheyAre() {
        OneTimeKey leased = add();
        OneTimeKey ready = add();
        quote();
        assertThat(shelf.lease("token", 1, NOW, LATER)).hasSize(1);
        OneTimeKey entering = add();
        shelf.intake(NOW, NOW);
        OneTimeKey fresh = add();

        shelf.close();

        assertThat(List.of(leased, ready, entering, fresh, add())).allMatch(StockQueueTest::isErased);
        assertThat(shelf.claim("token", NOW)).isCompletedWithValue(null);
    }

    @Test
    void closingTurnsAwayThoseWhoWait() {
        var waiting = shelf.claim(null, NOW);
        shelf.close();
        assertThat(waiting).isCompletedWithValue(null);
    }

    private OneTimeKey add() {
        OneTimeKey key = MAKER.newOneTimeKey();
        shelf.add(key);
        return key;
    }

    private void quote() {
        List<StockKey> entered = shelf.intake(NOW, NOW).fresh().stream()
                .map(key -> new StockKey(key, null, 0, LATER))
                .toList();
        shelf.quoted(entered, List.of(), NOW);
    }

    private static boolean isErased(OneTimeKey key) {
        return key.sign(Sha256.of(new byte[0])) == null;
    }
}
