package dev.sporf.verifier;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.sporf.SporfTopic;
import dev.sporf.testing.TestServer;
import dev.sporf.verifier.internal.fetch.BlockFeed;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Streams and topics of the real filter, on Tomcat. */
@Timeout(60)
@Tag("slow")
class StreamsTest {
    private static final HttpClient PLAIN = HttpClient.newHttpClient();

    private static TestServer server;
    private static StreamRelay relay;
    private static Policy policy;
    private static SporfClient client;
    private static SporfClient relayed;
    private static volatile SporfTopic topic;

    @BeforeAll
    static void start(@TempDir Path directory) throws Exception {
        var settings = TestServer.settings(directory).heartbeat(Duration.ofHours(1));
        server = TestServer.start(directory, settings.build()).handle(StreamsTest::answer);
        policy = Policy.trustOnFirstUse(server.url(""));
        client = SporfClient.of(policy);
        relay = new StreamRelay();
        relayed = SporfClient.builder(policy).httpClient(relay.client()).build();
    }

    @AfterAll
    static void stop() throws IOException {
        relay.close();
        server.close();
    }

    @BeforeEach
    void reset() {
        topic = SporfTopic.create(4);
        relay.change = blocks -> {};
    }

    private static void answer(HttpServletRequest request, HttpServletResponse response)
            throws IOException, ServletException {
        String route = request.getPathInfo();
        if (route.equals("/topic")) {
            topic.subscribe(request, response);
            return;
        }
        response.setContentType(route.equals("/text") ? "text/plain" : "text/event-stream");
        response.setStatus(Map.of("/missing", 404, "/busy", 503).getOrDefault(route, 200));
        if (route.equals("/nonce")) {
            response.getOutputStream()
                    .write(("id:\u00e9\ndata:" + request.getHeader("Sporf-Nonce") + "\n\n").getBytes(UTF_8));
            return;
        }
        response.getWriter().print("data:one\n\ndata:two\r\n\r\ndata:three\n\n");
        if (route.equals("/unflushed")) {
            return;
        }
        response.flushBuffer();
        switch (route) {
            case "/open" -> request.startAsync().setTimeout(0);
            case "/time-out" -> request.startAsync().setTimeout(1);
            case "/unfinished" -> response.getWriter().print("data:four\n");
            case "/failing" -> {
                response.getWriter().close();
                throw new ServletException("on purpose");
            }
            default -> {}
        }
    }

    @ParameterizedTest
    @CsvSource({
        "/events, ended",
        "/unflushed, ended",
        "/failing, unavailable",
        "/unfinished, unavailable",
        "/time-out, unavailable"
    })
    void onlyAHandlerThatFinishesEndsItsStream(String route, String outcome) throws Exception {
        assertThat(read(client.subscribe(get(route).build()))).containsExactly("one", "two", "three", outcome);
    }

    @Test
    void aChangedEventIsRejected() throws Exception {
        assertThat(readChanged(blocks -> blocks.set(1, blocks.get(1).replace("data:two", "data:too"))))
                .containsExactly("one", "bad-signature");
    }

    @Test
    void aDroppedEventIsRejected() throws Exception {
        assertThat(readChanged(blocks -> blocks.remove(1))).containsExactly("one", "out-of-order");
        assertThat(readChanged(blocks -> blocks.remove(2))).containsExactly("one", "two", "out-of-order");
    }

    @Test
    void reorderedEventsAreRejected() throws Exception {
        assertThat(readChanged(blocks -> Collections.swap(blocks, 1, 2))).containsExactly("one", "out-of-order");
    }

    @Test
    void aReplayedEventIsRejected() throws Exception {
        assertThat(readChanged(blocks -> blocks.add(1, blocks.get(0)))).containsExactly("one", "out-of-order");
    }

