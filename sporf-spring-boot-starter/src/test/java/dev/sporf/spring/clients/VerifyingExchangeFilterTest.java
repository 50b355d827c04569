package dev.sporf.spring.clients;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.sporf.spring.CheckedExchange;
import dev.sporf.spring.UnverifiedResponseException;
import dev.sporf.spring.VerifyingExchangeFilter;
import dev.sporf.spring.VerifyingInterceptor;
import dev.sporf.verifier.Verdict;
import dev.sporf.verifier.Verifier;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.http.client.reactive.JdkClientHttpConnector;
import org.springframework.http.client.reactive.ReactorClientHttpConnector;
import org.springframework.web.reactive.function.client.WebClient;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;
import reactor.netty.http.client.HttpClient;
import reactor.netty.resources.LoopResources;

/** On Reactor Netty, with a single event loop. */
class VerifyingExchangeFilterTest {
    private static final Duration PATIENCE = Duration.ofSeconds(30);
    private static final LoopResources LOOP = LoopResources.create("only", 1, true);

    private static Bank bank;
    private static WebClient plain;

    @BeforeAll
    static void start(@TempDir Path directory) throws Exception {
        bank = new Bank(directory);
        plain = WebClient.builder()
                .baseUrl(bank.relay.url().toString())
                .clientConnector(new ReactorClientHttpConnector(
                        HttpClient.newConnection().runOn(LOOP)))
                .build();
    }

    @AfterAll
    static void stop() throws IOException {
        LOOP.dispose();
        bank.close();
    }

    @Test
    void theLoopServesOthersWhileCallsWaitForAProof() {
        CompletableFuture<Void> asked = new CompletableFuture<>();
        CompletableFuture<Map<String, String>> credentials = new CompletableFuture<>();
        Verifier held = Verifier.builder(bank.policy)
                .proofCredentials(bank.relay.url(), () -> {
                    asked.complete(null);
                    return credentials.join();
                })
                .build();
        List<Boolean> onTheLoop = new CopyOnWriteArrayList<>();
        WebClient verifying = client(VerifyingInterceptor.builder(held)
                .onVerified(response -> onTheLoop.add(Schedulers.isInNonBlockingThread())));

        // The calls also start on the loop, as a WebFlux handler's do.
        CompletableFuture<List<String>> calls = get(plain, "/plain/a")
                .thenMany(Flux.range(0, 30).flatMap(any -> get(verifying, "/api/a")))
                .collectList()
                .toFuture();
        try {
            assertThat(asked).succeedsWithin(PATIENCE);
            assertThat(get(plain, "/plain/a").block(PATIENCE)).isEqualTo("GET");
            assertThat(calls).isNotDone();
        } finally {
            credentials.complete(Map.of());
        }

        assertThat(calls).succeedsWithin(PATIENCE);
        assertThat(onTheLoop).hasSize(30).containsOnly(false);
    }

    @Test
    void aBodyInPartsIsBoundWholeAndWithinTheLimit() {
        WebClient client =
                client(VerifyingInterceptor.builder(Verifier.of(bank.policy)).maxBodySize(100));

        assertThat(post(client, Flux.just("a", "b"))).isEqualTo("POSTab");
        assertThatThrownBy(() -> post(client, Flux.just("a").repeat())).hasMessageContaining("limit of 100 bytes");
    }

    @Test
    void aCookieThatIsNotCoveredIsNotShown() {
        // This connector parses cookies as the head arrives, and Reactor Netty only when asked.
        WebClient client = plain.mutate()
                .clientConnector(new JdkClientHttpConnector())
                .filter(VerifyingExchangeFilter.of(bank.policy))
                .build();
        bank.relay.addField("/api/cookie", "Set-Cookie", "id=forged");

        assertThat(client.get()
                        .uri("/api/cookie")
                        .exchangeToMono(response -> Mono.just(response.cookies()))
                        .block(PATIENCE))
                .isEmpty();
        assertThatThrownBy(() -> get(client, "/plain/a").block(PATIENCE))
                .isInstanceOf(UnverifiedResponseException.class);
    }

    @Test
    void aCallThatIsGivenUpIsReported() {
        List<CheckedExchange> ends = new CopyOnWriteArrayList<>();
        WebClient client =
                client(VerifyingInterceptor.builder(Verifier.of(bank.policy)).onCall(attributes -> ends::add));

        Disposable call = get(client, "/plain/stalled").subscribe();
        await().until(bank.stalled::hasQueuedThreads);
        call.dispose();
        bank.stalled.release();

        assertThat(ends).extracting(CheckedExchange::outcome).containsExactly(Verdict.Outcome.UNAVAILABLE);
    }

    private static WebClient client(VerifyingInterceptor.Builder settings) {
        return plain.mutate()
                .filter(VerifyingExchangeFilter.like(settings.build()))
                .build();
    }

    private static Mono<String> get(WebClient client, String path) {
        return client.get().uri(path).retrieve().bodyToMono(String.class);
    }

    private static String post(WebClient client, Flux<String> body) {
        return client.post()
                .uri("/api/a")
                .body(body, String.class)
                .retrieve()
                .bodyToMono(String.class)
                .block(PATIENCE);
    }
}
