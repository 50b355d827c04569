package dev.sporf.internal.servlet;

import dev.sporf.internal.store.NoProofException;
import dev.sporf.internal.store.ProofStore;
import dev.sporf.internal.wire.RunId;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.List;

/** One request for a seal of this node's, which waits for its epoch. */
record SealRequest(ProofStore store, RunId run, List<Long> leaves) {
    void answer(HttpServletRequest request, HttpServletResponse response) throws IOException, NoProofException {
        LateAnswer.when(store.awaitSeal(run, leaves), request, () -> write(response));
    }

    private void write(HttpServletResponse response) throws IOException {
        try {
            Answers.json(response, store.seal(run, leaves).toJson());
        } catch (NoProofException e) {
            ProofResources.refuse(response, e);
        }
    }
}
