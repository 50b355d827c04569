package dev.sporf.internal.servlet;

import dev.sporf.internal.epoch.resource.Question;
import dev.sporf.internal.protocol.http.PercentEncoding;
import dev.sporf.internal.protocol.proof.StaticProof;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.internal.statics.StaticProofs;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.List;

/** One request for the proof of static files. */
final class StaticProofRequest {
    private StaticProofRequest() {}

    static void answer(StaticProofs proofs, Question question, HttpServletResponse response) throws IOException {
        byte[] body = proofs.answer(question.query(), question.acceptsGzip(), () -> paths(question));
        response.setContentType("application/json");
        response.setHeader("Cache-Control", "no-store");
        if (question.acceptsGzip()) {
            response.setHeader("Content-Encoding", "gzip");
        }
        response.setContentLength(body.length);
        response.getOutputStream().write(body);
    }

    private static List<String> paths(Question question) {
        List<String> values = question.values("path");
        if (values.isEmpty() || values.size() > StaticProof.MAX_PATHS) {
            throw new MalformedException("name 1 to " + StaticProof.MAX_PATHS + " paths, as in ?path=/&path=/app.js");
        }
        return values.stream().map(PercentEncoding::decode).distinct().toList();
    }
}
