package dev.sporf.verifier.faults;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sporf.verifier.Exchange;
import dev.sporf.verifier.Policy;
import dev.sporf.verifier.RejectedException;
import dev.sporf.verifier.VerificationException;
import dev.sporf.verifier.VerifiedResponse;
import dev.sporf.verifier.Verifier;
import dev.sporf.verifier.faults.Call.Fate;
import dev.sporf.verifier.faults.Call.Signature;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/** Sends 25 requests a second whatever the server does, and takes each response as far as it can: to its seal. */
final class Load implements AutoCloseable {
    private static final Duration INTERVAL = Duration.ofMillis(40);
    private static final Duration PATIENCE = Duration.ofMinutes(1);
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    private final ScheduledExecutorService pacer = Executors.newSingleThreadScheduledExecutor();
    private final ExecutorService clients = Executors.newCachedThreadPool();
    private final Queue<Future<Boolean>> begun = new ConcurrentLinkedQueue<>();
    private final Queue<Call> ended = new ConcurrentLinkedQueue<>();
    private final Queue<Signature> signatures = new ConcurrentLinkedQueue<>();
    private final AtomicLong ids = new AtomicLong();
    private final Verifier verifier;
    private volatile URI server;

    Load(URI server, Policy policy) {
        this.server = server;
        this.verifier = Verifier.builder(policy).httpClient(HTTP).build();
        var unused = pacer.scheduleWithFixedDelay(this::sendOne, 0, INTERVAL.toMillis(), TimeUnit.MILLISECONDS);
    }

    /** Keeps its policy. */
    void moveTo(URI restarted) {
        server = restarted;
    }

    void sendOne() {
        begun.add(clients.submit(() -> ended.add(call(ids.incrementAndGet()))));
    }

    /** The calls that have ended so far. */
    List<Call> calls() {
        return new ArrayList<>(ended);
    }

    /** Those of all responses so far, whether or not their calls have ended. */
    List<Signature> signatures() {
        return new ArrayList<>(signatures);
    }

    /** Sends no more, and waits for every call to end. */
    List<Call> finish() throws InterruptedException, ExecutionException {
        pacer.shutdown();
        assertThat(pacer.awaitTermination(PATIENCE.toSeconds(), TimeUnit.SECONDS))
                .isTrue();
        for (Future<Boolean> call : begun) {
            call.get();
        }
        return calls();
    }

    @Override
    public void close() {
        pacer.shutdownNow();
        clients.shutdownNow();
    }

    private Call call(long id) throws InterruptedException {
        HttpRequest.Builder request =
                HttpRequest.newBuilder(server.resolve("/api/call?" + id)).timeout(PATIENCE);
        Exchange.freshFields(new byte[0]).forEach(request::header);
        Instant sent = Instant.now();
        try {
            return judge(id, sent, HTTP.send(request.build(), HttpResponse.BodyHandlers.ofByteArray()));
        } catch (IOException e) {
            return new Call(id, sent, Instant.now(), Optional.empty(), false, Fate.UNANSWERED, e.toString());
        }
    }

    private Call judge(long id, Instant sent, HttpResponse<byte[]> response) {
        Optional<Signature> signature = Signature.of(response.headers());
        signature.ifPresent(signatures::add);
        String body = new String(response.body(), UTF_8);
        if (response.statusCode() == 503 && body.contains("was not carried out")) {
            return new Call(id, sent, Instant.now(), signature, false, Fate.REFUSED, body);
        }
        boolean provisional = false;
        try {
            VerifiedResponse verified = verifier.verify(exchangeOf(response));
            provisional = true;
            String sealed = new String(verified.awaitSeal().body(), UTF_8);
            return new Call(id, sent, Instant.now(), signature, true, Fate.SEALED, sealed);
        } catch (VerificationException e) {
            Fate fate = e instanceof RejectedException ? Fate.REJECTED : Fate.UNAVAILABLE;
            return new Call(id, sent, Instant.now(), signature, provisional, fate, e.getMessage());
        }
    }

    private static Exchange exchangeOf(HttpResponse<byte[]> response) {
        return Exchange.request(
                        "GET", response.uri(), response.request().headers().map())
                .response(response.statusCode(), response.headers().map(), response.body());
    }
}
