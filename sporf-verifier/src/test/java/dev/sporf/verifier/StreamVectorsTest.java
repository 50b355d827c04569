package dev.sporf.verifier;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sporf.internal.proof.Epoch;
import dev.sporf.internal.proof.KeyProof;
import dev.sporf.internal.proof.Seal;
import dev.sporf.internal.wire.Hash;
import dev.sporf.internal.wire.JsonValue;
import dev.sporf.testing.TestData;
import dev.sporf.verifier.internal.fetch.BlockFeed;
import dev.sporf.verifier.internal.fetch.FetchException;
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

    private static Path file(String name) {
        return DIRECTORY.resolve("cases/" + name + ".json");
    }

    private String judge(Path file) throws IOException {
        try (VerifiedStream stream = open(file)) {
            lost = stream.lostEvents();
            for (var event = stream.next(); event.isPresent(); event = stream.next()) {
                VerifiedEvent sealed = event.get().awaitSeal();
                events.add(List.of(sealed.name(), sealed.data(), sealed.id()));
            }
            assertThat(stream.verifyEnd(State.SEALED).outcome()).isEqualTo(Verdict.Outcome.SEALED);
            return "ended";
        } catch (VerificationException e) {
            return e.verdict().reason().map(Reason::toString).orElse("cut");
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
            feed.onNext(List.of(ByteBuffer.wrap(chunk.get("text").text().getBytes(UTF_8))));
        }
        feed.onComplete();

        Recorded proofs = new Recorded(Policy.read(DIRECTORY.resolve("policy.json")), Receipt.read(file), json);
        StreamCheck check = Verifier.attempt(() -> new StreamCheck(
                proofs.policy(),
                proofs,
                SignedExchange.checkHead(proofs.receipt().exchange()),
                arrival(json)));
        return new VerifiedStream(check, feed, Duration.ZERO, "", check.lost(), (id, retry) -> open(file, id));
    }

    private static VerifiedStream open(Path file, String lastEventId) {
        throw new AssertionError(file + " does not go on after " + lastEventId);
    }

    private static Instant arrival(JsonValue json) {
        return Instant.ofEpochMilli(json.get("arrivedAt").number());
    }

    private record Recorded(Policy policy, Receipt receipt, JsonValue json) implements StreamProofs {
        @Override
        public ProvedKey key(String keyId, Instant arrival) throws RejectedException, FetchException {
            KeyProof proof = KeyProof.read(json.get("keyProofs").get(keyId));
            return ProvedKey.find(proof, check(proof.epoch(), arrival), keyId);
        }

        @Override
        public VerifiedResponse.Sealer sealer(long index, Hash leaf, ProvedKey key, Instant arrival) {
            Seal seal = receipt.seal().orElseThrow();
            return () -> Verifier.attempt(() -> ProvedSeal.check(seal, check(seal.epoch(), arrival), key, leaf));
        }

        private CheckedEpoch check(Epoch epoch, Instant now) throws RejectedException, FetchException {
            LogSource logs = claim -> claim.emptyLog().plus(receipt.log(claim.run(), claim.name()), claim.count());
            return new EpochCheck(policy).check(epoch, logs).requireFreshAt(now);
        }
    }
}
