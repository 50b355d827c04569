package dev.sporf.internal.servlet;

import dev.sporf.internal.epoch.resource.Answer;
import dev.sporf.internal.epoch.resource.Proofs;
import dev.sporf.internal.epoch.resource.Question;
import dev.sporf.internal.epoch.store.NoProofException;
import dev.sporf.internal.protocol.http.Protocol;
import dev.sporf.internal.protocol.proof.StaticProof;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.internal.protocol.wire.Problem;
import dev.sporf.internal.statics.StaticContent;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Objects;
import java.util.regex.Pattern;

/** The resources under {@code /sporf/v1/}. Every request is a stranger's: nothing here reads a body or a session. */
public final class ProofResources {
    private static final Pattern ACCEPTS_GZIP =
            Pattern.compile("(?i)(?:^|,)\\s*+gzip\\s*+(?:$|,|;\\s*+q=(?:1|0\\.0*+[1-9]))");

    private static final String UNGUARDED = ProofResources.class.getName() + ".unguarded";

    private final Proofs proofs;
    private final GuardedProofs guarded;
    private final StaticContent staticContent;
    private final AllowedOrigins origins;

    public ProofResources(Proofs proofs, GuardedProofs guarded, StaticContent staticContent, AllowedOrigins origins) {
        this.proofs = proofs;
        this.guarded = guarded;
        this.staticContent = staticContent;
        this.origins = origins;
    }

    /** Whether the request is for one of these resources. */
    public static boolean isFor(HttpServletRequest request) {
        return pathInApplication(request).startsWith(Protocol.RESOURCES);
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
            return;
        }
        if (!request.getMethod().equals("GET") && !request.getMethod().equals("HEAD")) {
            response.setHeader("Allow", "GET, HEAD");
            Answers.problem(response, new Problem(405, "Proofs are read with GET."));
            return;
        }
        Question question = question(request);
        boolean forAnyone = request.getAttribute(UNGUARDED) != null;
        if (question.resource().equals(StaticProof.RESOURCE)) {
            serveStaticProof(question, response);
        } else {
            LateAnswer.send(guarded.ask(proofs, question, request), request, response, forAnyone);
        }
    }

    // The static tree stays beside the files, wherever the run's tree is.
    private void serveStaticProof(Question question, HttpServletResponse response) throws IOException {
        try {
            StaticProofRequest.answer(staticContent.proofs(), question, response);
        } catch (MalformedException e) {
            Answers.send(response, Answer.malformed(e), false);
        } catch (NoProofException e) {
            Answers.send(response, Answer.refusal(e), false);
        }
    }

    private static Question question(HttpServletRequest request) {
        String codings = FieldValues.of(request, "Accept-Encoding");
        return new Question(
                isFor(request) ? pathInApplication(request).substring(Protocol.RESOURCES.length()) : "",
                Objects.requireNonNullElse(request.getQueryString(), ""),
                codings != null && ACCEPTS_GZIP.matcher(codings).find());
    }

    private static String pathInApplication(HttpServletRequest request) {
        String pathInfo = request.getPathInfo();
        return pathInfo == null ? request.getServletPath() : request.getServletPath() + pathInfo;
    }
}
