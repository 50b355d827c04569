package dev.sporf.benchmarks.gatling;

import dev.sporf.verifier.Exchange;
import dev.sporf.verifier.VerificationException;
import dev.sporf.verifier.VerifiedResponse;
import dev.sporf.verifier.Verifier;
import io.gatling.http.client.Request;
import io.gatling.http.response.Response;
import io.netty.handler.codec.http.HttpHeaders;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;

/** Verifies each stage's first response, and then up to ten a second, on a thread of its own. */
final class Sampler {
    private static final Duration REST = Duration.ofMillis(100);
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    private final Optional<Verifier> verifier;
    private final URI target;
    private final ExecutorService thread = Executors.newSingleThreadExecutor();
    private final Set<Stage> busy = ConcurrentHashMap.newKeySet();
    private final AtomicReference<RunFailure> failure = new AtomicReference<>();

    /** A run of only unsigned stages has no verifier, and offers nothing. */
    Sampler(Optional<Verifier> verifier, URI target) {
        this.verifier = verifier;
        this.target = target;
    }

    /** Comes last, since Gatling adds fields of its own, such as {@code Accept} and {@code Cookie}. */
    Request bind(Request request) {
        HttpHeaders sent = request.getHeaders();
        verifier.orElseThrow().freshFields("GET", fields(sent), new byte[0]).forEach(sent::set);
        return request;
    }

    /** Runs on Gatling's event loop, so it only copies. */
    void offer(Stage stage, Response response) {
        if (busy.add(stage)) {
            Exchange exchange = Exchange.request(
                            "GET", target, fields(response.request().getHeaders()))
                    .arrivedAt(Instant.now())
                    .response(
                            response.status().code(),
                            fields(response.headers()),
                            response.body().bytes());
            thread.execute(() -> verify(stage, exchange));
        }
    }

    boolean hasFailed() {
        return failure.get() != null;
    }

    /** Waits for the verdicts that are due, which need the server that is about to be replaced. */
    void drain() {
        CompletableFuture.runAsync(() -> {}, thread).join();
    }

    /** Waits for the last verdicts, and throws the first bad one. */
    void finish() {
        thread.shutdown();
        try {
            if (!thread.awaitTermination(PATIENCE.toSeconds(), TimeUnit.SECONDS)) {
                throw new RunFailure("The last sampled responses got no verdict in time");
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new RunFailure("Interrupted before the last verdict", e);
        }
        if (hasFailed()) {
            throw failure.get();
        }
    }

    private void verify(Stage stage, Exchange exchange) {
        try {
            VerifiedResponse response = verifier.orElseThrow().verify(exchange);
            if (stage.mode() == Mode.SEALED) {
                response.awaitSeal();
            }
            stage.countVerified();
        } catch (VerificationException | RuntimeException e) {
            String message = stage.name() + ": a sampled response did not verify: " + e.getMessage();
            failure.compareAndSet(null, new RunFailure(message, e));
        }
        CompletableFuture.delayedExecutor(REST.toMillis(), TimeUnit.MILLISECONDS, Runnable::run)
                .execute(() -> busy.remove(stage));
    }

    private static Map<String, List<String>> fields(HttpHeaders headers) {
        Map<String, List<String>> fields = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        headers.names().forEach(name -> fields.put(name, headers.getAll(name)));
        return fields;
    }
}
