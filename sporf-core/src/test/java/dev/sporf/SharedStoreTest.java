package dev.sporf;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.sporf.internal.epoch.store.RunProofs;
import dev.sporf.internal.protocol.log.LogName;
import dev.sporf.internal.protocol.merkle.MerkleTree;
import dev.sporf.internal.protocol.proof.DenseSeal;
import dev.sporf.internal.protocol.proof.Epoch;
import dev.sporf.internal.protocol.proof.EpochName;
import dev.sporf.internal.protocol.proof.KeyId;
import dev.sporf.internal.protocol.proof.Seal;
import dev.sporf.internal.protocol.wire.Encoder;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.Json;
import dev.sporf.internal.protocol.wire.RunId;
import dev.sporf.internal.protocol.wire.Sha256;
import dev.sporf.testing.TestServer;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/** One node signs, and another is asked. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
@Tag("slow")
class SharedStoreTest {
    private static final HttpClient CLIENT = HttpClient.newHttpClient();

    @TempDir
    static Path directory;

    private static final MapStore store = new MapStore();
    private static TestServer signer;
    private static TestServer other;
    private RunProofs run;

    @BeforeAll
    static void start() throws IOException {
        signer = node("signer");
        other = node("other");
    }

    @BeforeEach
    void beginARun() throws IOException {
        signer.sporf().stop();
        store.written.clear();
        signer.sporf().start();
        List<RunProofs> runs =
                ((InProcess) signer.sporf().frontend().backend()).node().store().runs();
        run = runs.get(runs.size() - 1);
    }

    @AfterAll
    static void stop() throws IOException {
        signer.close();
        other.close();
    }

    @Test
    void tilesAreWrittenOnceAndReadAFewAtATime() {
        grow(5000);
        grow(5000);
        store.read.clear();

        Seal seal = Seal.read(Json.parse(ask(seal(4100)).join().body()));

        assertThat(seal.leaves()
                        .get(0)
                        .proves(leaf(4100), seal.epoch().size(), seal.epoch().root()))
                .isTrue();
        assertThat(store.read).filteredOn(name -> name.startsWith(key("tile:"))).hasSize(2);
        assertThat(store.written)
                .filteredOn(name -> name.startsWith(key("tile:")))
                .hasSize(10_000 / 64 + 2)
                .doesNotHaveDuplicates();
        assertThat(store.entries.get(key("tile:0:0")).lifetime()).isEqualTo(Duration.ofSeconds(60));
        assertThat(store.entries.get(key("head")).lifetime()).isEqualTo(Duration.ofSeconds(150));
    }

    @Test
    void anotherNodeGivesADenseSeal() {
        grow(500);
        Epoch held = Seal.read(Json.parse(own(seal(70)))).epoch();

        String answer =
                ask(seal(400) + "&leaf=70&have=" + EpochName.of(held)).join().body();

        Seal seal = DenseSeal.read(answer.getBytes(ISO_8859_1), List.of(400L, 70L), Optional.of(held));
        assertThat(answer).doesNotContain("\"pcrs\"");
        assertThat(seal.leaves())
                .hasSize(2)
                .allMatch(path -> path.proves(
                        leaf(path.index()), seal.epoch().size(), seal.epoch().root()));
    }

    @Test
    void aPendingLeafIsWaitedForWhileWhatNeverWasIsRefused() {
        MerkleTree tree = run.tree();
        CompletableFuture<HttpResponse<String>> pending;
        store.refusesDemands = true; // So this leaf waits for the next refresh.
        do {
            pending = ask(seal(tree.append(leaf(tree.size()))));
            List<CompletableFuture<HttpResponse<String>>> never = List.of(
                    ask(seal(tree.size())),
                    ask("keys/" + run.id() + ".99"),
                    ask("keys/" + RunId.random() + ".0"),
                    ask("measurements/" + run.id() + "/application?from=9000&to=9001"));
            assertThat(never)
                    .allSatisfy(answer -> assertThat(answer.join().statusCode()).isEqualTo(404));
        } while (run.isSealed());

        assertThat(pending).isNotDone();
        store.refusesDemands = false;
        assertThat(pending.join().statusCode()).isEqualTo(200);
    }

    @Test
    void aSealThatIsAskedOfAnotherNodeIsQuotedThenAndNoSooner() {
        for (int round = 0; round < 2; round++) {
            store.entries.remove(key("demand")); // As it would expire.
            String seal = sign();
            store.read.clear();
            await().until(() ->
                    store.read.stream().filter(key("demand")::equals).count() > 2);
            assertThat(run.isSealed()).isFalse();

            assertThat(status(seal)).as("long before the refresh").isEqualTo(200);
        }
    }

    @Test
    void onlyTheSecondHeadAfterARequestShowsThatALeafNeverWas() {
        signer.sporf().stop(); // The test writes the heads from here on.
        writeHead(1000);
        CompletableFuture<HttpResponse<String>> answer = ask(seal(500));
        awaitReadsOfTheHead();

        writeHead(1001);
        awaitReadsOfTheHead();
        assertThat(answer).isNotDone();

        writeHead(1002);
        assertThat(answer.join().statusCode()).isEqualTo(404);
    }

    @Test
    void whatTheSignerHasForgottenIsGone() {
        grow(200);
        run.tree().forgetBefore(100);
        run.forgetKey(new KeyId(run.id(), 0));
        grow(1);

        assertThat(ask(seal(99) + "&leaf=100").join().body()).contains("\"status\":410", "\"forgotten\":[99]");
        assertThat(status(seal(100))).isEqualTo(200);
        assertThat(status("keys/" + run.id() + ".0")).isEqualTo(410);
    }

    @Test
    void aStoppedNodesProofsLastUntilTheyExpire() {
        grow(200);
        signer.sporf().stop();

        for (String resource : List.of(seal(70), "keys/" + run.id() + ".0")) {
            assertThat(ask(resource).join().body()).isEqualTo(own(resource));
        }
        assertThat(status(seal(run.tree().size()))).isEqualTo(404);
        store.entries.remove(key("tile:0:1"));
        assertThat(ask(seal(70) + "&leaf=3").join().body()).contains("\"forgotten\":[70]");
    }

    @Test
    void aLogIsServedInAnyRangeAsItGrows() throws Exception {
        for (int count : new int[] {1030, 5}) {
            for (int i = 0; i < count; i++) {
                signer.sporf().measure("plugin-" + count + "-" + i, new byte[] {(byte) i});
            }
            grow(1);
            long logged = run.snapshot()
                    .orElseThrow()
                    .keys()
                    .epoch()
                    .attestation()
                    .log(LogName.APPLICATION)
                    .count();
            for (String range : List.of("from=0&to=1024", "from=1024&to=" + logged, "from=1000&to=1026")) {
                String resource = "measurements/" + run.id() + "/application?" + range;
                HttpResponse<String> shared = ask(resource).join();
                assertThat(shared.body()).isEqualTo(own(resource));
                assertThat(shared.headers().firstValue("Cache-Control")).hasValue("private, max-age=10");
                var packed = new Wire(other).get("/sporf/v1/" + resource, "Accept-Encoding", "gzip");
                assertThat(Wire.header(packed, "Content-Encoding")).isEqualTo("gzip");
                assertThat(new GZIPInputStream(new ByteArrayInputStream(packed.body())))
                        .hasBinaryContent(shared.body().getBytes(ISO_8859_1));
            }
        }
        assertThat(status("measurements/" + run.id() + "/application?from=0&to=4097"))
                .isEqualTo(400);
    }

    @Test
    void damageIsRefusedAndNeverPassedOn() {
        grow(200);
        signer.sporf().stop();
        String keyProof = "keys/" + run.id() + ".0";

        assertDamaged("tile:0:1", seal(70), tile -> "x".repeat(tile.length()));
        assertDamaged("head", seal(70), head -> "rubbish");
        assertDamaged(
                "head",
                seal(70),
                head -> head.replace(run.id().hex(), RunId.random().hex()));
        assertDamaged("head", seal(70), head -> head.replace("\"edge\":[", "\"edge\":[],\"old\":["));
        assertDamaged("head", keyProof, head -> head.replace("\"notAfter\":", "\"notAfter\":9"));
        assertDamaged("application:0", "measurements/" + run.id() + "/application?from=0&to=1", log -> "x".repeat(99));
    }

    @Test
    @Order(Integer.MAX_VALUE) // For a while afterwards, the nodes call no run unknown.
    void anOutageStopsNoSigningAndIsCaughtUpOn() {
        store.down = true;
        String seal = sign();

        assertThat(own(seal)).contains("\"leaves\"");
        await().until(() -> signer.sporf().status().storeTrouble().orElse("").contains("no route"));
        await().until(() -> other.sporf().status().storeTrouble().isPresent());
        assertThat(ask(seal).join().body()).contains("\"status\":503").doesNotContain("store.internal");

        store.entries.clear();
        store.down = false;
        CompletableFuture<HttpResponse<String>> ofSlowerNode = ask("keys/" + RunId.random() + ".0");
        assertThat(status(seal)).isEqualTo(200);
        assertThat(status("measurements/" + run.id() + "/application?from=0&to=1"))
                .isEqualTo(200);
        assertThat(ofSlowerNode.join().statusCode()).isEqualTo(503);
        assertThat(signer.sporf().status().storeTrouble()).isEmpty();
    }

    @Test
    void waitersAreBounded() {
        signer.sporf().stop(); // Nobody is answered until the test writes more heads.
        writeHead(1000);
        List<CompletableFuture<HttpResponse<String>>> waiters =
                Stream.generate(() -> ask(seal(500))).limit(6).toList();

        await().until(() -> waiters.stream().anyMatch(CompletableFuture::isDone));
        awaitReadsOfTheHead();
        writeHead(1001);
        awaitReadsOfTheHead();
        writeHead(1002);
        assertThat(waiters.stream().map(waiter -> waiter.join().statusCode()))
                .containsExactlyInAnyOrder(404, 404, 404, 404, 404, 503);
    }

    @Test
    void thePapersSchemesAreRefused() {
        assertThatThrownBy(() -> SporfSettings.builder()
                        .scheme("ghr-dl2")
                        .sharedStore(store)
                        .build())
                .hasMessageContainingAll("sporf.store", "ghr-dl2", "sticky routing");
    }

    private void writeHead(int serial) {
        String head = new String(store.entries.get(key("head")).value(), ISO_8859_1)
                .replaceFirst("\\d+", String.valueOf(serial))
                .replace("\"ended\":true", "\"ended\":false");
        store.replace(key("head"), head.getBytes(ISO_8859_1));
    }

    private void awaitReadsOfTheHead() {
        store.read.clear();
        await().until(() -> store.read.stream().filter(key("head")::equals).count() > 3);
    }

    private void assertDamaged(String name, String resource, UnaryOperator<String> damage) {
        byte[] sound = store.entries.get(key(name)).value();
        await().until(() -> status(resource) == 200);
        // A head is read again at once only if it opens differently.
        String damaged = damage.apply(new String(sound, ISO_8859_1)).replace("{\"serial\":", "{\"serial\":1");
        store.replace(key(name), damaged.getBytes(ISO_8859_1));
        await().until(() -> ask(resource).join().body().contains("is damaged"));
        store.replace(key(name), sound);
    }

    /** Returns once the other node can seal the new leaves. */
    private void grow(int leaves) {
        MerkleTree tree = run.tree();
        for (int i = 1; i < leaves; i++) {
            tree.append(leaf(tree.size()));
        }
        assertThat(status(sign())).isEqualTo(200);
    }

    private static TestServer node(String name) throws IOException {
        Path home = directory.resolve(name);
        SporfSettings.Builder settings = TestServer.settings(home).refresh(Duration.ofSeconds(19));
        return TestServer.start(home, settings.sharedStore(store).maxWaiting(5).build());
    }

    private String sign() {
        String url = get(signer, "/api/a")
                .join()
                .headers()
                .firstValue("X-Attest-URL")
                .orElseThrow();
        return url.substring("/sporf/v1/".length());
    }

    private String seal(long leaf) {
        return "seals/" + run.id() + "?leaf=" + leaf;
    }

    private String key(String name) {
        return "sporf:1:{" + run.id() + "}:" + name;
    }

    private int status(String resource) {
        return ask(resource).join().statusCode();
    }

    private String own(String resource) {
        return get(signer, "/sporf/v1/" + resource).join().body();
    }

    private CompletableFuture<HttpResponse<String>> ask(String resource) {
        return get(other, "/sporf/v1/" + resource);
    }

    private static CompletableFuture<HttpResponse<String>> get(TestServer node, String target) {
        HttpRequest request = HttpRequest.newBuilder(node.url(target)).build();
        return CLIENT.sendAsync(request, HttpResponse.BodyHandlers.ofString(ISO_8859_1));
    }

    private static Hash leaf(long index) {
        return Sha256.of(new Encoder().u64(index).toArray());
    }
}
