package dev.sporf.verifier;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpExchange;
import dev.sporf.internal.protocol.merkle.Leaves;
import dev.sporf.internal.protocol.stream.Block;
import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.Encoder;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.Sha256;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.time.Clock;
import java.time.ZoneOffset;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Sources on-line: what is fetched through the gateway, and what is remembered. */
@Timeout(60)
class RelayedSourcesTest extends OnLineFixture {
    private static final String RELAY = "/sporf/v1/sources/";

    private final Chain chain = new Chain(site);
    private final Publishing publishing = new Publishing(Site.NOW);
    private ScriptedServer stock;
    private ScriptedServer depot;
    private volatile Consumer<String> onRelay = path -> {};

    @BeforeEach
    void startBackEnds() throws IOException {
        stock = new ScriptedServer(chain.stock);
        depot = new ScriptedServer(chain.depot);
        server.script(RELAY, this::relay);
        list(chain.ofStock(), chain.ofDepot());
    }

    @AfterEach
    void stopBackEnds() {
        stock.close();
        depot.close();
    }

    @Override
    SporfClient.Builder builder() {
        return builder(Policy.parse(chain.policyJson()));
    }

    @Test
    void allProofsAreAskedForAtOnceAndEndInOneReceipt() throws Exception {
        CountDownLatch keys = new CountDownLatch(2);
        CountDownLatch seals = new CountDownLatch(3);
        onRelay = path -> {
            if (!path.contains("/measurements/")) {
                meet(path.contains("/keys/") ? keys : seals);
            }
        };
        server.script(ScriptedServer.SEALS, exchange -> {
            meet(seals);
            server.honestly(exchange);
        });

        VerifiedResponse provisional = get();
        assertThat(provisional.sources().get(0).outcome()).isEqualTo(Verdict.Outcome.PROVISIONAL);
        VerifiedResponse sealed = provisional.awaitSeal();

        assertThat(SporfJs.assertAgrees(sealed.receipt().toJson(), chain.policyJson()))
                .isEqualTo(sealed.verdict().toJson())
                .startsWith("{\"verdict\":\"sealed\"")
                .contains("depot-1");
        get();
        assertThat(depot.seen(ScriptedServer.KEYS)).hasSize(1);
    }

    @Test
    void unknownCodeInTheFarthestFailsTheSealAndThenTheKey() throws Exception {
        VerifiedResponse provisional = get();
        chain.depot.web.application.add(Host.entry("unknown.jar"));

        assertRejected(provisional::awaitSeal, Reason.MEASUREMENT_NOT_ALLOWED);
        assertThatThrownBy(() -> send(builder().build())).isInstanceOfSatisfying(RejectedException.class, e -> {
            SourceVerdict farthest = e.verdict().sources().get(0).sources().get(0);
            assertThat(farthest.machine()).hasValue("depot-1");
            assertThat(farthest.reason()).hasValue(Reason.MEASUREMENT_NOT_ALLOWED);
        });
    }

    @Test
    void aKeyThatPassedForOneOriginCountsForNoOther() throws Exception {
        get();
        Chain.Call posing = chain.ofStock();
        posing.origin = Chain.DEPOT;
        list(posing);

        assertRejected(this::get, Reason.WRONG_ORIGIN);
    }

    @Test
    void aDemandIsForTheFirstHopAloneThoughItsEpochPassedAsASources() throws Exception {
        SporfClient client = builder(Policy.parse(chain.policyJson()).withAnyOrigin())
                .release("1.0")
                .build();
        assertThat(send(client).awaitSeal().state()).isEqualTo(State.SEALED);
        String sameEpoch = chain.stock.keyProof().toJson().toString();
        stock.script(ScriptedServer.KEYS, exchange -> ScriptedServer.answer(exchange, 200, sameEpoch));
        Chain.Call other = chain.ofStock();
        other.origin = "http://" + stock.authority();
        list(other);
        send(client);

        assertRejected(() -> client.send(stock.request("/api").build()), Reason.WRONG_RELEASE);
    }

    @Test
    void aForgottenSealIsExpired() throws Exception {
        depot.script(ScriptedServer.SEALS, exchange -> ScriptedServer.answer(exchange, 410, ""));

        assertThatThrownBy(get()::awaitSeal).isInstanceOfSatisfying(UnavailableException.class, e -> {
            assertThat(e.isExpired()).isTrue();
            assertThat(e.verdict().sources().get(0).toString()).contains("depot.internal unavailable (expired)");
        });
    }

    @Test
    void theDeepestReportIsBlamed() {
        list(
                "\"https://a\";via=\"a\";failed=rejected",
                "\"https://b\";via=\"b\";depth=2;failed=rejected;reason=unsigned");

        assertThatThrownBy(this::get).hasMessageContaining("source-rejected: the source https://b: ");
    }

