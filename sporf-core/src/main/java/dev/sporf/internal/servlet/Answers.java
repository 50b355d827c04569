package dev.sporf.internal.servlet;

import dev.sporf.internal.wire.Json;
import dev.sporf.internal.wire.JsonObject;
import dev.sporf.internal.wire.Problem;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;

/** Writes Sporf's own JSON answers. */
final class Answers {
    private Answers() {}

    static void json(HttpServletResponse response, JsonObject document) throws IOException {
        write(response, "application/json", document);
    }

    static void problem(HttpServletResponse response, Problem problem) throws IOException {
        problem(response, problem.status(), problem.toJson());
    }

    static void problem(HttpServletResponse response, int status, JsonObject document) throws IOException {
        response.setStatus(status);
        write(response, Problem.MEDIA_TYPE, document);
    }

    /** Tells the client that the same request may simply be sent again. */
    static void retrySoon(HttpServletResponse response) {
        response.setHeader("Retry-After", "1");
    }

    private static void write(HttpServletResponse response, String mediaType, JsonObject document) throws IOException {
        byte[] body = Json.write(document);
        response.setContentType(mediaType);
        response.setHeader("Cache-Control", "no-store");
        response.setContentLength(body.length);
        response.getOutputStream().write(body);
    }
}