    @Test
    void anotherStreamsEventOrEndIsRejected() throws Exception {
        List<String> others =
                StreamRelay.blocks(PLAIN.send(get("/events").build(), HttpResponse.BodyHandlers.ofString())
                        .body());

        assertThat(readChanged(blocks -> blocks.set(1, others.get(1)))).containsExactly("one", "bad-signature");
        assertThat(readChanged(blocks -> blocks.set(3, others.get(3)))).endsWith("three", "bad-signature");
    }

    @Test
    void aCutIsNotAnEnd() throws Exception {
        assertThat(readChanged(blocks -> blocks.remove(3))).containsExactly("one", "two", "three", "unavailable");
    }

    @Test
    void oneRequestSealsAllTheEventsThatHaveCome() throws Exception {
        List<VerifiedEvent> events = new ArrayList<>();
        try (VerifiedStream stream = relayed.subscribe(get("/events").build())) {
            for (var event = stream.next(); event.isPresent(); event = stream.next()) {
                events.add(event.get());
            }
        }
        relay.sealRequests.set(0);

        assertThat(events).hasSize(3).allSatisfy(event -> {
            assertThat(event.state()).isEqualTo(State.PROVISIONAL);
            assertThat(event.awaitSeal().state()).isEqualTo(State.SEALED);
        });
        assertThat(relay.sealRequests).hasValue(1);
    }

    @Test
    void neitherKindOfAnswerPassesForTheOther() {
        assertThatThrownBy(() -> client.send(get("/events").build())).hasMessageContainingAll("unsigned", "subscribe");
        assertThatThrownBy(() -> client.subscribe(get("/text").build())).hasMessageContaining("not a signed stream");
        assertThatThrownBy(() -> client.subscribe(get("/missing").build()))
                .isInstanceOf(UnavailableException.class)
                .hasMessageContaining("404 (verified)");
    }

    @ParameterizedTest
    @CsvSource({"/plain/missing, unsigned", "/plain/busy, the answer has status 503"})
    void anUnsignedRefusalIsRejectedUnlessItIsAnOutage(String target, String message) {
        assertThatThrownBy(() -> client.subscribe(
                        HttpRequest.newBuilder(server.url(target)).build()))
                .hasMessageStartingWith(message);
    }

    @Test
    void eachConnectionHasItsOwnNonce() throws Exception {
        assertThat(read(client.subscribe(get("/nonce").build())))
                .isNotEqualTo(read(client.subscribe(get("/nonce").build())));
    }

    @Test
    void anIdThatCannotBeSentBackStopsAReconnection() throws Exception {
        VerifiedStream stream = client.subscribe(get("/nonce").build());
        skipAll(stream);

        assertThatThrownBy(stream::reconnect).hasMessageContaining("not printable ASCII");
    }

    @Test
    void aStreamWithoutIdsMayHaveLostEventsWhenItReconnects() throws Exception {
        try (VerifiedStream again = client.subscribe(get("/events").build()).reconnect()) {
            assertThat(again.lostEvents()).isTrue();
        }
    }

    @Test
    void aStreamIsBoundToItsUser() throws Exception {
        HttpRequest request = get("/events").header("Test-User", "bob").build();

        assertThat(read(client.subscribe(request, "bob"))).endsWith("ended");
        assertThatThrownBy(() -> client.subscribe(request, "alice"))
                .hasFieldOrPropertyWithValue("reason", Reason.WRONG_SUBJECT);
    }

    @Test
    void aReaderThatFallsBehindItsLimitIsCut() throws Exception {
        SporfClient small = SporfClient.builder(policy).maxBodySize(100).build();
        try (VerifiedStream stream = small.subscribe(get("/events").build())) {
            assertThatThrownBy(stream::next)
                    .isInstanceOf(UnavailableException.class)
                    .hasMessageContaining("100 bytes");
        }
    }

