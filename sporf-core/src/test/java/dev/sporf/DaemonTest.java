package dev.sporf;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.sporf.internal.Threads;
import dev.sporf.internal.daemon.link.Cursor;
import dev.sporf.internal.daemon.link.Frame;
import dev.sporf.internal.daemon.link.Hello;
import dev.sporf.internal.daemon.link.Op;
import dev.sporf.internal.daemon.link.Payload;
import dev.sporf.internal.daemon.link.ReserveRequest;
import dev.sporf.internal.daemon.link.SignRequest;
import dev.sporf.internal.daemon.link.Signatures;
import dev.sporf.internal.daemon.link.StaticRequest;
import dev.sporf.internal.epoch.Reservation;
import dev.sporf.internal.epoch.SignedResponse;
import dev.sporf.internal.epoch.Signer;
import dev.sporf.internal.protocol.http.Tag;
import dev.sporf.internal.protocol.proof.KeyLeaf;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.Sha256;
import dev.sporf.internal.settings.Owner;
import dev.sporf.testing.TestServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.net.http.HttpResponse;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** An application and a daemon on a real socket: how they find each other, and lose each other. */
@Timeout(60)
@org.junit.jupiter.api.Tag("slow")
class DaemonTest {
    private static final String LINES = "\"@status\": 200\n";
    private static final String COMPONENTS = "(\"@status\")";

    @TempDir
    Path directory;

    private final Deque<AutoCloseable> opened = new ArrayDeque<>();
    private final AtomicInteger handled = new AtomicInteger();
    private TestServer server;
    private Wire wire;

    @AfterEach
    void closeAll() throws Exception {
        while (!opened.isEmpty()) {
            opened.pop().close();
        }
    }

    @Test
    void anAbsentDaemonFailsEarlyAndIsFoundWhenItComesAndComesAgain() throws Exception {
        TestDaemon daemon = open(TestDaemon.prepare(directory));
        serve(daemon.client());
        assertRefusedEarly("daemon.sock");
        assertThat(wire.get("/sporf/v1/identity").statusCode()).isEqualTo(503);

        daemon.start();
        String firstSeal = signOnceFresh();
        assertThat(wire.get(firstSeal).statusCode()).isEqualTo(200);
        assertThat(server.sporf().status().keyProtection()).startsWith("process");

        daemon.close();
        assertRefusedEarly("daemon");
        daemon.start();
        assertThat(wire.get(signOnceFresh()).statusCode()).isEqualTo(200);
        assertThat(wire.get(firstSeal).statusCode()).isEqualTo(404);
        assertThat(server.sporf().status().signedResponses()).isEqualTo(2);
    }

    @Test
    void aStalledDaemonIsGivenUpAndItsRunGoesOnAfterwards() throws Exception {
        TestDaemon daemon = open(TestDaemon.prepare(directory).start());
        Path front = directory.resolve("front.sock");
        SocketRelay relay = open(new SocketRelay(front, daemon.socket()));
        serve(daemon.client().daemonSocket(front).daemonTimeout(Duration.ofSeconds(2)));
        String before = signOnceFresh();

        relay.stall();
        assertRefusedEarly("sporf.daemon.timeout");
        relay.resume();

        signOnceFresh();
        assertThat(wire.get(before).statusCode()).isEqualTo(200);
    }

    @Test
    void aFinishedResponseOutlastsABrokenConnection() throws Exception {
        TestDaemon daemon = open(TestDaemon.prepare(directory).start());
        Path front = directory.resolve("front.sock");
        SocketRelay relay = open(new SocketRelay(front, daemon.socket()));
        serve(daemon.client().daemonSocket(front));
        server.handle((request, response) -> relay.cut());

        assertThat(wire.verified(wire.get("/api/x")).statusCode()).isEqualTo(200);
    }

