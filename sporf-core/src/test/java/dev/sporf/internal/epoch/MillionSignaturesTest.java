package dev.sporf.internal.epoch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sporf.internal.protocol.proof.KeyId;
import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.testing.JdkVerifier;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class MillionSignaturesTest {
    private static final int SIGNATURES = 1_000_000;
    private static final int THREADS = 8;

    private final long[] rs = new long[SIGNATURES];
    private final AtomicInteger next = new AtomicInteger();
    private final Set<KeyId> keys = ConcurrentHashMap.newKeySet();

    @Test
    void neverRepeatAnRAcrossKeyChangesAndARestart() throws Exception {
        ExecutorService threads = Executors.newFixedThreadPool(THREADS);
        try (Rig rig = new Rig(1 << 20, 65_536)) {
            rig.quote();
            List<Future<?>> signers = new ArrayList<>();
            for (int i = 0; i < THREADS; i++) {
                signers.add(threads.submit(() -> signUntilDone(rig)));
            }
            for (int tenth = 1; tenth < 10; tenth++) {
                int due = tenth * SIGNATURES / 10;
                await().forever()
                        .until(() -> next.get() >= due || signers.stream().anyMatch(Future::isDone));
                if (tenth == 5) {
                    rig.epochs.endRun();
                }
                rig.passAndQuote(35);
            }
            for (Future<?> signer : signers) {
                signer.get();
            }
        } finally {
            threads.shutdownNow();
        }

        assertThat(keys).hasSizeGreaterThan(3);
        assertThat(keys.stream().map(KeyId::run).distinct()).hasSize(2);
        // Equal values of r would have equal first bytes.
        Arrays.sort(rs);
        assertThat(IntStream.range(1, SIGNATURES)
                        .filter(i -> rs[i] == rs[i - 1])
                        .count())
                .isZero();
    }

    private boolean signUntilDone(Rig rig) throws Exception {
        for (int i = next.getAndIncrement(); i < SIGNATURES; i = next.getAndIncrement()) {
            SignedResponse signed = rig.signer.sign(Rig.LINES, "()", Duration.ofMinutes(1));
            byte[] signature = Base64.getDecoder().decode(signed.signatureBase64());
            rs[i] = ByteBuffer.wrap(signature).getLong();
            if (i % 5000 == 0) {
                keys.add(Rig.keyOf(signed));
                Bytes publicKey = rig.store
                        .keyProof(Rig.keyOf(signed))
                        .keys()
                        .get(0)
                        .leaf()
                        .publicKey();
                assertThat(JdkVerifier.verifies(publicKey, Rig.baseOf(signed), signature))
                        .isTrue();
            }
        }
        return true;
    }
}
