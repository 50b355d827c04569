package dev.sporf.timeserver;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sporf.internal.guard.Guard;
import dev.sporf.internal.guard.GuardSettings;
import dev.sporf.internal.machine.Attester;
import dev.sporf.internal.machine.measurement.ApplicationLog;
import dev.sporf.internal.machine.time.TimeAuthority;
import dev.sporf.internal.protocol.http.Protocol;
import dev.sporf.internal.protocol.merkle.Inclusion;
import dev.sporf.internal.protocol.merkle.Leaves;
import dev.sporf.internal.protocol.proof.AttestedTime;
import dev.sporf.internal.protocol.quote.AttestationKey;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.Json;
import dev.sporf.internal.protocol.wire.JsonValue;
import dev.sporf.internal.protocol.wire.Problem;
import dev.sporf.internal.protocol.wire.Sha256;
import dev.sporf.testing.TestQuoter;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Clock;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The server over real sockets, with the test deciding when a quote is made. */
class ListenerTest {
    private static final int BATCH = 5;
    private static final InetSocketAddress LOOPBACK = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    private final TestQuoter quoter = new TestQuoter();
    private final ApplicationLog log = new ApplicationLog();
    private Batcher batcher;
    private Listener listener;

    @BeforeEach
    void start() throws IOException {
        IntStream.range(0, 2500).forEach(i -> log.measure("entry" + i, new byte[0]));
        Attester attester = new Attester(quoter, log, null);
        batcher = new Batcher(new TimeAuthority(attester, true, Clock.systemUTC(), System::nanoTime), BATCH);
        listener = Listener.open(LOOPBACK, resources(), Listener.Limits.DEFAULT);
    }

    private TimeResources resources() {
        return new TimeResources(batcher, Optional.empty(), new Guard(GuardSettings.of(GuardSettings.Mode.AUTO)));
    }

