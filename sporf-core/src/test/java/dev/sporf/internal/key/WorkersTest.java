package dev.sporf.internal.key;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sporf.internal.protocol.wire.Hash;
import java.lang.reflect.Proxy;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class WorkersTest {
    static Set<Thread> workers() {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().startsWith("sporf-keys-"))
                .collect(Collectors.toCollection(HashSet::new));
    }

    @ParameterizedTest
    @EnumSource
    void sleepOnAFullPoolWakeAtLowWaterAndEndOnClose(Engines engine) {
        Set<Thread> others = workers();
        Set<Thread> ours;
        try (P256Scheme scheme = engine.open(new PoolSettings(2, 16, true))) {
            ours = workers();
            ours.removeAll(others);
            assertThat(ours).hasSize(2).allMatch(Thread::isDaemon);
            P256Key key = scheme.newKey();

            for (int round = 0; round < 2; round++) {
                await().until(() ->
                        scheme.pool().available() == 16 && ours.stream().allMatch(WorkersTest::asleep));
                IntStream.range(0, 3).forEach(i -> key.sign(Hash.ZERO));
                await().until(() -> ours.stream().allMatch(WorkersTest::asleep));
                assertThat(scheme.pool().available()).isEqualTo(13);
                key.sign(Hash.ZERO);
            }

            Thread.currentThread().interrupt();
        }
        assertThat(Thread.interrupted()).as("closing keeps the interrupt").isTrue();
        assertThat(ours).noneMatch(Thread::isAlive);
    }

    @Test
    void oneThatDiesIsLoggedAndReplaced() throws Exception {
        Engine real = new JavaEngine();
        AtomicBoolean failed = new AtomicBoolean();
        Engine failsOnce = (Engine) Proxy.newProxyInstance(
                Engine.class.getClassLoader(), new Class<?>[] {Engine.class}, (proxy, method, arguments) -> {
                    if (method.getName().equals("newFiller") && !failed.getAndSet(true)) {
                        throw new OutOfMemoryError("for the test");
                    }
                    return method.invoke(real, arguments);
                });
        Set<Thread> others = workers();

        String log = Logs.during(() -> {
            try (P256Scheme scheme = new P256Scheme(failsOnce, new PoolSettings(1, 4, true))) {
                scheme.newKey();
                await().until(() -> scheme.pool().available() == 4);
            }
        });

        assertThat(log).containsOnlyOnce("sporf-keys-1 died").contains("OutOfMemoryError: for the test");
        assertThat(others).containsAll(workers());
    }

    private static boolean asleep(Thread thread) {
        return thread.getState() == Thread.State.WAITING;
    }
}
