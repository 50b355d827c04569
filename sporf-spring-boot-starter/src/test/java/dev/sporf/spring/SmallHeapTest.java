package dev.sporf.spring;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.file.attribute.PosixFilePermission.OWNER_READ;
import static java.nio.file.attribute.PosixFilePermission.OWNER_WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.sun.management.UnixOperatingSystemMXBean;
import dev.sporf.internal.protocol.http.Nonces;
import dev.sporf.internal.protocol.wire.Sha256;
import dev.sporf.testing.Programs;
import dev.sporf.testing.Service;
import dev.sporf.testing.Swtpm;
import dev.sporf.testing.TpmRelay;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** Load on a heap of 256 MB, in one process for each container. {@code -Dsporf.test.load=10} multiplies it. */
@EnabledOnOs(OS.LINUX)
@ParameterizedClass(name = "{0}")
@ValueSource(strings = {"tomcat", "jetty"})
@Tag("slow")
class SmallHeapTest {
    private static final int LOAD = Integer.getInteger("sporf.test.load", 1);
    private static final long MB = 1 << 20;
    private static final byte[] PIECE = SmallHeapServer.piece();
    private static final long LENGTH = (long) PIECE.length * SmallHeapServer.PIECES;
    private static final String DIGEST = digest();

    @TempDir
    static Path directory;

    private static Swtpm tpm;
    private static TpmRelay relay;
    private static Service server;
    private static Path spills;
    private static int wide;
    private static int narrow;

    @Parameter
    String container;

    private final List<Socket> sockets = new ArrayList<>();

    @BeforeParameterizedClassInvocation
    static void start(String container) throws IOException {
        Path home = Files.createDirectory(directory.resolve(container));
        spills = Files.createDirectory(home.resolve("tmp"));
        tpm = Swtpm.start(home);
        relay = tpm.relay();
        server = Service.start(
                home,
                List.of(
                        Programs.java(),
                        "-Xmx256m",
                        "-XX:+UseG1GC",
                        "-XX:TieredStopAtLevel=" + (LOAD == 1 ? 1 : 4),
                        "-XX:+ExitOnOutOfMemoryError",
                        "-Djava.io.tmpdir=" + spills,
                        "-Dsporf.native.dir=" + home,
                        "-Dlogback.configurationFile=" + quietLog(home),
                        "-cp",
                        System.getProperty("java.class.path"),
                        SmallHeapServer.class.getName(),
                        container,
                        relay.device(),
                        System.getProperty("sporf.test.puzzles", "OFF")));
        wide = Integer.parseInt(server.awaitOutput("Wide (\\d+),"));
        narrow = Integer.parseInt(server.awaitOutput("narrow (\\d+)\\."));
    }

    @AfterParameterizedClassInvocation
    static void stop() {
        server.close();
        tpm.close();
    }

    @AfterEach
    void recovers() throws Exception {
        relay.release();
        hangUp();
        until(() -> openSpills() == 0 && ask("sending") == 0);
        assertThat(spills).isEmptyDirectory();
        assertThat(head(get(wide, sealOfAResponse()))).startsWith("HTTP/1.1 200");
        report("afterwards, heap %d MB", ask("heap") / MB);
        hangUp();
    }

    @Test
    void slowClientsAllGetTheirDownloads() throws Exception {
        // Each container has 200 threads, and needs one to tell its heap. The clients past those wait their turn.
        List<Socket> clients = crowd(Math.min(30 * LOAD, 180), wide, "/api/download");
        until(() -> answered(clients).size() == clients.size());
        long heap = ask("heap");
        report("%d downloads, heap %d MB, %d files", clients.size(), heap / MB, openSpills());
        assertThat(heap).isLessThan(96 * MB);
        clients.addAll(crowd(30 * LOAD - clients.size(), wide, "/api/download"));

        while (!clients.isEmpty()) {
            until(() -> !answered(clients).isEmpty());
            for (Socket client : answered(clients)) {
                assertThat(head(client)).startsWith("HTTP/1.1 200").contains(DIGEST, "Content-Length: " + LENGTH);
                for (int i = 0; i < SmallHeapServer.PIECES; i++) {
                    assertThat(Arrays.mismatch(client.getInputStream().readNBytes(PIECE.length), PIECE))
                            .isNegative();
                }
                clients.remove(client);
            }
        }
    }