    @Test
    void aNewPolicyJudgesSourcesAgain() throws Exception {
        SporfClient client = following();
        VerifiedResponse provisional = send(client);
        chain.depotJar = "next.jar";
        publish(2);

        assertRejected(provisional::awaitSeal, Reason.MEASUREMENT_NOT_ALLOWED);
        assertRejected(() -> send(client), Reason.MEASUREMENT_NOT_ALLOWED);
    }

    @Test
    void aPolicyThatCuresASourceIsTheReceipts() throws Exception {
        chain.depotJar = "next.jar";
        SporfClient client = following();
        assertRejected(() -> send(client), Reason.MEASUREMENT_NOT_ALLOWED);
        chain.depotJar = "shop.jar";
        serve(2);

        Receipt receipt = send(client).receipt();

        assertThat(Verifier.of(publishing.follower().build())
                        .verify(receipt, State.PROVISIONAL)
                        .verdict()
                        .policySequence())
                .hasValue(2L);
    }

    @Test
    void aStreamsEventsRestOnTheSourcesOfItsHead() throws Exception {
        server.script("/feed", exchange -> stream(exchange, server.onDraft));
        try (VerifiedStream stream =
                following().subscribe(server.request("/feed").build())) {
            VerifiedEvent event = stream.next().orElseThrow();
            assertThat(event.root()).isEqualTo(TrustRoot.FIRST_USE);
            assertThat(event.awaitSeal().verdict().sources().get(0).outcome()).isEqualTo(Verdict.Outcome.SEALED);

            chain.depotJar = "next.jar";
            publish(2);
            assertRejected(event::awaitSeal, Reason.MEASUREMENT_NOT_ALLOWED);
        }
    }

    @Test
    void aStreamIsNoWayRoundARule() {
        chain.require("http://" + server.authority(), "/feed", Chain.STOCK);
        server.script("/feed", exchange -> stream(exchange, draft -> {}));

        assertRejected(() -> client().subscribe(server.request("/feed").build()), Reason.SOURCE_MISSING);
    }

    private void list(Object... items) {
        String field =
                String.join(" ", List.of(items).stream().map(Object::toString).toList());
        server.onDraft = draft -> draft.field("sporf-sources", "list=(" + field + ")");
    }

    private void relay(HttpExchange exchange) throws IOException {
        String target = exchange.getRequestURI().toString();
        onRelay.accept(target);
        String rest = target.substring((RELAY + "stock/").length());
        boolean isFarther = rest.startsWith("sources/depot/");
        var connection = (HttpURLConnection) (isFarther ? depot : stock)
                .request("/sporf/v1/" + rest.replace("sources/depot/", ""))
                .build()
                .uri()
                .toURL()
                .openConnection();
        int status = connection.getResponseCode();
        try (InputStream body = status == 200 ? connection.getInputStream() : InputStream.nullInputStream()) {
            ScriptedServer.answer(exchange, status, body.readAllBytes());
        }
    }

    /** A head and one event. */
    private void stream(HttpExchange exchange, Consumer<Draft> change) throws IOException {
        Bytes id = Bytes.of(Host.hash("a stream").bytes());
        byte[] content = "data:one\n".getBytes(UTF_8);
        long created = now.getEpochSecond();
        byte[] signature = site.sign(new Encoder()
                .str("sporf-event-1")
                .raw(id.toArray())
                .u64(0)
                .u64(created)
                .hash(Sha256.of(content))
                .toArray());
        Hash base = Block.baseOfEvent(id, 0, created, Sha256.of(content));
        long leaf = site.record(Leaves.event(base, signature));
        Block block = new Block(Bytes.of(content), 0, created, site.key(7).id(), leaf, Bytes.of(signature), false);
        server.signed(exchange, change.andThen(head -> {
            head.noBody().field("content-type", "text/event-stream").field("sporf-stream", "id=:" + id + ":, next=0");
            head.parameters = head.parameters.replace("sporf-1", "sporf-stream-1");
            head.body = block.serialize();
        }));
    }

    private SporfClient following() {
        serve(1);
        return SporfClient.builder(publishing
                        .follower()
                        .at(server.request("/policy").build().uri())
                        .build())
                .clock(Clock.fixed(now, ZoneOffset.UTC))
                .build();
    }

    private void serve(long sequence) {
        byte[] envelope = publishing.sign(chain.policyJson(), sequence);
        server.script("/policy", exchange -> ScriptedServer.answer(exchange, 200, envelope));
    }

    /** And lets it fall due. */
    private void publish(long sequence) {
        serve(sequence);
        publishing.pass(60);
    }

    private VerifiedResponse send(SporfClient client) throws VerificationException {
        return client.send(server.request("/api").build());
    }

    /** No answer comes until all have been asked for. */
    private static void meet(CountDownLatch all) {
        all.countDown();
        ScriptedServer.waitFor(all);
    }
}
