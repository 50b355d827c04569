package dev.sporf;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sporf.internal.Threads;
import dev.sporf.internal.epoch.Reservation;
import dev.sporf.internal.epoch.SignedEvent;
import dev.sporf.internal.epoch.SignedResponse;
import dev.sporf.internal.epoch.Signer;
import dev.sporf.internal.protocol.http.Tag;
import dev.sporf.internal.protocol.stream.BlockBase;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.testing.TestServer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Once a stop has come to its last quote, nothing more is signed, and all that was signed has a seal. */
@Timeout(120)
@org.junit.jupiter.api.Tag("slow")
class LastQuoteTest {
    private static final BlockBase BLOCK = new BlockBase.End(Hash.ZERO, 1);

    @TempDir
    Path directory;

    @ParameterizedTest
    @ValueSource(strings = {"ecdsa-p256-sha256", "ghr-dl-1024"})
    void inProcess(String scheme) throws Exception {
        try (Sporf sporf =
                Sporf.create(TestServer.settings(directory).scheme(scheme).build())) {
            assertSignsNothingAfterSealAll(sporf);
        }
    }

    @Test
    void inAnApplicationWhoseDaemonGoesOn() throws Exception {
        try (TestDaemon daemon = TestDaemon.prepare(directory).start();
                Sporf sporf = Sporf.create(daemon.client().build())) {
            assertSignsNothingAfterSealAll(sporf);
        }
    }

    @Test
    void inADaemonThatIsStoppedWhileAStreamIsOpen() throws Exception {
        try (TestDaemon daemon =
                        TestDaemon.prepare(directory, "sporf.proofs.linger=10m").start();
                TestServer server = TestServer.start(directory, daemon.client().build())) {
            Signer signer = server.sporf().frontend().backend().signer();
            SignedResponse head = sign(signer);
            AtomicLong last = new AtomicLong(head.leaf());
            Thread stop = Threads.start("stop", daemon::close);
            try {
                await().atMost(Duration.ofMinutes(1)).until(() -> {
                    SignedEvent event = signer.signEvent(head.run(), BLOCK, false);
                    if (event != null) {
                        last.set(event.leaf());
                    }
                    return event == null;
                });

                String seal = "/sporf/v1/seals/" + head.run() + "?leaf=" + last.get();
                assertThat(new Wire(server).get(seal).statusCode()).isEqualTo(200);
                assertThat(sign(signer)).isNull();
                assertThat(stop.isAlive()).as("it is still lingering").isTrue();
            } finally {
                stop.interrupt();
                stop.join();
            }
        }
    }

    private static void assertSignsNothingAfterSealAll(Sporf sporf) throws Exception {
        sporf.start();
        Backend backend = sporf.frontend().backend();
        SignedResponse head = sign(backend.signer());
        await().until(() -> backend.signer().signEvent(head.run(), BLOCK, false) != null);

        assertThat(backend.sealAll(Duration.ofMinutes(1))).isTrue();
        assertThat(backend.signer().signEvent(head.run(), BLOCK, false)).isNull();
        assertThat(sign(backend.signer())).isNull();

        sporf.stop();
        sporf.start();
        assertThat(sign(backend.signer())).isNotNull();
    }

    private static SignedResponse sign(Signer signer) {
        return signer.sign(
                "\"@status\": 200\n", "(\"@status\")", Tag.RESPONSE, Reservation.NONE, Duration.ofSeconds(5));
    }
}
