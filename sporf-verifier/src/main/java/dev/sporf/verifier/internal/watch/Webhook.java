package dev.sporf.verifier.internal.watch;

import dev.sporf.internal.protocol.wire.Text;
import dev.sporf.verifier.internal.fetch.Http;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Consumer;

/** Posts changes of state in their order, and each until it is taken. Its URL is often a secret, so it is never shown. */
final class Webhook {
    private static final int MAX_WAITING = 1000;

    private static final Duration TIMEOUT = Duration.ofSeconds(10);

    private final BlockingQueue<Check> waiting = new LinkedBlockingQueue<>(MAX_WAITING);
    private final HttpClient client = Http.newClient();
    private final URI url;
    private final Duration pause;
    private final Consumer<String> warnings;

    Webhook(URI url, Duration pause, Consumer<String> warnings) {
        this.url = url;
        this.pause = pause;
        this.warnings = warnings;
    }

    /** When too many wait, the oldest is dropped, so that the last word is still the true one. */
    void add(Check change) {
        while (!waiting.offer(change)) {
            waiting.poll();
        }
    }

    void deliverNext() throws InterruptedException {
        Check change = waiting.take();
        for (boolean warned = false; ; warned = true) {
            try {
                post(change);
                return;
            } catch (IOException e) {
                if (!warned) {
                    warnings.accept("The webhook failed, and will be called again: " + Text.printable(e.toString()));
                }
                Thread.sleep(pause.toMillis());
            }
        }
    }

    private void post(Check change) throws IOException, InterruptedException {
        HttpRequest request = HttpRequest.newBuilder(url)
                .timeout(TIMEOUT)
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofString(change.toJson().toString()))
                .build();
        // As a stream, so that a body with no end holds nothing up.
        HttpResponse<InputStream> answer = client.send(request, HttpResponse.BodyHandlers.ofInputStream());
        answer.body().close();
        if (answer.statusCode() / 100 != 2) {
            throw new IOException("status " + answer.statusCode());
        }
    }
}