    @Test
    void aStoppingDaemonSignsAndSealsTheRequestsUnderWay() throws Exception {
        TestDaemon daemon = open(TestDaemon.prepare(directory).start());
        MapStore store = new MapStore();
        serve(daemon.client().sharedStore(store));
        CompletableFuture<Boolean> entered = new CompletableFuture<>();
        CompletableFuture<Boolean> finish = new CompletableFuture<>();
        server.handle((request, response) -> {
            entered.complete(true);
            finish.join();
        });
        CompletableFuture<HttpResponse<byte[]>> underWay = wire.getAsync("/api/x");
        entered.join();

        CompletableFuture<Void> stop = CompletableFuture.runAsync(daemon::close, task -> Threads.start("stop", task));
        assertRefusedEarly("The daemon is stopping");
        finish.complete(true);
        String seal = Wire.header(underWay.get(), "X-Attest-URL");
        stop.join();

        Path elsewhere = directory.resolve("other");
        TestServer other = open(TestServer.start(
                elsewhere, TestServer.settings(elsewhere).sharedStore(store).build()));
        assertThat(new Wire(other).get(seal).statusCode()).isEqualTo(200);
    }

    @Test
    void eachOfManyThreadsGetsItsOwnSignatureEvenIfInterrupted() throws Exception {
        TestDaemon daemon = open(TestDaemon.prepare(directory).start());
        Sporf sporf = open(Sporf.create(daemon.client().build()));
        sporf.start();
        Signer signer = sporf.frontend().backend().signer();
        Set<Long> leaves = ConcurrentHashMap.newKeySet();
        List<Callable<Boolean>> callers = IntStream.range(0, 24)
                .<Callable<Boolean>>mapToObj(caller -> () -> {
                    if (caller % 4 == 0) {
                        Thread.currentThread().interrupt();
                    }
                    for (int i = 0; i < 100; i++) {
                        // Some are larger than the socket's buffers together.
                        String lines = "\"@path\";req: /" + caller + "/" + "x".repeat(i == 50 ? 200_000 : i) + "\n";
                        SignedResponse signed =
                                signer.sign(lines, "(\"@path\";req)", Tag.RESPONSE, Reservation.NONE, Duration.ZERO);
                        String base = lines + "\"@signature-params\": " + signed.parameters();
                        assertThat(signed.base()).isEqualTo(Sha256.of(base.getBytes(ISO_8859_1)));
                        leaves.add(signed.leaf());
                    }
                    return Thread.interrupted() == (caller % 4 == 0);
                })
                .toList();

        ExecutorService threads = Executors.newCachedThreadPool();
        opened.push(threads::shutdownNow);
        for (Future<Boolean> keptItsInterrupt : threads.invokeAll(callers)) {
            assertThat(keptItsInterrupt.get()).isTrue();
        }
        assertThat(leaves).hasSize(2400);
        String tooLong = "\"@status\": " + "x".repeat(Frame.MAX_SIGNING) + "\n";
        assertThat(signer.sign(tooLong, COMPONENTS, Tag.RESPONSE, Reservation.NONE, Duration.ZERO))
                .isNull();
        assertThat(signer.sign(LINES, COMPONENTS, Tag.STREAM, Reservation.NONE, Duration.ZERO)
                        .parameters())
                .matches("\\(\"@status\"\\);created=\\d+;keyid=\"[^\"]+\";alg=\"[^\"]+\";tag=\"sporf-stream-1\"");
    }

    @Test
    void clientsThatMisbehaveAreDroppedAndHarmNoOther() throws Exception {
        TestDaemon daemon =
                open(TestDaemon.prepare(directory, "sporf.daemon.timeout=1s").start());
        serve(daemon.client());
        RawClient silent = open(new RawClient(daemon.socket()));
        RawClient deaf = signing(daemon);
        CompletableFuture<Void> flood =
                CompletableFuture.runAsync(() -> pollWithoutReading(deaf), task -> Threads.start("flood", task));

        String forged = "(\"@status\");created=1";
        for (ByteBuffer wrong : List.of(
                ByteBuffer.wrap("GET / HTTP/1.1\r\n\r\n".getBytes(UTF_8)),
                new Frame(Op.SIGN, 1, new byte[Frame.MAX_SIGNING + 1])
                        .toBuffer()
                        .limit(64),
                new Frame(Op.SIGN, 1, new byte[3]).toBuffer(),
                new Frame(Op.STORE_PUT, 1, Frame.EMPTY).toBuffer(),
                new Frame(
                                Op.SIGN,
                                1,
                                new SignRequest(LINES, forged, Tag.RESPONSE, Optional.empty(), Duration.ZERO).toBytes())
                        .toBuffer())) {
            RawClient client = signing(daemon);
            client.write(wrong);
            assertThatThrownBy(client::read).isInstanceOf(IOException.class);
            signOnceFresh();
        }

        assertThatThrownBy(flood::join).hasCauseInstanceOf(UncheckedIOException.class);
        assertThatThrownBy(silent::read).isInstanceOf(IOException.class);
        assertThat(wire.get(signOnceFresh()).statusCode()).isEqualTo(200);
        assertThat(server.sporf().status().refusedRequests()).isZero();
    }