    @Test
    void aBodyIsFreedHoweverItsRequestEnds() throws Exception {
        spendTheMemory();

        Map<String, Integer> endings =
                Map.of("exception", 500, "error", 500, "sendError", 409, "reset", 200, "timeout", 500, "complete", 200);
        for (var ending : endings.entrySet()) {
            try (Socket client = get(wide, "/api/download?" + ending.getKey())) {
                assertThat(head(client)).as(ending.getKey()).startsWith("HTTP/1.1 " + ending.getValue());
            }
            await(ending.getKey()).pollInterval(Duration.ofMillis(10)).until(() -> openSpills() == 0);
        }

        assertThat(body(upload(SmallHeapServer.PIECES))).isEqualTo(LENGTH);
        until(() -> openSpills() == 0);
        Socket unfinished = upload(SmallHeapServer.PIECES - 1);
        until(() -> openSpills() == 1);
        assertThat(Files.getPosixFilePermissions(spillDescriptors().get(0))).containsOnly(OWNER_READ, OWNER_WRITE);
        unfinished.close();
    }

    @Test
    void withoutItsDirectoryOnlyWhatNeedsItFails() throws Exception {
        spendTheMemory();
        Files.delete(spills);
        try {
            Socket refused = get(wide, "/api/download");
            assertThat(head(refused))
                    .startsWith("HTTP/1.1 500")
                    .contains("Signature:")
                    .doesNotContain(DIGEST);
            assertThat(server.output()).contains("NoSuchFileException: " + spills);
            assertThat(head(get(wide, "/api/small"))).startsWith("HTTP/1.1 200");

            Socket uploader = upload(0);
            try {
                for (int i = 0; i < SmallHeapServer.PIECES; i++) {
                    uploader.getOutputStream().write(PIECE);
                }
            } catch (IOException refusedMidway) {
                // The answer has come before the rest was wanted.
            }
            assertThat(head(uploader)).startsWith("HTTP/1.1 503").contains("Retry-After: 1");
        } finally {
            Files.createDirectory(spills);
        }
    }

    @Test
    void whileTheTpmStallsEachGetsItsSealOrARefusal() throws Exception {
        long files = ManagementFactory.getPlatformMXBean(UnixOperatingSystemMXBean.class)
                .getMaxFileDescriptorCount();
        Programs.assume(files >= 8192, "Too few files may be open: run ulimit -n 8192");
        long idle = ask("heap");
        relay.hold();
        String seal = sealOfAResponse();
        Map<String, Integer> answers = new TreeMap<>();
        List<Socket> waiting = new ArrayList<>();

        // In waves, for want of file descriptors. The refused stay connected until the heap has been measured.
        for (int wave = 0; wave < LOAD; wave++) {
            long began = System.nanoTime();
            waiting.addAll(crowd(3000, wide, seal));
            until(() -> waiting.size() - answered(waiting).size() <= 512);
            long millis = (System.nanoTime() - began) / 1_000_000;
            long heap = ask("heap");
            List<Socket> refused = answered(waiting);
            waiting.removeAll(refused);
            report("wave of %d ms, %d wait, heap %d MB from %d", millis, waiting.size(), heap / MB, idle / MB);
            assertThat(heap - idle).isLessThan(96 * MB);
            tally(refused, answers);
        }
        relay.release();
        tally(waiting, answers);

        report("%s", answers);
        assertThat(answers.get("200")).isBetween(1, 512);
    }