    @Test
    void aMessageIsSignedOnceForAllItsSubscribers() throws Exception {
        List<VerifiedStream> streams = new ArrayList<>();
        for (int i = 0; i < 5; i++) {
            streams.add(client.subscribe(get("/topic").build()));
        }
        long before = server.sporf().status().signedResponses();
        topic.publish("price", " 12\r\nsporf: seq=9\n\ncaf\u00e9");
        assertThat(server.sporf().status().signedResponses()).isEqualTo(before + 1);
        topic.close();

        for (VerifiedStream stream : streams) {
            assertThat(read(stream)).containsExactly(" 12\nsporf: seq=9\n\ncaf\u00e9", "ended");
        }
    }

    @Test
    void aSubscriberThatReconnectsGetsWhatItMissed() throws Exception {
        topic.publish("before");
        VerifiedStream first = client.subscribe(get("/topic").build());
        topic.publish("one");
        topic.publish("two");
        assertThat(first.next().orElseThrow().data()).isEqualTo("one");
        first.close();
        topic.publish("three");
        VerifiedStream second = first.reconnect();
        topic.publish("four");
        topic.close();

        assertThat(second.lostEvents()).isFalse();
        assertThat(read(second)).containsExactly("two", "three", "four", "ended");
    }

    @Test
    void aSubscriberIsToldOfWhatTheBacklogNoLongerHas() throws Exception {
        VerifiedStream first = client.subscribe(get("/topic").build());
        topic.publish("seen");
        String id = first.next().orElseThrow().id();
        first.close();
        Stream.of("a", "b", "c", "d", "e").forEach(topic::publish);
        topic.close();

        VerifiedStream second = resume(id);
        assertThat(second.lostEvents()).isTrue();
        assertThat(read(second)).containsExactly("b", "c", "d", "e", "ended");
    }

    @Test
    void anIdThatTheTopicDidNotGiveResumesNothing() throws Exception {
        String anotherTopics = idOfAMessage();
        topic = SporfTopic.create();
        Stream.of("private 0", "private 1", "private 2").forEach(topic::publish);
        String given = idOfAMessage();
        String tag = given.substring(0, given.indexOf('-'));
        String seq = given.substring(tag.length() + 1);
        List<VerifiedStream> streams = new ArrayList<>();
        for (String id : List.of("x", "0", anotherTopics, tag + "-0", tag + "-0" + seq, tag + "-99", "-" + seq)) {
            streams.add(resume(id));
        }
        topic.publish("new");
        topic.close();

        for (VerifiedStream stream : streams) {
            assertThat(stream.lostEvents()).isTrue();
            assertThat(read(stream)).containsExactly("new", "ended");
        }
        VerifiedStream late = resume("x");
        assertThat(late.lostEvents()).isTrue();
        assertThat(read(late)).containsExactly("ended");
        assertThat(read(resume(given))).containsExactly("new", "ended");
    }

    @Test
    void aSubscriberThatDoesNotReadIsCutAndStallsNobody() throws Exception {
        try (Socket stalled = new Socket(
                        InetAddress.getLoopbackAddress(), server.url("").getPort());
                VerifiedStream reader = client.subscribe(get("/topic").build())) {
            stalled.getOutputStream().write("GET /api/topic HTTP/1.1\r\nHost: localhost\r\n\r\n".getBytes(US_ASCII));
            await().until(() -> topic.subscribers() == 2);
            for (int i = 0; i < 64 && topic.subscribers() == 2; i++) {
                topic.publish("x".repeat(500_000));
                assertThat(reader.next().orElseThrow().data()).hasSize(500_000);
            }
            assertThat(topic.subscribers()).isEqualTo(1);
            topic.close();
            assertThat(read(reader)).containsExactly("ended");
        }
    }

    @Test
    void onAnUnsignedRouteATopicIsPlainEvents() throws Exception {
        HttpRequest request = HttpRequest.newBuilder(server.url("/plain/topic")).build();
        var body = PLAIN.sendAsync(request, HttpResponse.BodyHandlers.ofString());
        await().until(() -> topic.subscribers() == 1);
        topic.publish("one");
        topic.close();

        assertThat(body.get().body()).matches("id:\\w+-0\n\nid:\\w+-1\ndata:one\n\n");
    }

