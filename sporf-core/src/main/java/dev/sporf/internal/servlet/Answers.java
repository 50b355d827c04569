package dev.sporf.internal.servlet;

import dev.sporf.internal.wire.Json;
import dev.sporf.internal.wire.JsonObject;
import dev.sporf.internal.wire.Problem;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.regex.Pattern;
import java.util.zip.Deflater;
import java.util.zip.GZIPOutputStream;

/** Writes Sporf's own JSON answers. */
final class Answers {
    private static final Pattern ACCEPTS_GZIP =
            Pattern.compile("(?i)(?:^|,)\\s*+gzip\\s*+(?:$|,|;\\s*+q=(?:1|0\\.0*+[1-9]))");

    private static final class QuickGzip extends GZIPOutputStream {
        QuickGzip(OutputStream out) throws IOException {
            super(out);
            def.setLevel(Deflater.BEST_SPEED);
        }
    }

    private Answers() {}

    static void json(HttpServletResponse response, JsonObject document) throws IOException {
        write(response, "application/json", Json.write(document));
    }

    /** For the proofs of one-time keys, which repeat most of a key and of a path for each one. */
    static void gzippedJson(HttpServletRequest request, HttpServletResponse response, JsonObject document)
            throws IOException {
        response.addHeader("Vary", "Accept-Encoding");
        String accepted = FieldValues.of(request, "Accept-Encoding");
        if (accepted == null || !ACCEPTS_GZIP.matcher(accepted).find()) {
            json(response, document);
            return;
        }
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream gzip = new QuickGzip(packed)) {
            gzip.write(Json.write(document));
        }
        response.setHeader("Content-Encoding", "gzip");
        write(response, "application/json", packed.toByteArray());
    }

    static void problem(HttpServletResponse response, Problem problem) throws IOException {
        problem(response, problem.status(), problem.toJson());
    }

    static void problem(HttpServletResponse response, int status, JsonObject document) throws IOException {
        response.setStatus(status);
        write(response, Problem.MEDIA_TYPE, Json.write(document));
    }

    /** Tells the client that the same request may simply be sent again. */
    static void retrySoon(HttpServletResponse response) {
        response.setHeader("Retry-After", "1");
    }

    private static void write(HttpServletResponse response, String mediaType, byte[] body) throws IOException {
        response.setContentType(mediaType);
        response.setHeader("Cache-Control", "no-store");
        response.setContentLength(body.length);
        response.getOutputStream().write(body);
    }
}
