package dev.sporf.verifier.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sporf.PublishedFile;
import dev.sporf.internal.protocol.wire.Json;
import dev.sporf.internal.protocol.wire.JsonValue;
import dev.sporf.testing.Nginx;
import dev.sporf.testing.Programs;
import dev.sporf.testing.Service;
import dev.sporf.testing.TestServer;
import dev.sporf.verifier.internal.file.PartFile;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tomcat signs the metadata and nginx is the mirrors. What nginx will not do, Tomcat does under /plain. */
@Tag("slow")
class DownloadCommandTest {
    private static final String NAME = "disk 100%+.img";
    private static final int BLOCK = 16 << 10;
    private static final int SIZE = 400 * BLOCK + 5;
    private static final byte[] CONTENT = new byte[SIZE];
    private static final String MIRRORS = """
            server {
                listen 127.0.0.1:%d;
                root .;
                location /no-range/ { alias good/; max_ranges 0; }
                location /slow/ { alias good/; limit_rate 1k; }
                location /slow-content/ { alias good/; limit_rate_after 9k; limit_rate 1k; }
                location /moved/ { return 302 /good/; }
                location /busy/ { return 503; }
            }
            """;

    @TempDir
    static Path home;

    private static TestServer server;
    private static Nginx nginx;
    private static int port;
    private static Socket notListening;
    private static Path policy;
    private static PublishedFile published;
    private static String root;

    private final Queue<String> asked = new ConcurrentLinkedQueue<>();
    private volatile String metadata;
    private volatile TestServer.Handler scripted = this::serveRange;
    private Path output;
    private Path part;

    @BeforeAll
    static void start() throws IOException {
        notListening = new Socket();
        notListening.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
        port = Programs.freePort();
        nginx = Nginx.start(home, MIRRORS.formatted(port));
        server = TestServer.start(Files.createDirectory(home.resolve("origin")));
        policy = home.resolve("policy.json");
        Run.of("enroll", server.url(""), "--policy", policy, "--allow-software").exits(0);

        new Random(6).nextBytes(CONTENT);
        published = publish(CONTENT, 7);
        root = Json.parse(published.metadata()).get("root").text();
        published.copyTo(home.resolve("good"));
        damage("bad-5", root + "/" + NAME, 5 * BLOCK);
        damage("bad-300", root + "/" + NAME, 300 * BLOCK);
        damage("bad-tree", root + ".tree", 0);
    }

    @AfterAll
    static void stop() throws IOException {
        try (Socket dead = notListening;
                Nginx mirrors = nginx;
                TestServer origin = server) {}
    }

    @BeforeEach
    void serve(@TempDir Path directory) {
        output = directory.resolve("out");
        part = directory.resolve("out.sporf-part");
        metadata = published.metadata();
        server.handle((request, response) -> {
            if (request.getRequestURI().startsWith("/plain/")) {
                scripted.handle(request, response);
            } else {
                response.setStatus(request.getRequestURI().equals("/api/file") ? 200 : 404);
                response.getOutputStream().write(metadata.getBytes(UTF_8));
            }
        });
    }

    @Test
    void downloadsFromTheListedMirrorWithABarAndAReceipt() throws IOException {
        Path receipt = output.resolveSibling("receipt.json");
        Run run = download("--progress", "--receipt", receipt, "--min-revision", 7)
                .exits(0);

        assertWhole();
        assertThat(run.err()).contains("#] 100%", "sealed", "revision 7").doesNotContain("the mirror");
        Object[] verify = {"verify", receipt, "--policy", policy, "--file", output};
        assertThat(Run.of(verify).exits(0).out()).startsWith("sealed");
        Files.write(output, Arrays.copyOf(CONTENT, SIZE + 1));
        assertThat(Run.of(verify).exits(1).out()).contains("digest-mismatch");
        Files.write(output, changed(CONTENT, SIZE - 1));
        assertThat(Run.of(verify).exits(1).out()).contains("digest-mismatch");
    }

    @Test
    void asksSeveralMirrorsAtOnceAndTellsThemNoSecret() throws IOException {
        CountDownLatch one = new CountDownLatch(1);
        CountDownLatch two = new CountDownLatch(1);
        scripted = (request, response) -> {
            (request.getRequestURI().startsWith("/plain/one/") ? one : two).countDown();
            await().until(() -> one.getCount() + two.getCount() == 0);
            assertThat(request.getHeader("Test-User")).isNull();
            serveRange(request, response);
        };

        Run run = download(mirror("/plain/one"), mirror("/plain/two"), "-H", "Test-User: ada", "--subject", "ada");

        assertThat(run.exits(0).err()).doesNotContain("the mirror");
        assertWhole();
        download("-H", "Test-User: bob", "--subject", "ada").exits(1);
    }