    @AfterEach
    void stop() {
        listener.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"enrolment", "enrolment/activation"})
    void enrolmentIsOffUnlessSwitchedOn(String resource) {
        HttpResponse<byte[]> response = get(resource).join();

        assertThat(response.statusCode()).isEqualTo(404);
        assertThat(Json.parse(response.body()).get("detail").text()).contains("--enrolment");
    }

    @Test
    void givesAnyPageItsIdentityAndATimeThatVerifies() throws Exception {
        JsonValue identity = Json.parse(get("identity").join().body());
        HttpResponse<byte[]> response = get("time").join();
        AttestedTime time = AttestedTime.read(Json.parse(response.body()).get("time"));

        AttestationKey.parse(identity.get("attestationKey").base64())
                .verify(time.attestation().quote(), time.qualifyingData());
        assertThat(identity.get("software").bool()).isTrue();
        assertThat(AttestedTime.read(identity.get("time"))).isEqualTo(time);
        assertThat(response.headers().firstValue("Cache-Control")).hasValue("no-store");
        assertThat(response.headers().firstValue("Access-Control-Allow-Origin")).hasValue("*");
    }

    @Test
    void answersABoundedBatchWithOneLaterQuote() {
        Map<Hash, CompletableFuture<HttpResponse<byte[]>>> answers = new HashMap<>();
        for (byte i = 0; i < BATCH; i++) {
            Hash nonce = Sha256.of(new byte[] {i});
            answers.put(nonce, get("time?nonce=" + nonce));
        }
        await().until(() -> batcher.waitingNonces() == BATCH);
        HttpResponse<byte[]> tooMany = get("time?nonce=" + Hash.ZERO).join();
        long allArrived = System.currentTimeMillis();

        batcher.quote();

        answers.forEach((nonce, answer) -> {
            JsonValue json = Json.parse(answer.join().body());
            AttestedTime time = AttestedTime.read(json.get("time"));
            assertThat(Inclusion.read(json).proves(Leaves.nonce(nonce), BATCH, time.root()))
                    .isTrue();
            assertThat(time.unixMillis()).isGreaterThanOrEqualTo(allArrived);
        });
        assertThat(quoter.quotes()).isEqualTo(2);
        assertThat(tooMany.statusCode()).isEqualTo(503);
        assertThat(tooMany.headers().firstValue("Retry-After")).hasValue("1");
    }

    @Test
    void givesNoOldTimeWhileTheTpmFails() {
        CompletableFuture<HttpResponse<byte[]>> waiting = get("time?nonce=" + Hash.ZERO);
        await().until(() -> batcher.waitingNonces() == 1);
        quoter.setFailing(true);
        batcher.quote();
        assertThat(waiting.join().statusCode()).isEqualTo(503);
        assertThat(get("time").join().statusCode()).isEqualTo(503);

        quoter.setFailing(false);
        batcher.quote();
        assertThat(get("time").join().statusCode()).isEqualTo(200);
    }

    @ParameterizedTest
    @CsvSource({"0, 0", "3, 9", "1, 2500"})
    void servesRangesOfItsLog(int from, int to) throws Exception {
        ByteArrayOutputStream expected = new ByteArrayOutputStream();
        log.served().writeTo(expected, from, to);

        HttpResponse<byte[]> response = get("measurements/" + run() + "/application?from=" + from + "&to=" + to)
                .join();

        assertThat(response.body()).isEqualTo(expected.toByteArray());
        assertThat(response.headers().firstValue("Cache-Control").orElse("")).contains("immutable");
    }

    @ParameterizedTest
    @CsvSource({
        "GET /sporf/v1/time?nonce=abc, , 400",
        "GET /sporf/v1/time?nonce=%zz, , 400",
        "GET /sporf/v1/time?nonce=NONCE&nonce=NONCE, , 400",
        "GET /sporf/v1/measurements/RUN/application?from=2&to=1, , 400",
        "GET /sporf/v1/measurements/RUN/application, , 400",
        "GET /sporf/v1/measurements/RUN/application?from=0&to=2501, , 404",
        "GET /sporf/v1/measurements/RUN/ima?from=0&to=0, , 404",
        "GET /sporf/v1/measurements/00/application?from=0&to=1, , 404",
        "GET /, , 404",
        "POST /sporf/v1/time, Content-Length: 999999999, 405",
        "GET /sporf/v1/time, Transfer-Encoding: chunked, 413",
        "GET /LONG, , 414",
        "GET /sporf/v1/time, X-Long: LONG, 431",
        "GET /sporf/v1/time, Content-Length: x, 400",
        "rubbish, , 400"
    })
    void answersBadRequestsWithAProblem(String line, String header, int status) throws Exception {
        String request = line + " HTTP/1.1\r\nConnection: close\r\n" + (header == null ? "" : header + "\r\n") + "\r\n";

        String answer = exchange(
                listener,
                request.replace("RUN", run()).replace("NONCE", Hash.ZERO.hex()).replace("LONG", "a".repeat(100_000)));

        assertThat(answer).startsWith("HTTP/1.1 " + status).contains(Problem.MEDIA_TYPE, "\"status\":" + status);
    }

    @Test
    void answersPipelinedRequestsInOrder() throws Exception {
        String requests = "GET /sporf/v1/time?nonce=" + Hash.ZERO + " HTTP/1.1\r\n\r\n"
                + "OPTIONS /sporf/v1/time HTTP/1.1\r\n\r\nHEAD /nothing HTTP/1.0\r\n\r\n";
        try (Socket socket = send(listener, requests)) {
            await().until(() -> batcher.waitingNonces() == 1);
            batcher.quote();

            assertThat(readAll(socket))
                    .containsSubsequence("200 OK", "\"path\"", "204 No Content", "404 Not Found")
                    .endsWith("\r\n\r\n");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "GET /sporf/v1/time HTTP/1.1\r\nX-Unfinished"})
    void closesIdleConnections(String sent) throws Exception {
        try (Listener impatient =
                Listener.open(LOOPBACK, resources(), new Listener.Limits(9, Duration.ofMillis(500)))) {
            assertThat(exchange(impatient, sent)).isEmpty();
        }
    }

    @Test
    void readsARequestThatComesInPieces() throws Exception {
        try (Socket socket = send(listener, "GET /sporf/v1/time HTTP/1.1\r\nConnec")) {
            // The server has one thread, so by this answer it has read the first piece.
            get("time").join();
            socket.getOutputStream().write("tion: close\r\n\r\n".getBytes(US_ASCII));

            assertThat(readAll(socket)).startsWith("HTTP/1.1 200");
        }
    }

    @Test
    void boundsConnections() throws Exception {
        try (Listener small = Listener.open(LOOPBACK, resources(), new Listener.Limits(1, Duration.ofMinutes(5)))) {
            try (Socket first = send(small, "GET / HTTP/1.1\r\n\r\n")) {
                assertThat(first.getInputStream().read()).isEqualTo('H');
                assertThat(exchange(small, "")).isEmpty();
            }
            await().ignoreExceptions()
                    .until(() -> exchange(small, "GET / HTTP/1.0\r\n\r\n").contains("404"));
        }
    }

    private String run() {
        return batcher.newest().time().attestation().run().hex();
    }

    private CompletableFuture<HttpResponse<byte[]>> get(String resource) {
        HttpRequest request = HttpRequest.newBuilder(listener.url().resolve(Protocol.RESOURCES + resource))
                .build();
        return HTTP.sendAsync(request, HttpResponse.BodyHandlers.ofByteArray());
    }

    private static String exchange(Listener listener, String request) throws IOException {
        try (Socket socket = send(listener, request)) {
            return readAll(socket);
        }
    }

    private static Socket send(Listener listener, String request) throws IOException {
        Socket socket =
                new Socket(InetAddress.getLoopbackAddress(), listener.url().getPort());
        socket.setSoTimeout(8000);
        socket.getOutputStream().write(request.getBytes(US_ASCII));
        return socket;
    }

    private static String readAll(Socket socket) throws IOException {
        return new String(socket.getInputStream().readAllBytes(), US_ASCII);
    }
}