    @Test
    void connectionsAreBounded() throws Exception {
        TestDaemon daemon = open(TestDaemon.prepare(directory).start());
        for (int i = 0; i < 16; i++) {
            signing(daemon);
        }

        assertThatThrownBy(() -> signing(daemon)).isInstanceOf(IOException.class);
        opened.pop();
        opened.pop().close();
        await().ignoreExceptions().until(() -> signing(daemon) != null);
    }

    @Test
    void theDaemonDatesAStaticTreeNoLaterThanItsScanOrItsEpoch() throws Exception {
        TestDaemon daemon = open(TestDaemon.prepare(directory).start());
        RawClient client = open(new RawClient(daemon.socket())).greet(Hello.Purpose.PROOFS, KeyLeaf.ECDSA_P256);

        for (Duration age : List.of(Duration.ZERO, Duration.ofHours(1))) {
            StaticRequest.Reply reply = client.call(Op.STATIC_TREE, 1, new StaticRequest(3, Hash.ZERO, age).toBytes())
                    .read(StaticRequest.Reply::read);
            long epochTime = reply.seal().epoch().time().unixMillis();
            assertThat(reply.currentAt())
                    .isLessThanOrEqualTo(epochTime - age.dividedBy(2).toMillis());
        }
    }

    @Test
    void aLargeRequestIsNotKeptWaiting() throws Exception {
        TestDaemon daemon = open(TestDaemon.prepare(directory).start());
        RawClient client = open(new RawClient(daemon.socket())).greet(Hello.Purpose.PROOFS, KeyLeaf.ECDSA_P256);

        assertThat(client.call(Op.SEAL_ALL, 1, Frame.EMPTY).read(Cursor::flag)).isTrue();
        assertThatThrownBy(() -> client.call(Op.SEAL_ALL, 2, new byte[20_000])).hasMessageContaining("cannot wait");
    }

    @Test
    void eachEndChecksTheOthersUser() throws Exception {
        TestDaemon daemon =
                open(TestDaemon.prepare(directory, "sporf.daemon.clients=54321").start());

        assertStartFails(daemon.client(), "is not among sporf.daemon.clients");
        assertStartFails(daemon.client().daemonUser("54321"), "listens there, but sporf.daemon.user is 54321");
        assertStartFails(daemon.client().daemonUser("no-such-user"), "there is no such user");
    }

    @Test
    void whatCannotWorkWithADaemonIsRefused() throws Exception {
        TestDaemon daemon = open(TestDaemon.prepare(directory).start());

        assertStartFails(
                daemon.client().scheme("cs-ots"), "cs-ots in the application, but ecdsa-p256-sha256 in the daemon");
        assertThatThrownBy(daemon.client().tpmDevice("/dev/tpmrm0")::build)
                .hasMessageContaining("sporf.tpm.device is the daemon's");
        assertThatThrownBy(daemon.client().enrolment(true)::build)
                .hasMessageContaining("sporf.enrolment.enabled is the daemon's");
        assertThat(SettingChecks.changed(
                        daemon.client().workers(2).refillBelow(50).build().values(), Owner.DAEMON))
                .containsExactly("sporf.keys.workers");
        assertThatThrownBy(() -> Sporf.create(daemon.client().build()).measure("plug-in", new byte[1]))
                .hasMessageContaining("no application log");
        assertThatThrownBy(() -> new RawClient(daemon.socket())
                        .call(Op.HELLO, 0, new Payload().integer(99).toArray()))
                .hasMessageContaining("speaks version 99");
    }