    @Test
    void aLiarIsNamedAndLeavesTheOldFileAndABlockToFetchElsewhere() throws IOException {
        Files.writeString(output, "old");

        JsonValue line = download(mirror("bad-5"), "--json").exits(1).json();

        assertThat(line.get("reason").text()).isEqualTo("not-included");
        assertThat(line.get("faults").items()).singleElement().satisfies(fault -> {
            assertThat(fault.get("mirror").text()).isEqualTo(url("bad-5") + "/");
            assertThat(fault.get("lied").bool()).isTrue();
            assertThat(fault.get("detail").text()).startsWith("block 5 is");
        });
        assertThat(output).hasContent("old");

        download(mirror("/plain/one")).exits(0);
        assertWhole();
        assertThat(asked).containsExactly(range(5, 6));
    }

    @Test
    void aMirrorThatKeepsLyingIsDroppedAfterSixteenAnswers() throws IOException {
        byte[] earlier = CONTENT.clone();
        for (int block = 0; block < 80; block += 2) { // Each gap takes a request of its own.
            earlier[block * BLOCK] ^= 1;
        }
        Files.write(part, earlier);
        scripted = (request, response) -> {
            if (request.getRequestURI().endsWith(".tree")) {
                serveRange(request, response);
            } else {
                asked.add(request.getHeader("Range"));
                response.setStatus(206);
                response.getOutputStream().write(new byte[BLOCK]);
            }
        };

        assertThat(download(mirror("/plain/one")).exits(1).err()).contains("lied");

        assertThat(asked).as("its other connection may have one more under way").hasSizeBetween(16, 17);
        assertThat(output).doesNotExist();
    }

    @ParameterizedTest
    @CsvSource({"bad-5, bad-300", "bad-tree, bad-5"})
    void twoDamagedMirrorsMakeAWholeFile(String one, String other) throws IOException {
        download(mirror(one), mirror(other)).exits(0);
        assertWhole();
    }

    @Test
    void aTreeThatVouchesForOtherContentIsALie() throws IOException {
        PublishedFile other = publish(changed(CONTENT, 0), 7);
        Path forged = home.resolve("forged");
        other.copyTo(forged);
        String otherRoot = Json.parse(other.metadata()).get("root").text();
        Files.move(forged.resolve(otherRoot), forged.resolve(root));
        Files.move(forged.resolve(otherRoot + ".tree"), forged.resolve(root + ".tree"));

        assertThat(download(mirror("forged")).exits(1).err()).contains("forged/ lied: the tile");
        assertThat(output.getParent()).isEmptyDirectory();
    }

    @ParameterizedTest
    @CsvSource({
        "no-range, it ignores Range",
        "absent, it answered 404",
        "moved, redirects are not followed",
        "busy, it answered 503",
        "dead, cannot connect",
        "/plain/endless, more bytes than were asked for"
    })
    void aMirrorThatFailsIsNoLiarAndNoObstacle(String name, String detail) throws IOException {
        scripted = (request, response) -> {
            response.setStatus(206);
            for (int sent = 0; sent < 100; sent++) { // Until the client hangs up.
                response.getOutputStream().write(CONTENT);
            }
        };

        assertThat(download(mirror(name)).exits(3).err())
                .contains(url(name) + "/ failed", detail)
                .doesNotContain("lied");
        assertThat(output.getParent()).isEmptyDirectory();

        download(mirror(name), mirror("good")).exits(0);
        assertWhole();
    }

    @Test
    void aSlowMirrorIsOvertakenWithoutWaitingForItsTimeOut() throws IOException {
        download(mirror("slow-content"), mirror("good"), "--timeout", 3600).exits(0);
        assertWhole();
    }

    @Test
    void aMirrorThatAllButStopsIsGivenUp() throws IOException {
        assertThat(download(mirror("slow"), "--timeout", 1).exits(3).err()).contains("less than 16 KiB");
    }

    @Test
    void aMirrorThatFailsOnceIsAskedAgain() throws IOException {
        scripted = (request, response) -> {
            scripted = this::serveRange;
            response.setStatus(206);
        };

        assertThat(download(mirror("/plain/one")).exits(0).err()).contains("fewer bytes");
        assertWhole();
    }

    @Test
    void aKilledDownloadResumesAndKeepsOthersOutUntilThen() throws Exception {
        CountDownLatch killed = new CountDownLatch(1);
        scripted = (request, response) -> {
            if (request.getRequestURI().endsWith(".tree")
                    || request.getHeader("Range").startsWith("bytes=0-")) {
                serveRange(request, response);
            } else {
                await().atMost(2, TimeUnit.MINUTES).until(() -> killed.getCount() == 0);
            }
        };
        Object[] java = {Programs.java(), "-XX:TieredStopAtLevel=1", "-cp", Programs.classPath()};
        List<String> command = Run.words(java, Main.class.getName(), arguments("/api/file"), mirror("/plain/one"))
                .toList();
        try (Service first = Service.start(home, command)) {
            await().atMost(2, TimeUnit.MINUTES).until(() -> Files.exists(part) && Files.size(part) == 128 * BLOCK);
            assertThat(download().exits(2).err()).contains("another download");
        } finally {
            killed.countDown();
        }
        assertThat(output).doesNotExist();
        asked.clear();
        scripted = this::serveRange;

        download(mirror("/plain/one")).exits(0);

        assertWhole();
        assertThat(asked).isNotEmpty().noneMatch(range -> range.startsWith("bytes=0-"));
    }

