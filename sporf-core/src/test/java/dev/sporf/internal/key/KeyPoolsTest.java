package dev.sporf.internal.key;

import static dev.sporf.internal.key.Engines.jdkAccepts;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sporf.internal.protocol.wire.Hash;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Which one-time keys a signing key may spend: its own, and none that a cloned VM may hold too. */
@Timeout(60)
class KeyPoolsTest {
    private static final int SIZE = 8;

    @ParameterizedTest
    @EnumSource
    void noOneTimeKeyOutlivesItsSigningKey(Engines engine) throws Exception {
        try (P256Scheme scheme = engine.open(new PoolSettings(1, SIZE, true))) {
            P256Key first = scheme.newKey();
            await().until(() -> scheme.pool().available() == SIZE);
            ((Workers) Innards.of(scheme, "workers")).stop();

            P256Key later = scheme.newKey();
            later.sign(Hash.ZERO);
            assertThat(scheme.pool().available()).isEqualTo(SIZE);

            first.close();
            later.sign(Hash.ZERO);
            assertThat(scheme.pool().available()).isZero();
            assertThat(scheme.pool().madeInLine()).isEqualTo(2);
        }
    }

    @Test
    void theNextKeySignsFromItsHeadStartWhileItsPoolIsFilled() throws Exception {
        WatchedEngine engine = Engines.NATIVE.create();
        int size = 2 * P256Scheme.HEAD_START;
        CompletableFuture<Boolean> mayFill = new CompletableFuture<>();
        try (P256Scheme scheme = new P256Scheme(engine, new PoolSettings(1, size, true))) {
            P256Key first = scheme.newKey();
            P256Key next = scheme.newKey();
            await().until(() -> levels(engine).equals(List.of(size, P256Scheme.HEAD_START)));

            engine.beforeBatch = mayFill::join;
            try {
                first.close();
                await().until(() -> levels(engine).equals(List.of(P256Scheme.HEAD_START, 0)));
                for (int i = 1; i < P256Scheme.HEAD_START; i++) {
                    next.sign(Hash.ZERO);
                }
                assertThat(jdkAccepts(next.publicKey(), Hash.ZERO, next.sign(Hash.ZERO)))
                        .isTrue();
                assertThat(scheme.pool().madeInLine()).isZero();
            } finally {
                mayFill.complete(true);
            }
            await().until(() -> scheme.pool().available() == size);
        }
        assertThat(engine.pools).isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void aReseedAtTheLastMomentKeepsThePooledKeyFromBeingSeen(Engines engines) throws Exception {
        WatchedEngine engine = engines.create();
        try (P256Scheme scheme = new P256Scheme(engine, new PoolSettings(1, SIZE, true))) {
            P256Key key = scheme.newKey();
            await().until(() -> scheme.pool().available() == SIZE);
            Engine.Pool cloned = engine.pools.get(0);

            engine.beforeSignature = engine.reseeds::incrementAndGet;
            assertThat(jdkAccepts(key.publicKey(), Hash.ZERO, key.sign(Hash.ZERO)))
                    .isTrue();

            assertThat(scheme.pool().madeInLine()).isEqualTo(1);
            await().until(() -> !engine.pools.contains(cloned) && scheme.pool().available() == SIZE);
        }
    }

    @ParameterizedTest
    @EnumSource
    void idlePoolsAreReplacedAfterAReseed(Engines engines) {
        WatchedEngine engine = engines.create();
        try (P256Scheme scheme = new P256Scheme(engine, new PoolSettings(1, SIZE, true))) {
            scheme.newKey();
            scheme.newKey();
            await().until(() -> levels(engine).equals(List.of(SIZE, SIZE)));
            List<Engine.Pool> cloned = List.copyOf(engine.pools);

            engine.reseeds.incrementAndGet();
            scheme.renewPools();

            await().until(() -> cloned.stream().noneMatch(engine.pools::contains));
            await().until(() -> levels(engine).equals(List.of(SIZE, SIZE)));
        }
    }

    private static List<Integer> levels(WatchedEngine engine) {
        return engine.pools.stream().map(Engine.Pool::available).toList();
    }
}
