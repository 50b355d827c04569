package dev.sporf.internal.paper.scheme;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sporf.internal.key.MemoryProtection;
import dev.sporf.internal.protocol.wire.Encoder;
import dev.sporf.internal.protocol.wire.Hash;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LongTermKeyTest {
    private static final SchemeName GHR_DL = name("ghr-dl-1024");

    /** The tests of the range checks sign with the best engine. */
    @ParameterizedTest
    @ValueSource(strings = {"ghr-ots-1024", "cs-dl-1024", "ghr-rsa-1024", "ghr-dl2-1024", "cs-rsa2-1024", "ghr-dl2"})
    void javaSignsOneDocumentAndNoOther(String alg) {
        try (LongTermKey key = TestKeys.generate(name(alg), Engines.JAVA.arithmetic())) {
            Sample sample = Sample.signedBy(key);
            SchemeVerifier verifier = SchemeVerifier.of(key.name(), sample.vk()).orElseThrow();

            assertThat(key.engine()).startsWith("Java");
            assertThat(sample.signature().length()).isEqualTo(key.name().signatureLength());
            assertThat(verifier.verifies(Sample.DOCUMENT, sample.signature().toArray()))
                    .isTrue();
            assertThat(verifier.verifies(Hash.ZERO, sample.signature().toArray()))
                    .isFalse();
        }
    }

    @Test
    void findsItsOwnPrimesNatively() {
        String engine = Engines.NATIVE.arithmetic().name();
        try (LongTermKey key = LongTermKey.generate(GHR_DL, MemoryProtection.IF_NATIVE)) {
            assertThat(key.engine()).isEqualTo(engine);
            assertThat(Sample.signedBy(key).verifies()).isTrue();
        }
    }

    @Test
    void aShortExponentIsTheFirstPrime() {
        Sample sample = Sample.of(name("ghr-dl"));
        int c = sample.get("c").intValue();
        Ghr ghr = new Ghr(Profile.DEFAULT);

        assertThat(IntStream.rangeClosed(0, c)
                        .filter(i -> ghr.exponent(
                                        sample.vk().toArray(),
                                        new Encoder().u16(i).toArray())
                                .isProbablePrime(64)))
                .containsExactly(c);
    }

    @Test
    void nothingRandomRepeats() {
        try (LongTermKey key = TestKeys.generate(name("cs-dl2-1024"))) {
            Sample first = Sample.signedBy(key);
            Sample second = Sample.signedBy(key);

            assertThat(List.of("C", "e", "w", "s"))
                    .noneMatch(field -> first.get(field).equals(second.get(field)));
            assertThat(first.get("e").isProbablePrime(64)).isTrue();
        }
    }

    /** Without the checksum, anyone could sign a greater digest by hashing the chains further. */
    @Test
    void aChecksumChainGoesBackWhenADigitGoesOn() {
        OneTimeScheme.SchemeSigner signer = new HashChains(Profile.PAPER).generate(new JavaKeeper());
        byte[] secret = signer.commit().secret;
        byte[] greatest = new byte[20];
        Arrays.fill(greatest, (byte) 0xff);
        byte[] starts = Arrays.copyOfRange(secret, 16, secret.length);
        int checksum = 40 * 20;

        assertThat(Arrays.mismatch(signer.open(secret, new byte[20]), starts)).isGreaterThanOrEqualTo(checksum);
        assertThat(signer.open(secret, greatest)).endsWith(Arrays.copyOfRange(starts, checksum, starts.length));
    }

    @Test
    void signingOrClosingErasesTheSecret() {
        try (LongTermKey key = TestKeys.generate(GHR_DL)) {
            for (Consumer<OneTimeKey> spend :
                    List.<Consumer<OneTimeKey>>of(once -> once.sign(Hash.ZERO), OneTimeKey::close)) {
                byte[] k = key.commit().secret;
                OneTimeKey once = new OneTimeKey(key, new OneTimeScheme.Commitment(k, new byte[128]), new byte[0]);
                spend.accept(once);

                assertThat(k).containsOnly(0);
                assertThat(once.sign(Hash.ZERO)).isNull();
            }
        }
    }

    @Test
    void ofManyThreadsOneSigns() throws Exception {
        ExecutorService threads = Executors.newFixedThreadPool(4);
        try (LongTermKey key = TestKeys.generate(name("ghr-ots-1024"))) {
            for (int round = 0; round < 20; round++) {
                OneTimeKey once = key.newOneTimeKey();
                Callable<Boolean> attempt = () -> once.sign(Sample.DOCUMENT) != null;
                List<Boolean> signed = new ArrayList<>();
                for (Future<Boolean> result : threads.invokeAll(Collections.nCopies(4, attempt))) {
                    signed.add(result.get());
                }
                assertThat(signed).containsOnlyOnce(true);
            }
        } finally {
            threads.shutdown();
        }
    }

    @Test
    void closingStopsAWorkerAndSpendsItsKeys() throws InterruptedException {
        LongTermKey key = TestKeys.generate(GHR_DL);
        OneTimeKey unused = key.newOneTimeKey();
        CountDownLatch working = new CountDownLatch(3);
        CompletableFuture<Void> worker = CompletableFuture.runAsync(() -> {
            while (true) {
                key.newOneTimeKey().close();
                working.countDown();
            }
        });
        assertThat(working.await(1, TimeUnit.MINUTES)).isTrue();
        key.close();
        key.close();

        assertThatThrownBy(worker::join).hasRootCauseMessage("The long-term key is closed");
        assertThat(unused.sign(Sample.DOCUMENT)).isNull();
    }

    private static SchemeName name(String alg) {
        return SchemeName.parse(alg).orElseThrow();
    }
}