    @Test
    void aSocketThatWasLeftIsReplacedButNoOtherFile() throws Exception {
        TestDaemon daemon = open(TestDaemon.prepare(directory));
        Files.writeString(daemon.socket(), "precious");
        assertThatThrownBy(daemon::start).hasMessageContaining("is not a socket");
        assertThat(daemon.socket()).hasContent("precious");

        Files.delete(daemon.socket());
        ServerSocketChannel.open(StandardProtocolFamily.UNIX)
                .bind(UnixDomainSocketAddress.of(daemon.socket()))
                .close();
        serve(daemon.start().client());
        signOnceFresh();
    }

    @Test
    void aReservedKeySignsOnceHoweverOftenItIsNamed() throws Exception {
        String scheme = "cs-dl2-1024";
        TestDaemon daemon = open(TestDaemon.prepare(
                        directory, "sporf.keys.scheme=" + scheme, "sporf.keys.pool-size=4", "sporf.keys.max-wait=30s")
                .start());
        RawClient client = open(new RawClient(daemon.socket())).greet(Hello.Purpose.SIGNING, scheme);
        assertThat(client.call(Op.RESERVE, 7, new ReserveRequest(Optional.empty(), true).toBytes())
                        .read(Cursor::flag))
                .isTrue();

        byte[] request =
                new SignRequest(LINES, COMPONENTS, Tag.RESPONSE, Optional.of(7), Duration.ofSeconds(5)).toBytes();
        Set<String> keyIds = new HashSet<>();
        for (int id = 8; id < 11; id++) {
            SignedResponse signed = client.call(Op.SIGN, id, request)
                    .read(Signatures::readResponse)
                    .orElseThrow();
            keyIds.add(signed.parameters().replaceFirst(".*keyid=", ""));
        }

        assertThat(keyIds).hasSize(3);
    }

    private static void pollWithoutReading(RawClient client) {
        Frame poll = new Frame(Op.POLL, 1, new Payload().flag(false).toArray());
        try {
            for (int i = 0; i < 10_000_000; i++) {
                client.write(poll.toBuffer());
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private RawClient signing(TestDaemon daemon) throws IOException {
        return open(new RawClient(daemon.socket())).greet(Hello.Purpose.SIGNING, KeyLeaf.ECDSA_P256);
    }

    private void serve(SporfSettings.Builder settings) throws IOException {
        server = open(TestServer.start(directory, settings.build()));
        server.handle((request, response) -> handled.incrementAndGet());
        wire = new Wire(server);
    }

    /** Returns where the seal is. */
    private String signOnceFresh() throws Exception {
        await().pollInterval(Duration.ofMillis(10))
                .pollDelay(Duration.ZERO)
                .forever()
                .until(() -> server.sporf().status().isSigning());
        return Wire.header(wire.verified(wire.get("/api/x")), "X-Attest-URL");
    }

    private void assertRefusedEarly(String cause) throws Exception {
        await().pollInterval(Duration.ofMillis(10))
                .forever()
                .until(() -> !server.sporf().status().isSigning());
        assertThat(server.sporf().status().whyNotSigning().orElseThrow()).contains(cause);
        int before = handled.get();
        HttpResponse<byte[]> refused = wire.get("/api/x");
        assertThat(refused.statusCode()).isEqualTo(503);
        assertThat(Wire.text(refused)).contains("daemon", "was not carried out");
        assertThat(handled).hasValue(before);
    }

    private static void assertStartFails(SporfSettings.Builder settings, String cause) throws IOException {
        Sporf sporf = Sporf.create(settings.build());
        assertThatThrownBy(sporf::start).isInstanceOf(IOException.class).hasMessageContaining(cause);
        assertThat(sporf.isRunning()).isFalse();
    }

    private <T extends AutoCloseable> T open(T resource) {
        opened.push(resource);
        return resource;
    }
}
