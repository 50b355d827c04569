package dev.sporf.internal.key;

import static dev.sporf.internal.key.Engines.jdkAccepts;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.Sha256;
import java.math.BigInteger;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class P256SchemeTest {
    private static final Hash DIGEST = Sha256.of("a signature base".getBytes(UTF_8));
    private static final int THREADS = 6;

    private final ExecutorService threads = Executors.newCachedThreadPool();

    @AfterEach
    void stopThreads() {
        threads.shutdownNow();
    }

    @ParameterizedTest
    @EnumSource
    void theJdkAcceptsEverySignatureFromThePool(Engines engine) throws Exception {
        // More than one batch, and no power of two.
        try (P256Scheme scheme = engine.open(new PoolSettings(1, 300, true))) {
            P256Key key = scheme.newKey();
            await().until(() -> scheme.pool().available() > 225);

            for (int i = 0; i < 300; i++) {
                Hash digest = Sha256.of(Integer.toString(i).getBytes(UTF_8));
                assertThat(jdkAccepts(key.publicKey(), digest, key.sign(digest)))
                        .isTrue();
            }

            assertThat(jdkAccepts(key.publicKey(), Hash.ZERO, key.sign(DIGEST))).isFalse();
        }
    }

    @ParameterizedTest
    @EnumSource
    void aFullPoolIsSpentBeforeAnyKeyIsMadeInLine(Engines engines) throws Exception {
        try (P256Scheme scheme = engines.open(new PoolSettings(1, 2, true))) {
            P256Key key = scheme.newKey();
            await().until(() -> scheme.pool().available() == 2);
            ((Workers) Innards.of(scheme, "workers")).stop();
            for (int signed = 1; signed <= 4; signed++) {
                assertThat(jdkAccepts(key.publicKey(), DIGEST, key.sign(DIGEST)))
                        .isTrue();
                assertThat(scheme.pool().available()).isEqualTo(Math.max(0, 2 - signed));
                assertThat(scheme.pool().madeInLine()).isEqualTo(Math.max(0, signed - 2));
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void withoutPrecomputingThereIsNoPoolAndNoWorker(Engines engine) throws Exception {
        Set<Thread> others = WorkersTest.workers();
        try (P256Scheme scheme = engine.open(new PoolSettings(2, 64, false))) {
            P256Key key = scheme.newKey();

            for (Hash digest : List.of(Hash.ZERO, Hash.parse("f".repeat(64)))) {
                assertThat(jdkAccepts(key.publicKey(), digest, key.sign(digest)))
                        .isTrue();
            }

            assertThat(key.sign(DIGEST)).isNotEqualTo(key.sign(DIGEST));
            assertThat(scheme.pool())
                    .returns(0, PoolStatus::available)
                    .returns(0, PoolStatus::capacity)
                    .returns(4L, PoolStatus::madeInLine);
            assertThat(others).containsAll(WorkersTest.workers());
        }
    }

    @ParameterizedTest
    @EnumSource
    void manyThreadsAndKeyChangesNeverRepeatAnR(Engines engine) throws Exception {
        int keysEach = 10;
        int signaturesEach = engine == Engines.NATIVE ? 400 : 20;
        Set<BigInteger> seen = ConcurrentHashMap.newKeySet();
        try (P256Scheme scheme = engine.open(new PoolSettings(2, 64, true))) {
            Callable<Boolean> signer = () -> {
                for (int i = 0; i < keysEach; i++) {
                    try (P256Key key = scheme.newKey()) {
                        for (int j = 0; j < signaturesEach; j++) {
                            seen.add(new BigInteger(1, key.sign(DIGEST), 0, 32));
                        }
                        assertThat(jdkAccepts(key.publicKey(), DIGEST, key.sign(DIGEST)))
                                .isTrue();
                    }
                }
                return true;
            };
            for (Future<Boolean> done : threads.invokeAll(Collections.nCopies(THREADS, signer))) {
                done.get();
            }
        }
        assertThat(seen.size()).isEqualTo(THREADS * keysEach * signaturesEach);
    }

    @ParameterizedTest
    @EnumSource
    void closingUnderLoadLeavesOnlyGoodSignatures(Engines engine) throws Exception {
        for (int round = 0; round < 10; round++) {
            try (P256Scheme scheme = engine.open(new PoolSettings(2, 256, true))) {
                P256Key key = scheme.newKey();
                CountDownLatch signing = new CountDownLatch(THREADS);
                List<Future<byte[]>> lastSignatures = Stream.generate(
                                () -> threads.submit(() -> signUntilErased(key, signing)))
                        .limit(THREADS)
                        .toList();
                signing.await();

                AutoCloseable closing = round % 2 == 0 ? key : scheme;
                closing.close();

                for (Future<byte[]> last : lastSignatures) {
                    assertThat(jdkAccepts(key.publicKey(), DIGEST, last.get())).isTrue();
                }
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void aClosedSchemeHasNoKeysAndMakesNone(Engines engine) {
        P256Scheme scheme = engine.open(new PoolSettings(1, 8, true));
        P256Key key = scheme.newKey();

        scheme.close();
        scheme.close();

        assertThat(key.sign(DIGEST)).isNull();
        key.close();
        assertThat(key).hasToString("P256Key[publicKey=" + key.publicKey() + "]");
        assertThat(scheme.pool()).isEqualTo(new PoolStatus(0, 8, 0));
        assertThatThrownBy(scheme::newKey).isInstanceOf(IllegalStateException.class);
    }

    private static byte[] signUntilErased(P256Key key, CountDownLatch signing) {
        byte[] last = key.sign(DIGEST);
        signing.countDown();
        for (byte[] next = last; next != null; next = key.sign(DIGEST)) {
            last = next;
        }
        return last;
    }
}
