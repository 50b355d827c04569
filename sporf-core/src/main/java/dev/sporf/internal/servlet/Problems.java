package dev.sporf.internal.servlet;

import dev.sporf.internal.protocol.wire.Json;
import dev.sporf.internal.protocol.wire.Problem;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;

/** Writes Sporf's own problem documents. */
public final class Problems {
    private Problems() {}

    public static void send(HttpServletResponse response, Problem problem) throws IOException {
        send(response, problem.status(), Json.write(problem.toJson()));
    }

    public static void send(HttpServletResponse response, int status, byte[] document) throws IOException {
        response.setStatus(status);
        response.setContentType(Problem.MEDIA_TYPE);
        response.setHeader("Cache-Control", "no-store");
        response.setContentLength(document.length);
        response.getOutputStream().write(document);
    }

    /** Tells the client that the same request may simply be sent again. */
    public static void retrySoon(HttpServletResponse response) {
        response.setHeader("Retry-After", "1");
    }
}
