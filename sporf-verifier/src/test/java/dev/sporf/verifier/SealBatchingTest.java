package dev.sporf.verifier;

import static dev.sporf.verifier.ScriptedServer.SEALS;
import static dev.sporf.verifier.ScriptedServer.answer;
import static dev.sporf.verifier.ScriptedServer.numbers;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.sun.net.httpserver.HttpHandler;
import dev.sporf.internal.protocol.proof.Epoch;
import dev.sporf.internal.protocol.proof.EpochName;
import dev.sporf.internal.protocol.proof.KeyProof;
import dev.sporf.internal.protocol.proof.Seal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("slow")
class SealBatchingTest extends OnLineFixture {
    @Test
    void thoseWhoWaitShareRequestsOfUpTo256Leaves() throws Exception {
        assertThat(sealTogether(259, server::honestly)).hasSize(259).containsOnly("sealed");
        assertThat(server.seen(SEALS))
                .extracting(request -> request.target().split("leaf=", -1).length - 1)
                .containsExactly(1, 256, 2);
    }

    @Test
    void aRequestNamesTheKeysEpochAndTheNextOneTheSeals() throws Exception {
        List<Epoch> sent = new CopyOnWriteArrayList<>();
        server.script(ScriptedServer.KEYS, exchange -> {
            KeyProof proof = site.keyProof();
            sent.add(proof.epoch());
            answer(exchange, 200, proof.toJson().toString());
        });

        assertThat(sealTogether(2, exchange -> {
                    Seal seal = site.seal(numbers(exchange));
                    sent.add(seal.epoch());
                    answer(exchange, 200, seal.toJson().toString());
                }))
                .containsOnly("sealed");
        assertThat(server.seen(SEALS))
                .map(request -> EpochName.parse(request.target().replaceFirst(".*&have=", "")))
                .containsExactly(EpochName.of(sent.get(0)), EpochName.of(sent.get(1)));
    }

    @Test
    void aServerWithoutTheDenseFormIsAskedOnce() throws Exception {
        server.knowsDenseSeals = false;

        assertThat(get().awaitSeal().state()).isEqualTo(State.SEALED);
        assertThat(server.seen(SEALS)).hasSize(1);
    }

    @Test
    void aForgottenLeafExpiresAlone() throws Exception {
        assertThat(sealTogether(4, refusingLeaf3(410))).containsExactly("sealed", "sealed", "expired", "sealed");
        assertThat(server.seen(SEALS)).hasSize(3);
    }

    @Test
    void anUnknownLeafFailsAlone() throws Exception {
        assertThat(sealTogether(4, refusingLeaf3(404))).containsExactly("sealed", "sealed", "unavailable", "sealed");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "{\"forgotten\":[]}", "{\"forgotten\":[99]}"})
    void aGoneThatNamesNoLeafOfOursExpiresAll(String problem) throws Exception {
        server.script(SEALS, exchange -> answer(exchange, 410, problem));
        assertThatThrownBy(get()::awaitSeal)
                .isInstanceOfSatisfying(
                        UnavailableException.class,
                        e -> assertThat(e.verdict().toJson())
                                .startsWith("{\"verdict\":\"unavailable\",\"reason\":\"expired\""));
    }

    @Test
    void aBusyServerIsAskedAgain() throws Exception {
        server.once(SEALS, busy("0"));
        assertThat(get().awaitSeal().state()).isEqualTo(State.SEALED);
    }

    @Test
    void butNotIfItsPauseOutlastsTheDeadline() throws Exception {
        server.once(SEALS, busy("9007199254740992"));
        assertUnavailable(get()::awaitSeal, "503: too many are waiting");
    }

    private static HttpHandler busy(String retryAfter) {
        return exchange -> {
            exchange.getResponseHeaders().set("Retry-After", retryAfter);
            answer(exchange, 503, "{\"detail\":\"too many are waiting\"}");
        };
    }

    private HttpHandler refusingLeaf3(int status) {
        return exchange -> {
            if (numbers(exchange).contains(3L)) {
                answer(exchange, status, "{\"forgotten\":[3]}");
            } else {
                server.honestly(exchange);
            }
        };
    }

    /** Holds the first response's request until all the others wait behind it. */
    private List<String> sealTogether(int count, HttpHandler handler) throws Exception {
        CountDownLatch release = new CountDownLatch(1);
        server.script(SEALS, exchange -> {
            ScriptedServer.waitFor(release);
            handler.handle(exchange);
        });
        String[] outcomes = new String[count];
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            int index = i;
            VerifiedResponse response = get();
            threads.add(new Thread(() -> outcomes[index] = outcomeOf(response)));
        }
        threads.get(0).start();
        await().until(() -> server.seen(SEALS).size() == 1);
        threads.subList(1, count).forEach(Thread::start);
        await().until(() -> threads.stream().allMatch(thread -> thread.getState() == Thread.State.TIMED_WAITING));
        release.countDown();
        for (Thread thread : threads) {
            thread.join();
        }
        return Arrays.asList(outcomes);
    }

    private static String outcomeOf(VerifiedResponse response) {
        try {
            return response.awaitSeal().state().toString();
        } catch (VerificationException e) {
            return e.verdict().reason().map(Reason::toString).orElse("unavailable");
        }
    }
}
