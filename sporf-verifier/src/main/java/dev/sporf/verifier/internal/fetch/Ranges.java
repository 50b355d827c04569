package dev.sporf.verifier.internal.fetch;

import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Fetches ranges of bytes. A slow link is no failure, but a server that all but stops is. */
public final class Ranges {
    private static final int LEAST_PROGRESS = 16 << 10;

    private final HttpClient client;
    private final Duration timeout;

    /** Each {@code timeout} must bring 16 KiB, or the end of the answer. */
    public Ranges(HttpClient client, Duration timeout) {
        this.client = client;
        this.timeout = timeout;
    }

    /** Fills the start of the buffer with exactly {@code length} bytes, which nothing has verified. */
    public void read(URI url, long offset, int length, byte[] buffer) throws FetchException, InterruptedException {
        HttpRequest request = HttpRequest.newBuilder(url)
                .header("Range", "bytes=" + offset + "-" + (offset + length - 1))
                .header("Accept-Encoding", "identity")
                .build();
        RangeBody body = new RangeBody(buffer, length);
        CompletableFuture<?> pending = client.sendAsync(request, head -> {
            // A server may answer with the whole of a file when the whole was asked for.
            boolean whole = offset == 0
                    && head.headers().firstValueAsLong("Content-Length").orElse(-1) == length;
            if (head.statusCode() != 206 && !(head.statusCode() == 200 && whole)) {
                body.onError(refusal(head.statusCode()));
            }
            return body;
        });
        CompletableFuture<?> watching = pending.exceptionally(failure -> {
            body.onError(failure);
            return null;
        });
        try {
            await(body);
        } catch (FetchException | InterruptedException e) {
            body.onError(e);
            pending.cancel(true);
            watching.cancel(true);
            throw e;
        }
    }

    private void await(RangeBody body) throws FetchException, InterruptedException {
        while (true) {
            int before = body.received();
            try {
                body.getBody().get(timeout.toMillis(), TimeUnit.MILLISECONDS);
                return;
            } catch (ExecutionException | CancellationException e) {
                int status = e.getCause() instanceof FetchException refused ? refused.status() : 0;
                throw new FetchException(Http.describe(e), status, e);
            } catch (TimeoutException e) {
                if (body.received() - before < LEAST_PROGRESS) {
                    throw new FetchException("it sent less than 16 KiB in " + timeout.toMillis() + " ms", 0, e);
                }
            }
        }
    }

    private static FetchException refusal(int status) {
        String why = status == 200 ? "it ignores Range" : "it answered " + status;
        return new FetchException(status / 100 == 3 ? why + ", and redirects are not followed" : why, status, null);
    }
}
