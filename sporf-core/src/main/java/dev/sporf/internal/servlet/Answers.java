package dev.sporf.internal.servlet;

import dev.sporf.internal.epoch.resource.Answer;
import dev.sporf.internal.guard.Refusal;
import dev.sporf.internal.protocol.wire.Json;
import dev.sporf.internal.protocol.wire.Problem;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;

/** Writes Sporf's own answers. */
final class Answers {
    private Answers() {}

    /** Only where the answer is known to be for anyone may a shared cache keep it. */
    static void send(HttpServletResponse response, Answer answer, boolean forAnyone) throws IOException {
        if (answer.body() instanceof Answer.Refused refused) {
            refusal(response, refused.refusal());
            return;
        }
        Answer.Form form = answer.form();
        if (answer.status() != 200) {
            response.setStatus(answer.status());
        }
        if (answer.status() == 503) {
            retrySoon(response);
        }
        if (form == Answer.Form.PLAIN_JSON || form == Answer.Form.GZIPPED_JSON) {
            response.addHeader("Vary", "Accept-Encoding");
        }
        if (form == Answer.Form.GZIPPED_JSON) {
            response.setHeader("Content-Encoding", "gzip");
        }
        response.setContentType(mediaType(form));
        response.setHeader("Cache-Control", caching(form, forAnyone ? "" : "private, "));
        if (answer.body() instanceof Answer.Whole whole) {
            response.setContentLength(whole.bytes().length);
        }
        answer.body().writeTo(response.getOutputStream());
    }

    static void problem(HttpServletResponse response, Problem problem) throws IOException {
        problem(response, problem.status(), Json.write(problem.toJson()));
    }

    static void refusal(HttpServletResponse response, Refusal refusal) throws IOException {
        refusal.forEachField(response::setHeader);
        Cors.exposePuzzle(response);
        problem(response, refusal.denial().status(), refusal.denial().document());
    }

    private static void problem(HttpServletResponse response, int status, byte[] body) throws IOException {
        response.setStatus(status);
        response.setContentType(Problem.MEDIA_TYPE);
        response.setHeader("Cache-Control", "no-store");
        response.setContentLength(body.length);
        response.getOutputStream().write(body);
    }

    /** Tells the client that the same request may simply be sent again. */
    static void retrySoon(HttpServletResponse response) {
        response.setHeader("Retry-After", "1");
    }

    private static String mediaType(Answer.Form form) {
        return switch (form) {
            case JSON, PLAIN_JSON, GZIPPED_JSON -> "application/json";
            case PROBLEM -> Problem.MEDIA_TYPE;
            case ENTRIES, SHARED_ENTRIES -> "application/octet-stream";
        };
    }

    private static String caching(Answer.Form form, String scope) {
        return switch (form) {
            case ENTRIES -> scope + "max-age=31536000, immutable";
            // A cache must not keep a damaged copy for long.
            case SHARED_ENTRIES -> scope + "max-age=10";
            default -> "no-store";
        };
    }
}