    @Test
    void aPartOfAnotherRevisionGivesOnlyTheBlocksThatAreTheSame() throws IOException {
        Files.write(part, changed(Arrays.copyOf(CONTENT, SIZE + BLOCK), 200 * BLOCK));

        download(mirror("/plain/one")).exits(0);

        assertWhole();
        assertThat(asked).containsExactly(range(200, 201));
    }

    @Test
    void onlyAFileThatIsAlreadyRightNeedsNoMirror() throws IOException {
        Files.write(output, changed(CONTENT, 0));
        download(mirror("absent")).exits(3);
        Files.write(output, CONTENT);
        download(mirror("absent")).exits(0);
    }

    @ParameterizedTest
    @CsvSource({"0", "1", "16384", "16385"})
    void aSmallFile(int size) throws IOException {
        PublishedFile small = publish(Arrays.copyOf(CONTENT, size), 1);
        small.copyTo(home.resolve("good"));
        metadata = small.metadata();

        JsonValue line = download(mirror("no-range"), "--json").exits(0).json();

        assertThat(line.get("verdict").text()).isEqualTo("sealed");
        assertThat(line.get("file").get("size").number()).isEqualTo(size);
        assertThat(output).hasBinaryContent(Arrays.copyOf(CONTENT, size));
    }

    @Test
    void metadataThatWillNotDoFetchesNothing() {
        assertThat(download("--min-revision", 8).exits(1).err()).contains("stale", "revision 7");
        assertThat(Run.of(arguments("/api/other")).exits(3).err()).contains("answered 404");
        scripted = (request, response) -> response.getWriter().print(metadata);
        assertThat(Run.of(arguments("/plain/file")).exits(1).err()).contains("unsigned");
        metadata = "{}";
        assertThat(download().exits(1).err()).contains("not a file's metadata");
        assertThat(output.getParent()).isEmptyDirectory();
    }

    @Test
    void wrongUsage() throws IOException {
        assertThat(download("--mirror", url("good") + "?a").exits(2).err()).contains("a mirror is");
        assertThat(download("--timeout", 0).exits(2).err()).contains("timeout");
        assertThat(download("--receipt", output).exits(2).err()).contains("different files");
        try (PartFile held = PartFile.open(output, SIZE)) {
            assertThat(download().exits(2).err()).contains("another download");
        }
        Path elsewhere = Files.writeString(output.resolveSibling("elsewhere"), "kept");
        Files.createSymbolicLink(part, elsewhere);
        download().exits(2);
        assertThat(elsewhere).hasContent("kept");
    }

    private Run download(Object... options) {
        return Run.of(arguments("/api/file"), options);
    }

    private Object[] arguments(String path) {
        return new Object[] {"download", server.url(path), "--policy", policy, "-o", output};
    }

    private void assertWhole() throws IOException {
        assertThat(Arrays.mismatch(Files.readAllBytes(output), CONTENT)).isEqualTo(-1);
        assertThat(part).doesNotExist();
    }

    private void serveRange(HttpServletRequest request, HttpServletResponse response) throws IOException {
        boolean isTree = request.getRequestURI().endsWith(".tree");
        byte[] file = isTree ? Files.readAllBytes(home.resolve("good/" + root + ".tree")) : CONTENT;
        if (!isTree) {
            asked.add(request.getHeader("Range"));
        }
        String[] range = request.getHeader("Range").split("[=-]", -1);
        int first = Integer.parseInt(range[1]);
        response.setStatus(206);
        response.getOutputStream().write(file, first, Integer.parseInt(range[2]) - first + 1);
    }

    private static String range(int firstBlock, int endBlock) {
        return "bytes=" + firstBlock * BLOCK + "-" + (endBlock * BLOCK - 1);
    }

    private static Object[] mirror(String name) {
        return new Object[] {"--mirror", url(name)};
    }

    private static String url(String name) {
        if (name.startsWith("/")) {
            return server.url(name).toString();
        }
        return "http://127.0.0.1:" + (name.equals("dead") ? notListening.getLocalPort() : port) + "/" + name;
    }

    private static PublishedFile publish(byte[] content, int revision) throws IOException {
        return PublishedFile.builder(Files.write(Files.createTempFile(home, "source", ""), content))
                .name(NAME)
                .revision(revision)
                .blockSize(BLOCK)
                .mirror(url("good"))
                .build();
    }

    private static void damage(String mirror, String file, int at) throws IOException {
        published.copyTo(home.resolve(mirror));
        Path copy = home.resolve(mirror).resolve(file);
        Files.write(copy, changed(Files.readAllBytes(copy), at));
    }

    private static byte[] changed(byte[] bytes, int at) {
        byte[] copy = bytes.clone();
        copy[at] ^= 1;
        return copy;
    }
}
