package dev.sporf.verifier;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.sporf.internal.protocol.proof.Epoch;
import dev.sporf.internal.protocol.proof.KeyProof;
import dev.sporf.internal.protocol.proof.Seal;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.JsonValue;
import dev.sporf.internal.protocol.wire.RunId;
import dev.sporf.testing.TestData;
import dev.sporf.verifier.internal.fetch.BlockFeed;
import dev.sporf.verifier.internal.fetch.FetchException;
import dev.sporf.verifier.internal.message.AttestUrl;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class StreamVectorsTest {
    private static final Path DIRECTORY = Vectors.DIRECTORY.resolve("streams");
    private static final Map<String, JsonValue> EXPECTED =
            TestData.json(DIRECTORY.resolve("expected.json")).fields();

    private final List<List<String>> events = new ArrayList<>();
    private boolean lost;

    static Set<String> names() {
        return EXPECTED.keySet();
    }

    @ParameterizedTest
    @MethodSource("names")
    void eachStreamGivesItsEventsAndItsOutcome(String name) throws IOException {
        JsonValue expected = EXPECTED.get(name);

        assertThat(judge(file(name))).isEqualTo(expected.get("outcome").text());
        assertThat(events)
                .isEqualTo(expected.get("events")
                        .list(event -> Stream.of("name", "data", "id")
                                .map(key -> event.get(key).text())
                                .toList()));
        assertThat(lost).isEqualTo(expected.get("lost").bool());
    }

    @Test
    void everyCaseHasAnExpectation() throws IOException {
        try (Stream<Path> files = Files.list(DIRECTORY.resolve("cases"))) {
            assertThat(files)
                    .containsExactlyInAnyOrderElementsOf(
                            names().stream().map(StreamVectorsTest::file).toList());
        }
    }

    @Test
    void whatComesDuringVerificationStaysUnderTheFeedsLimit() throws Exception {
        Iterator<JsonValue> chunks =
                TestData.json(file("ended")).get("chunks").items().iterator();
        BlockFeed feed = new BlockFeed(1 << 20, Clock.fixed(Site.NOW, ZoneOffset.UTC));
        // A key is looked up for the head and for each block, and each time one more block comes.
        Runnable oneMore = () -> feed.onNext(bytesOf(chunks.next()));

        try (VerifiedStream stream = open(file("ended"), feed, oneMore)) {
            assertThat(stream.next().orElseThrow().data()).isEqualTo("one");
            assertThat(feed.waiting()).isEqualTo(1);
        }
    }

    @Test
    void smallBlocksCountAgainstTheLimitUntilTheyAreTaken() throws FetchException {
        BlockFeed feed = new BlockFeed(1000, Clock.systemUTC());
        for (int i = 0; i < 100; i++) {
            feed.onNext(List.of(ByteBuffer.wrap(":\n\n".getBytes(UTF_8))));
            assertThat(feed.take(Duration.ZERO).wire().length()).isEqualTo(3);
        }

        feed.onNext(List.of(ByteBuffer.wrap(":\n\n".repeat(100).getBytes(UTF_8))));

        assertThat(feed.waiting()).isBetween(1, 11);
    }

    @Test
    void thereIsNoVerdictOnTheEndWhileEventsAreUnread() throws Exception {
        try (VerifiedStream stream = open(file("ended"))) {
            assertThat(stream.next()).isPresent();
            assertThatIllegalStateException().isThrownBy(() -> stream.verifyEnd(State.PROVISIONAL));
        }
    }

    private static Path file(String name) {
        return DIRECTORY.resolve("cases/" + name + ".json");
    }

    private String judge(Path file) throws IOException {
        try (VerifiedStream stream = open(file)) {
            lost = stream.lostEvents();
            for (var event = stream.next(); event.isPresent(); event = stream.next()) {
                VerifiedEvent sealed = seal(event.get());
                events.add(List.of(sealed.name(), sealed.data(), sealed.id()));
            }
            assertThat(stream.verifyEnd(State.SEALED).outcome()).isEqualTo(Verdict.Outcome.SEALED);
            return "ended";
        } catch (VerificationException e) {
            return e.verdict().reason().map(Reason::toString).orElse("cut");
        }
    }

    /** A seal's own checks must not make up for one that the event had to pass before it was given out. */
    private static VerifiedEvent seal(VerifiedEvent event) throws VerificationException {
        try {
            return event.awaitSeal();
        } catch (RejectedException e) {
            assertThat(e.reason()).isEqualTo(Reason.NOT_INCLUDED);
            throw e;
        }
    }

    /** All of it has come before any is read, so each block must be judged by its own arrival. */
    private static VerifiedStream open(Path file) throws IOException, VerificationException {
        JsonValue json = TestData.json(file);
        Iterator<Instant> arrivals =
                json.get("chunks").list(StreamVectorsTest::arrival).iterator();
        Clock clock = ((InstantSource) arrivals::next).withZone(ZoneOffset.UTC);
        BlockFeed feed = new BlockFeed(1 << 20, clock);
        for (JsonValue chunk : json.get("chunks").items()) {
            feed.onNext(bytesOf(chunk));
        }
        feed.onComplete();
        return open(file, feed, () -> {});
    }

    private static VerifiedStream open(Path file, BlockFeed feed, Runnable onKey)
            throws IOException, VerificationException {
        JsonValue json = TestData.json(file);
        Recorded proofs = new Recorded(Policy.read(DIRECTORY.resolve("policy.json")), Receipt.read(file), json, onKey);
        StreamCheck check = Verifier.attempt(() -> {
            SignedExchange head = SignedExchange.checkHead(proofs.receipt().exchange());
            AttestUrl nowhere = new AttestUrl(head.target(), RunId.random(), 0);
            ServerSources sources = Verifier.of(proofs.policy()).exchanges().sourcesOf(head, nowhere, arrival(json));
            StreamCheck passed = new StreamCheck(proofs, sources, head, arrival(json));
            head.checkSubject();
            return passed;
        });
        return new VerifiedStream(check, feed, Duration.ZERO, "", check.lost(), (id, retry) -> open(file, id));
    }

    private static VerifiedStream open(Path file, String lastEventId) {
        throw new AssertionError(file + " does not go on after " + lastEventId);
    }

    private static List<ByteBuffer> bytesOf(JsonValue chunk) {
        return List.of(ByteBuffer.wrap(chunk.get("text").text().getBytes(UTF_8)));
    }

    private static Instant arrival(JsonValue json) {
        return Instant.ofEpochMilli(json.get("arrivedAt").number());
    }

    private record Recorded(Policy policy, Receipt receipt, JsonValue json, Runnable onKey) implements StreamProofs {
        @Override
        public ProvedKey key(String keyId, Instant arrival) throws RejectedException {
            onKey.run();
            KeyProof proof = KeyProof.read(json.get("keyProofs").get(keyId));
            return ProvedKey.find(proof, check(proof.epoch(), arrival), keyId).requireAllowedScheme();
        }

        @Override
        public VerifiedResponse.Sealer sealer(long index, Hash leaf, ProvedKey key, Instant arrival) {
            Seal seal = receipt.seal().orElseThrow();
            return () -> Verifier.attempt(() -> ProvedSeal.check(seal, check(seal.epoch(), arrival), key, leaf));
        }

        private CheckedEpoch check(Epoch epoch, Instant now) throws RejectedException {
            return new EpochCheck(policy, ReleaseDemand.NONE)
                    .check(epoch, receipt)
                    .requireFreshAt(now);
        }
    }
}
