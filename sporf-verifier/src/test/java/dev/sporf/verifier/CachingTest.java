package dev.sporf.verifier;

import static dev.sporf.verifier.ScriptedServer.KEYS;
import static dev.sporf.verifier.ScriptedServer.LOGS;
import static dev.sporf.verifier.ScriptedServer.SEALS;
import static dev.sporf.verifier.ScriptedServer.answer;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.sporf.internal.protocol.proof.KeyProof;
import dev.sporf.internal.protocol.wire.RunId;
import dev.sporf.verifier.internal.message.Cache;
import java.util.Collections;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What is remembered on-line, and the checks of time that only apply there. */
class CachingTest extends OnLineFixture {
    @Test
    void oneKeyProofServesManyResponsesAndTheNextKey() throws Exception {
        site.enter(site.key(8));
        get();
        get();
        server.onDraft = draft -> draft.parameters = draft.parameters.replace(".7\"", ".8\"");
        assertThat(get().state()).isEqualTo(State.PROVISIONAL);
        assertThat(server.seen(KEYS)).hasSize(1);
    }

    @Test
    void aListedKeyWhosePathFailsIsNotRemembered() throws Exception {
        KeyProof proof = site.keyProof();
        KeyProof.Key forged = new KeyProof.Key(site.key(8), proof.keys().get(0).inclusion());
        String listed = new KeyProof(proof.epoch(), List.of(proof.keys().get(0), forged))
                .toJson()
                .toString();
        server.script(KEYS, exchange -> answer(exchange, 200, listed));
        get();
        server.onDraft = draft -> draft.parameters = draft.parameters.replace(".7\"", ".8\"");
        assertRejected(this::get, Reason.NOT_INCLUDED);
    }

    @Test
    void aKeyThatIsKnownForOneOriginIsNotKnownForAnother() throws Exception {
        site.webMachine.put("origins", List.of("http://" + server.authority()));
        get();
        try (ScriptedServer other = new ScriptedServer(site)) {
            assertRejected(() -> client().send(other.request("/api").build()), Reason.WRONG_ORIGIN);
        }
    }

    @Test
    void theSchemeIsCheckedAtEachUse() {
        site.schemes.set(0, "ed25519");
        assertRejected(this::get, Reason.SCHEME_NOT_ALLOWED);
        assertRejected(this::get, Reason.SCHEME_NOT_ALLOWED);
    }

    @Test
    void threadsThatStartTogetherFetchOneKeyProof() throws Exception {
        server.once(KEYS, exchange -> {
            await().until(() -> server.seen("/api").size() == 8);
            server.honestly(exchange);
        });
        ExecutorService threads = Executors.newFixedThreadPool(8);
        try {
            for (Future<VerifiedResponse> response :
                    threads.invokeAll(Collections.<Callable<VerifiedResponse>>nCopies(8, this::get))) {
                assertThat(response.get().status()).isEqualTo(200);
            }
        } finally {
            threads.shutdownNow();
        }
        assertThat(server.seen(KEYS)).hasSize(1);
    }

    @Test
    void aKeyWhoseEpochHasAgedIsProvedAgain() throws Exception {
        site.time = Site.NOW.minusSeconds(20);
        get();
        now = Site.NOW.plusSeconds(11);
        site.time = now;
        assertThat(get().attestedAt()).isEqualTo(now);
    }

    @Test
    void anEpochIsRememberedByAllItsFields() throws Exception {
        VerifiedResponse response = get();
        String seal = site.seal(List.of(1L)).toJson().toString();
        server.once(SEALS, exchange -> answer(exchange, 200, seal));
        response.awaitSeal();
        server.once(SEALS, exchange -> answer(exchange, 200, seal.replace("\"count\":1", "\"count\":0")));
        assertRejected(response::awaitSeal, Reason.LOG_MISMATCH);
    }

    @Test
    void anEpochThatIsTooOldIsFetchedAgain() throws Exception {
        site.time = Site.NOW.minusSeconds(31);
        String old = site.keyProof().toJson().toString();
        site.time = Site.NOW;
        server.once(KEYS, exchange -> answer(exchange, 200, old));
        assertThat(get().attestedAt()).isEqualTo(Site.NOW);
    }

    @Test
    void anEpochThatStaysTooOldIsUnavailable() throws Exception {
        site.maxAgeSeconds = 2;
        VerifiedResponse response = get();
        site.time = Site.NOW.minusSeconds(3);
        assertThatThrownBy(response::awaitSeal).isInstanceOf(UnavailableException.class);
        assertThat(server.seen(SEALS)).hasSizeGreaterThan(1);
    }

    @Test
    void anEpochFromTheFutureIsStale() {
        site.time = Site.NOW.plusMillis(30_001);
        assertRejected(this::get, Reason.STALE);
    }

    @Test
    void theFutureIsJudgedByTheProofsOwnArrival() throws Exception {
        VerifiedResponse response = get();
        now = Site.NOW.plusSeconds(50);
        site.time = now;
        assertThat(response.awaitSeal().attestedAt()).isEqualTo(now);
    }