    @Test
    void topicsHoldLittleForSubscribersThatDoNotRead() throws Exception {
        int subscribers = 300 * Math.min(LOAD, 3); // The container's own buffers for more do not fit.
        var unused = crowd(subscribers, narrow, "/api/subscribe?0");
        until(() -> ask("subscribers?0") == subscribers);
        long connected = ask("heap");
        assertThat(head(get(wide, "/plain/publish?0"))).startsWith("HTTP/1.1 200");
        long idle = ask("heap");
        assertThat(idle - connected)
                .as("the container's buffers, and no copies")
                .isLessThan(subscribers * 100_000L);

        for (int message = 0; message < 64 * LOAD; message++) {
            try (Socket publisher = get(wide, "/plain/publish?" + message / 16)) {
                assertThat(head(publisher)).startsWith("HTTP/1.1 200");
            }
        }
        long heap = ask("heap");
        report("%d subscribers, %d topics, heap %d MB from %d", subscribers, 4 * LOAD, heap / MB, idle / MB);
        assertThat(heap - idle).isLessThan(48 * MB);
        assertThat(ask("subscribers?0")).isZero();
        assertThat(head(get(narrow, "/api/small"))).startsWith("HTTP/1.1 200");
    }

    @Test
    void stuckStreamsTakeBoundedThreadsAndLeaveOthersTheirHeartbeats() throws Exception {
        var unused = crowd(20, narrow, "/api/events");
        until(() -> ask("stuck") >= 20);
        awaitHeartbeats("/api/events");

        List<Socket> many = crowd(100 * LOAD, narrow, "/api/events");
        until(() -> answered(many).size() == many.size() && ask("stuck") >= 64);
        awaitHeartbeats("/api/subscribe?quiet");
        long threads = ask("threads");
        report("%d stuck streams, %d threads, heap %d MB", 20 + many.size(), threads, ask("heap") / MB);
        assertThat(ask("stuck")).isEqualTo(64);
        assertThat(threads).isLessThanOrEqualTo(91);

        hangUp();
        awaitHeartbeats("/api/events");
    }

    /** Two bodies fill the budget, so it fails if an earlier test has not had all of its memory back. */
    private void spendTheMemory() throws IOException {
        for (int i = 0; i < 2; i++) {
            assertThat(head(get(wide, "/api/at-once"))).startsWith("HTTP/1.1 200");
        }
        assertThat(openSpills()).isZero();
    }

    private void awaitHeartbeats(String target) throws IOException {
        try (Socket reader = get(wide, target)) {
            for (int i = 0; i < 3; i++) {
                assertThat(readUntil(reader.getInputStream(), "\n\n")).contains("sporf: seq=");
            }
        }
    }

    private static void tally(List<Socket> clients, Map<String, Integer> answers) throws IOException {
        for (Socket client : clients) {
            String head = readUntil(new BufferedInputStream(client.getInputStream(), 1024), "\r\n\r\n");
            String status = head.substring(9, 12);
            if (!status.equals("200")) {
                assertThat(status).as(head).isEqualTo(head.contains("Sporf-Puzzle:") ? "429" : "503");
                assertThat(head).contains("Retry-After: 1", "Connection: close");
            }
            answers.merge(status, 1, Integer::sum);
            client.close();
        }
    }

    private String sealOfAResponse() throws IOException {
        return field(head(get(wide, "/api/small")), "X-Attest-URL");
    }

    private long ask(String figure) throws IOException {
        try (Socket client = get(wide, "/plain/" + figure)) {
            return body(client);
        }
    }

    private List<Socket> crowd(int size, int port, String target) throws IOException {
        List<Socket> crowd = new ArrayList<>();
        while (crowd.size() < size) {
            crowd.add(get(port, target));
        }
        return crowd;
    }

