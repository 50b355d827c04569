package dev.sporf.internal.servlet;

import dev.sporf.internal.http.PercentEncoding;
import dev.sporf.internal.proof.StaticProof;
import dev.sporf.internal.statics.StaticProofs;
import dev.sporf.internal.wire.MalformedException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;

/** One request for the proof of static files. */
final class StaticProofRequest {
    private static final Pattern ACCEPTS_GZIP =
            Pattern.compile("(?:^|,) *+gzip *+(?:,|$|; *+q=(?:1|0\\.0*+[1-9]))", Pattern.CASE_INSENSITIVE);

    private StaticProofRequest() {}

    static void answer(StaticProofs proofs, HttpServletRequest request, HttpServletResponse response)
            throws IOException {
        String codings = request.getHeader("Accept-Encoding");
        boolean gzip = codings != null && ACCEPTS_GZIP.matcher(codings).find();
        String query = Objects.requireNonNullElse(request.getQueryString(), "");
        byte[] body = proofs.answer(query, gzip, () -> paths(request));
        response.setContentType("application/json");
        response.setHeader("Cache-Control", "no-store");
        if (gzip) {
            response.setHeader("Content-Encoding", "gzip");
        }
        response.setContentLength(body.length);
        response.getOutputStream().write(body);
    }

    private static List<String> paths(HttpServletRequest request) {
        List<String> values = ProofResources.query(request, "path");
        if (values.isEmpty() || values.size() > StaticProof.MAX_PATHS) {
            throw new MalformedException("name 1 to " + StaticProof.MAX_PATHS + " paths, as in ?path=/&path=/app.js");
        }
        return values.stream().map(PercentEncoding::decode).distinct().toList();
    }
}
