package dev.sporf.internal.machine.time;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.sporf.internal.protocol.http.Protocol;
import dev.sporf.internal.protocol.log.LogEntry;
import dev.sporf.internal.protocol.log.LogName;
import dev.sporf.internal.protocol.log.ServedLog;
import dev.sporf.internal.protocol.proof.AttestedTime;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.Json;
import dev.sporf.internal.protocol.wire.JsonObject;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The client against a server that a test can make misbehave. */
class TimeClientTest {
    private static final TimeClient.Timing QUICK =
            new TimeClient.Timing(Duration.ofMillis(20), Duration.ofSeconds(1), Duration.ofSeconds(20));

    private final TestAuthority test = new TestAuthority();
    private final List<String> logRequests = new CopyOnWriteArrayList<>();
    private volatile AttestedTime substitute;
    private volatile UnaryOperator<byte[]> logFilter = UnaryOperator.identity();
    private volatile boolean down;
    private HttpServer server;
    private TimeClient client;

    @BeforeEach
    void start() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext(Protocol.RESOURCES, this::handle);
        server.start();
        client = TimeClient.connect(urlOf(server.getAddress().getPort()), test.nanos::get, QUICK);
    }

    @AfterEach
    void stop() {
        client.close();
        server.stop(0);
    }

    @Test
    void mirrorsOnlyNewEntriesBeforeItPublishes() throws Exception {
        IntStream.range(0, 1100).forEach(i -> test.log.measure("entry" + i, new byte[0]));

        TimeReading reading = nextReading();

        assertThat(reading.software()).isTrue();
        assertThat(entries(reading.logs().get(LogName.APPLICATION), 0, 1101))
                .isEqualTo(entries(test.log.served(), 0, 1101));
        assertThat(logRequests).containsExactly("from=0&to=1", "from=1&to=1024", "from=1024&to=1101");
    }

    @Test
    void ridesOutAnOutageAndARestart() {
        TimeReading before = client.read();
        down = true;
        assertKeeps(before, "503");

        test.restart();
        down = false;
        assertThat(nextReading().time().attestation().run())
                .isNotEqualTo(before.time().attestation().run());
        await().until(() -> client.trouble().isEmpty());
    }

    @Test
    void aRepeatedTimeGrowsOld() {
        TimeReading first = client.read();
        substitute = first.time();
        test.advance(6000);

        assertKeeps(first, "the same time");
    }

    @Test
    void refusesAReplayedTime() {
        AttestedTime old = client.read().time();
        TimeReading newer = nextReading();
        substitute = old;

        assertKeeps(newer, "could not show that it is new");
    }

    @Test
    void followsAClockThatWasSetBack() {
        test.millis.addAndGet(-3_600_000);

        assertThat(nextReading().time().unixMillis()).isEqualTo(test.millis());
    }

    @Test
    void refusesATimeThatWasNotQuoted() {
        TimeReading good = client.read();
        AttestedTime time = good.time();
        substitute = new AttestedTime(time.unixMillis() + 1, time.size(), time.root(), time.attestation());

        assertKeeps(good, "qualifying data");
    }

    @Test
    void holdsToItsFirstKey() throws Exception {
        TimeReading good = client.read();
        TestAuthority stranger = new TestAuthority();
        stranger.advance(1000);
        substitute = stranger.authority.read().time();

        assertKeeps(good, "another attestation key");
    }

    @Test
    void keepsWrongEntriesOutOfItsMirror() {
        TimeReading good = client.read();
        logFilter = block -> LogEntry.of("forged", Hash.ZERO).bytes();
        test.log.measure("second", new byte[0]);
        test.advance(1000);
        assertKeeps(good, "does not replay");
        assertThat(good.logs().get(LogName.APPLICATION).count()).isEqualTo(1);

        logFilter = UnaryOperator.identity();
        assertThat(nextReading().logs().get(LogName.APPLICATION).count()).isEqualTo(2);
    }

    @Test
    void leavesNoThread() {
        assertThat(threadNames()).contains("sporf-time-client");
        client.close();

        await().untilAsserted(() -> assertThat(threadNames()).doesNotContain("sporf-time-client"));
    }

    @Test
    void namesThePropertyWhenItCannotStart() {
        down = true;
        TimeClient.Timing impatient = new TimeClient.Timing(QUICK.interval(), QUICK.request(), Duration.ofMillis(200));

        assertThatThrownBy(() -> TimeClient.connect(urlOf(server.getAddress().getPort()), System::nanoTime, impatient))
                .isInstanceOf(IOException.class)
                .hasMessageContaining("sporf.time.url");
        assertThatThrownBy(() -> TimeClient.connect(URI.create("localhost:8123"), System::nanoTime))
                .hasMessageContaining("sporf.time.url must be");
    }

    @ParameterizedTest
    @CsvSource({"'X-Slow: ', 1, did not answer", "'|', 1, did not answer", "'|', 100000, is over"})
    void givesUpOnAnAnswerThatNeverEnds(String start, int bytesAtATime, String reason) throws Exception {
        ScheduledExecutorService threads = Executors.newScheduledThreadPool(2);
        try (ServerSocket listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            String head = "HTTP/1.1 200 OK\r\n" + start.replace("|", "\r\n");
            threads.execute(() -> drip(listener, head, "a".repeat(bytesAtATime)));
            TimeRequests requests = new TimeRequests(urlOf(listener.getLocalPort()), QUICK.request(), threads);

            assertThatThrownBy(() -> requests.json("time")).hasMessageContaining(reason);
        } finally {
            threads.shutdownNow();
        }
    }

    private static void drip(ServerSocket listener, String head, String drop) {
        try (Socket socket = listener.accept()) {
            socket.getOutputStream().write(head.getBytes(US_ASCII));
            while (true) {
                socket.getOutputStream().write(drop.getBytes(US_ASCII));
                Thread.sleep(20);
            }
        } catch (IOException | InterruptedException e) {
            // The client has given up.
        }
    }

    private TimeReading nextReading() {
        test.advance(1000);
        return await().until(client::read, reading -> reading.time().unixMillis() == test.millis());
    }

    private void assertKeeps(TimeReading reading, String trouble) {
        await().untilAsserted(() -> assertThat(client.trouble().orElse("")).contains(trouble));
        assertThat(client.read()).isSameAs(reading);
    }

    private void handle(HttpExchange exchange) throws IOException {
        try (exchange) {
            byte[] body = answer(exchange.getRequestURI());
            exchange.sendResponseHeaders(down ? 503 : 200, body.length);
            exchange.getResponseBody().write(body);
        }
    }

    private byte[] answer(URI uri) throws IOException {
        String query = Objects.requireNonNullElse(uri.getQuery(), "");
        if (uri.getPath().contains("/measurements/")) {
            logRequests.add(query);
            String[] parts = query.split("[=&]", -1);
            return logFilter.apply(entries(test.log.served(), Integer.parseInt(parts[1]), Integer.parseInt(parts[3])));
        }
        JsonObject json = new JsonObject()
                .put("attestationKey", test.quoter.attestationKey())
                .put("software", true);
        if (query.startsWith("nonce=")) {
            Hash nonce = Hash.parse(query.substring("nonce=".length()));
            test.authority.stamp(List.of(nonce)).inclusions().get(0).addTo(json);
        }
        AttestedTime time = substitute == null ? test.authority.read().time() : substitute;
        return Json.write(json.put("time", time.toJson()));
    }

    private static byte[] entries(ServedLog log, int from, int to) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        log.writeTo(out, from, to);
        return out.toByteArray();
    }

    private static List<String> threadNames() {
        return Thread.getAllStackTraces().keySet().stream().map(Thread::getName).toList();
    }

    private static URI urlOf(int port) {
        return URI.create("http://127.0.0.1:" + port + "/");
    }
}
