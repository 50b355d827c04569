package dev.sporf.internal.servlet;

import dev.sporf.internal.store.NoProofException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;

/** One request for a proof of another node's, which the shared store gives in its own time. */
final class FleetRequest {
    // Behind a filter that is not async, a thread waits for a few reads of the store, and then the client polls.
    private static final long BLOCKING_MILLIS = 250;

    interface Writer<T> {
        void write(T proof) throws IOException;
    }

    private FleetRequest() {}

    static <T> void answer(
            CompletableFuture<T> proof, HttpServletRequest request, HttpServletResponse response, Writer<T> writer)
            throws IOException {
        if (request.isAsyncSupported()) {
            LateAnswer.when(proof, request, () -> write(proof, response, writer));
        } else {
            proof.orTimeout(BLOCKING_MILLIS, TimeUnit.MILLISECONDS)
                    .handle((found, failure) -> true)
                    .join();
            write(proof, response, writer);
        }
    }

    private static <T> void write(CompletableFuture<T> proof, HttpServletResponse response, Writer<T> writer)
            throws IOException {
        NoProofException refusal = NoProofException.notNow("The node that signed has not shared this yet. Ask again.");
        try {
            if (proof.isDone()) {
                writer.write(proof.join());
                return;
            }
        } catch (CompletionException e) {
            if (e.getCause() instanceof NoProofException cause) {
                refusal = cause;
            }
        }
        ProofResources.refuse(response, refusal);
    }
}