    @Test
    void aTopicRefusesWhatItCannotSend() {
        assertThatThrownBy(() -> topic.publish("a\ndata:b", "c")).hasMessageContaining("one line");
        assertThatThrownBy(() -> topic.publish("x".repeat(1 << 20))).hasMessageContaining("at most");
        assertThatThrownBy(() -> SporfTopic.create(0)).hasMessageContaining("backlog");
        topic.close();
        assertThatThrownBy(() -> topic.publish("late")).hasMessageContaining("closed");
    }

    @Test
    void silenceIsACut() {
        BlockFeed feed = new BlockFeed(100, Clock.systemUTC());
        feed.onNext(List.of(ByteBuffer.wrap("data:never finished\n".getBytes(US_ASCII))));

        assertThatThrownBy(() -> feed.take(Duration.ofMillis(1))).hasMessageContaining("cut: nothing came");
    }

    @Test
    void heartbeatsFlowAndAStopCutsStreamsThatThenReconnect(@TempDir Path directory) throws Exception {
        var settings =
                TestServer.settings(directory).heartbeat(Duration.ofMillis(20)).drainTimeout(Duration.ofHours(1));
        try (TestServer beating = TestServer.start(directory, settings.build()).handle(StreamsTest::answer)) {
            SporfClient own = SporfClient.of(Policy.trustOnFirstUse(beating.url("")));
            List<VerifiedStream> streams = new ArrayList<>();
            for (String route : List.of("/api/open", "/api/topic")) {
                HttpRequest request = HttpRequest.newBuilder(beating.url(route)).build();
                streams.add(own.subscribe(request));
                try (Stream<String> lines =
                        PLAIN.send(request, HttpResponse.BodyHandlers.ofLines()).body()) {
                    assertThat(lines.filter(line -> line.startsWith("sporf: ")).limit(8))
                            .hasSize(8);
                }
            }
            await().until(() -> topic.subscribers() == 1); // A heartbeat has found out that the other has left.

            beating.sporf().stop();
            for (VerifiedStream stream : streams) {
                assertThatThrownBy(() -> skipAll(stream)).hasMessageContaining("the stream was cut");
            }
            topic.publish("meanwhile");
            beating.sporf().start();

            try (VerifiedStream again = streams.get(1).reconnect()) {
                assertThat(again.lostEvents()).isFalse();
                assertThat(again.next().orElseThrow().awaitSeal().data()).isEqualTo("meanwhile");
            }
        }
    }

    private static HttpRequest.Builder get(String route) {
        return HttpRequest.newBuilder(server.url("/api" + route));
    }

    private static VerifiedStream resume(String id) throws VerificationException {
        return client.subscribe(get("/topic").header("Last-Event-ID", id).build());
    }

    private static String idOfAMessage() throws VerificationException {
        try (VerifiedStream stream = client.subscribe(get("/topic").build())) {
            topic.publish("seen");
            return stream.next().orElseThrow().id();
        }
    }

    private static List<String> readChanged(Consumer<List<String>> change) throws VerificationException {
        relay.change = change;
        return read(relayed.subscribe(get("/events").build()));
    }

    /** The data of each sealed event, and then how the stream came to its end. */
    private static List<String> read(VerifiedStream stream) {
        List<String> seen = new ArrayList<>();
        try (stream) {
            for (var event = stream.next(); event.isPresent(); event = stream.next()) {
                seen.add(event.get().awaitSeal().data());
            }
            assertThat(stream.verifyEnd(State.SEALED).outcome()).isEqualTo(Verdict.Outcome.SEALED);
            seen.add("ended");
        } catch (VerificationException e) {
            seen.add(e.verdict().reason().map(Reason::toString).orElse("unavailable"));
        }
        return seen;
    }

    private static void skipAll(VerifiedStream stream) throws VerificationException {
        while (stream.next().isPresent()) {
            assertThat(stream.lostEvents()).isFalse();
        }
    }
}