    private Socket upload(int pieces) throws IOException {
        Socket client =
                send(wide, "POST /api/upload", "Content-Length: " + LENGTH + "\r\nContent-Digest: " + DIGEST + "\r\n");
        for (int i = 0; i < pieces; i++) {
            client.getOutputStream().write(PIECE);
        }
        return client;
    }

    private Socket get(int port, String target) throws IOException {
        return send(port, "GET " + target, "");
    }

    private Socket send(int port, String line, String fields) throws IOException {
        Socket client = new Socket();
        sockets.add(client);
        if (port == narrow) {
            client.setReceiveBufferSize(1024);
        }
        client.setSoTimeout(25_000);
        client.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
        String head = line + " HTTP/1.1\r\nHost: localhost\r\nSporf-Nonce: " + Nonces.next() + "\r\n" + fields + "\r\n";
        client.getOutputStream().write(head.getBytes(US_ASCII));
        return client;
    }

    private void hangUp() throws IOException {
        for (Socket socket : sockets) {
            socket.close();
        }
        sockets.clear();
    }

    @SuppressWarnings("AnnotateFormatMethod") // The annotation is not on the class path.
    private void report(String format, Object... figures) {
        System.out.println(container + ": " + format.formatted(figures));
    }

    private static List<Socket> answered(List<Socket> clients) throws IOException {
        List<Socket> answered = new ArrayList<>();
        for (Socket client : clients) {
            if (client.getInputStream().available() > 0) {
                answered.add(client);
            }
        }
        return answered;
    }

    private static long body(Socket client) throws IOException {
        int length = Integer.parseInt(field(head(client), "Content-Length"));
        return Long.parseLong(new String(client.getInputStream().readNBytes(length), US_ASCII));
    }

    private static String head(Socket client) throws IOException {
        return readUntil(client.getInputStream(), "\r\n\r\n");
    }

    private static String field(String head, String name) {
        assertThat(head).contains(name + ": ");
        int start = head.indexOf(name + ": ") + name.length() + 2;
        return head.substring(start, head.indexOf('\r', start));
    }

    private static String readUntil(InputStream in, String end) throws IOException {
        StringBuilder text = new StringBuilder();
        while (text.indexOf(end, text.length() - end.length()) < 0) {
            int next = in.read();
            if (next < 0) {
                throw new IOException("Closed after \"" + text + "\". The server said: " + server.output());
            }
            text.append((char) next);
        }
        return text.toString();
    }

    private static long openSpills() throws IOException {
        return spillDescriptors().size();
    }

    private static List<Path> spillDescriptors() throws IOException {
        List<Path> found = new ArrayList<>();
        try (Stream<Path> open = Files.list(Path.of("/proc/" + server.pid() + "/fd"))) {
            for (Path descriptor : open.toList()) {
                try {
                    if (Files.readSymbolicLink(descriptor).startsWith(spills)) {
                        found.add(descriptor);
                    }
                } catch (NoSuchFileException closed) {
                    // It is no longer open.
                }
            }
        }
        return found;
    }

    private static void until(Callable<Boolean> condition) {
        await().pollInSameThread()
                .pollInterval(Duration.ofMillis(20))
                .atMost(Duration.ofSeconds(20 + 10L * LOAD))
                .until(condition);
    }

    private static Path quietLog(Path home) throws IOException {
        return Files.writeString(home.resolve("logback.xml"), """
                <configuration>
                  <appender name="out" class="ch.qos.logback.core.ConsoleAppender">
                    <encoder><pattern>%level %logger %message%n</pattern></encoder>
                  </appender>
                  <root level="warn"><appender-ref ref="out"/></root>
                </configuration>
                """);
    }

    private static String digest() {
        MessageDigest digest = Sha256.newDigest();
        for (int i = 0; i < SmallHeapServer.PIECES; i++) {
            digest.update(PIECE);
        }
        return "sha-256=:" + Base64.getEncoder().encodeToString(digest.digest()) + ":";
    }
}
