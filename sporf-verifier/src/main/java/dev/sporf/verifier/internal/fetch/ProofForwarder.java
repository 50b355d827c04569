package dev.sporf.verifier.internal.fetch;

import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpResponse;
import java.util.concurrent.CompletableFuture;

/**
 * Fetches a proof for someone else, and holds no thread meanwhile. It solves no puzzle, since strangers could then
 * spend this process's time.
 *
 * @param client one that keeps no cookies and follows no redirects
 */
public record ProofForwarder(HttpClient client, ProofCredentials credentials) {
    /** It has no time limit: cancel it to end the exchange. */
    public CompletableFuture<HttpResponse<byte[]>> get(URI uri, int limit) {
        try {
            return client.sendAsync(credentials.request(uri).build(), head -> new BoundedBody(limit));
        } catch (FetchException | IllegalArgumentException e) {
            return CompletableFuture.failedFuture(e);
        }
    }
}