    @ParameterizedTest
    @ValueSource(longs = {-30_001, 30_001})
    void aResponseSignedTooFarFromNowIsStale(long millis) {
        now = Site.NOW.plusMillis(millis);
        site.time = now;
        assertRejected(this::get, Reason.STALE);
    }

    @Test
    void onlyNewEntriesTravelAndAReceiptHoldsThemAll() throws Exception {
        growImaTo(1500);
        VerifiedResponse response = get();
        growImaTo(2100);
        Receipt receipt = response.awaitSeal().receipt();
        get().awaitSeal();
        assertThat(server.seen(imaLog()))
                .extracting(request -> request.target().substring(imaLog().length()))
                .containsExactly("?from=0&to=1024", "?from=1024&to=1500", "?from=1500&to=2048", "?from=2048&to=2100");
        assertThat(Vectors.judge(Verifier.of(site.policy()), receipt.toJson())).isEqualTo("sealed");
    }

    @Test
    void aNewRunsListIsFetchedFromWhereTheLastOnesEnded() throws Exception {
        growImaTo(3);
        get().awaitSeal();
        growImaTo(5);
        assertThat(imaOfANewRun()).containsExactly("?from=3&to=5");
    }

    @Test
    void afterARebootNoEntryIsFetchedTwiceAndNoOldOneIsBelieved() throws Exception {
        growImaTo(3);
        get().awaitSeal();
        site.web.ima.set(1, Host.entry("/var/other"));
        growImaTo(5);
        assertThat(imaOfANewRun()).containsExactly("?from=3&to=5", "?from=0&to=3");

        site.web.ima.set(1, Host.entry("/bin/sh"));
        assertRejected(this::imaOfANewRun, Reason.MEASUREMENT_NOT_ALLOWED);
    }

    @Test
    void anEarlierRunsEntriesPastTheCountAreNotKeptForThisOne() throws Exception {
        growImaTo(3);
        get().awaitSeal();
        site.web.ima.remove(2);
        assertThat(imaOfANewRun()).isEmpty();

        site.web.ima.add(Host.entry("/var/other"));
        assertThat(get().awaitSeal().state()).isEqualTo(State.SEALED);
    }

    @Test
    void aSmallerCountIsJudgedByItsOwnEntries() throws Exception {
        VerifiedResponse response = get();
        String earlier = site.seal(List.of(1L)).toJson().toString();
        site.web.ima.add(Host.entry("/bin/sh"));
        assertRejected(response::awaitSeal, Reason.MEASUREMENT_NOT_ALLOWED);
        assertRejected(response::awaitSeal, Reason.MEASUREMENT_NOT_ALLOWED);
        server.once(SEALS, exchange -> answer(exchange, 200, earlier));
        assertThat(response.awaitSeal().state()).isEqualTo(State.SEALED);
    }

    @Test
    void aRememberedLogIsComparedAtExactlyTheCount() throws Exception {
        growImaTo(3);
        VerifiedResponse response = get();
        site.web.claimedImaCount = OptionalLong.of(2);
        assertRejected(response::awaitSeal, Reason.LOG_MISMATCH);
    }

    @Test
    void aRequiredNameAfterTheCountIsStillMissing() throws Exception {
        site.imaBaseline.put("required", List.of("/var/1"));
        growImaTo(2);
        VerifiedResponse response = get();
        site.web.ima.remove(1);
        assertRejected(response::awaitSeal, Reason.MEASUREMENT_MISSING);
    }

    @Test
    void entriesThatFailedToReplayAreNotRemembered() throws Exception {
        server.once(
                imaLog(),
                exchange -> answer(exchange, 200, Host.entry("/var/other").bytes()));
        assertRejected(this::get, Reason.LOG_MISMATCH);
        assertThat(get().awaitSeal().state()).isEqualTo(State.SEALED);
    }

    @Test
    void theLeastRecentlyUsedGoesWhenACacheIsFull() {
        Cache<String, String> cache = new Cache<>(4, String::length);
        cache.put("a", "1");
        cache.put("a", "12");
        cache.put("b", "12");
        assertThat(cache.find("a")).contains("12");
        cache.put("c", "1");
        assertThat(Stream.of("a", "b", "c").flatMap(key -> cache.find(key).stream()))
                .containsExactly("12", "1");
        cache.put("d", "12345");
        assertThat(cache.find("d")).isEmpty();
    }

    private List<String> imaOfANewRun() throws Exception {
        site.web.run = RunId.random();
        site.enter(site.key(7));
        get().awaitSeal();
        return server.seen(imaLog()).stream()
                .map(request -> request.target().substring(imaLog().length()))
                .toList();
    }

    private String imaLog() {
        return LOGS + site.web.run + "/ima";
    }

    private void growImaTo(int count) {
        site.web.ima.addAll(IntStream.range(site.web.ima.size(), count)
                .mapToObj(i -> Host.entry("/var/" + i))
                .toList());
    }
}
