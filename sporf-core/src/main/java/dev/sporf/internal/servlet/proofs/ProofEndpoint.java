package dev.sporf.internal.servlet.proofs;

import dev.sporf.internal.epoch.resource.Answer;
import dev.sporf.internal.epoch.resource.Pending;
import dev.sporf.internal.epoch.resource.Proofs;
import dev.sporf.internal.epoch.resource.Question;
import dev.sporf.internal.protocol.http.Protocol;
import dev.sporf.internal.protocol.wire.Problem;
import dev.sporf.internal.servlet.AllowedOrigins;
import dev.sporf.internal.servlet.ContentCoding;
import dev.sporf.internal.servlet.Cors;
import dev.sporf.internal.servlet.Problems;
import dev.sporf.internal.servlet.Routes;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;

/** The resources under {@code /sporf/v1/}. Every request is a stranger's: nothing here reads a body or a session. */
public final class ProofEndpoint {
    private static final String UNGUARDED = ProofEndpoint.class.getName() + ".unguarded";

    /** How many more requests may be held than may wait, for what the daemon has at hand. */
    private static final int PASSING = 128;

    private final Function<HttpServletRequest, Proofs> proofs;
    private final AllowedOrigins origins;
    private final int maxWaiting;
    private final AtomicInteger held = new AtomicInteger();

    /** What answers may differ for each request, since some have paid and others have not. */
    public ProofEndpoint(Function<HttpServletRequest, Proofs> proofs, AllowedOrigins origins, int maxWaiting) {
        this.proofs = proofs;
        this.origins = origins;
        this.maxWaiting = maxWaiting;
    }

    /** Says that no access rule has seen the request. Otherwise one may have, and its answer is private. */
    public static void markUnguarded(ServletRequest request) {
        request.setAttribute(UNGUARDED, true);
    }

    public void serve(HttpServletRequest request, HttpServletResponse response) throws IOException {
        response.setHeader("X-Content-Type-Options", "nosniff");
        Cors.shareProof(request, response, origins);
        if (Cors.isPreflight(request)) {
            Cors.answerProofPreflight(request, response);
        } else if (request.getMethod().equals("GET") || request.getMethod().equals("HEAD")) {
            LateAnswer.send(ask(request), request, response, request.getAttribute(UNGUARDED) != null);
        } else {
            response.setHeader("Allow", "GET, HEAD");
            Problems.send(response, new Problem(405, "Proofs are read with GET."));
        }
    }

    /** The container's buffers for a held request are on this heap, so the bound is here, whatever it waits for. */
    private Pending ask(HttpServletRequest request) {
        Pending pending = proofs.apply(request).ask(question(request));
        if (pending.countIn(held) - PASSING > maxWaiting) {
            pending.close();
            return Pending.of(Answer.CROWDED);
        }
        return pending;
    }

    private static Question question(HttpServletRequest request) {
        return new Question(
                Routes.isForProofs(request)
                        ? Routes.pathInApplication(request).substring(Protocol.RESOURCES.length())
                        : "",
                Objects.requireNonNullElse(request.getQueryString(), ""),
                ContentCoding.GZIP.isAcceptedBy(request));
    }
}
