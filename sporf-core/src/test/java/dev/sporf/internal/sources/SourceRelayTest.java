package dev.sporf.internal.sources;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sporf.internal.epoch.resource.Answer;
import dev.sporf.internal.epoch.resource.Pending;
import dev.sporf.internal.epoch.resource.Proofs;
import dev.sporf.internal.epoch.resource.Question;
import java.net.URI;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A back end that never answers. */
class SourceRelayTest {
    private static final String RUN = "0".repeat(32);
    private static final Question SEAL = new Question("sources/a/seals/" + RUN, "leaf=1", false);
    private static final Question LOG = new Question("sources/a/measurements/" + RUN + "/ima", "from=0&to=9", false);

    private final List<CompletableFuture<HttpResponse<byte[]>>> sent = new ArrayList<>();
    private final BackEnd silent = new BackEnd(URI.create("http://127.0.0.1/app"), (uri, limit) -> {
        sent.add(new CompletableFuture<>());
        return sent.get(sent.size() - 1);
    });
    private final Proofs relay =
            new SourceRelay(Map.of("a", silent, "b", silent)).before(question -> Pending.of(Answer.CROWDED));

    @Test
    void eachBackEndHasItsOwnFewPlacesForProofsAndForLogs() {
        ask(SEAL, SourceRelay.MAX_PROOFS + 5);
        ask(LOG, SourceRelay.MAX_LOGS + 5);
        ask(new Question("sources/b/seals/" + RUN, "leaf=1", false), 1);

        assertThat(sent).hasSize(SourceRelay.MAX_PROOFS + SourceRelay.MAX_LOGS + 1);
        assertThat(relay.ask(SEAL).answer().get().status()).isEqualTo(503);
    }

    @Test
    void givingUpEndsTheExchangeAndFreesOnePlace() {
        Pending first = ask(LOG, SourceRelay.MAX_LOGS).get(0);
        first.close();
        first.close();
        ask(LOG, 5);

        assertThat(first.answer().get().status()).isEqualTo(503);
        assertThat(sent.get(0)).isCancelled();
        assertThat(sent).hasSize(SourceRelay.MAX_LOGS + 1);
    }

    @Test
    void takingTheAnswerFreesThePlaceToo() {
        ask(LOG, SourceRelay.MAX_LOGS)
                .forEach(pending -> assertThat(pending.answer().get().status()).isEqualTo(503));
        ask(LOG, 1);

        assertThat(sent).hasSize(SourceRelay.MAX_LOGS + 1);
    }

    @Test
    void aRequestThatMayNotWaitGoesNoFurther() {
        assertThat(relay.ask(SEAL.withoutWaiting()).await().status()).isEqualTo(503);
        assertThat(sent).isEmpty();
    }

    private List<Pending> ask(Question question, int times) {
        return Stream.generate(() -> relay.ask(question)).limit(times).toList();
    }
}
