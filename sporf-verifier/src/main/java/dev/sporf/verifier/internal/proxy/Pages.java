package dev.sporf.verifier.internal.proxy;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import dev.sporf.internal.protocol.wire.Json;
import dev.sporf.internal.protocol.wire.JsonObject;
import dev.sporf.internal.protocol.wire.Problem;
import java.io.IOException;
import java.util.List;
import java.util.stream.Collectors;

/** The proxy's own answers: a page for a browser, and JSON for anyone else. */
final class Pages {
    private static final String PAGE = """
            <!doctype html>
            <html lang="en">
            <meta charset="utf-8">
            <meta name="viewport" content="width=device-width, initial-scale=1">
            <title>%1$s</title>
            <style>
            :root { color-scheme: light dark; }
            body { font: 1rem/1.5 system-ui, sans-serif; max-width: 40rem; margin: 4rem auto; padding: 0 1rem; }
            p { overflow-wrap: anywhere; }
            </style>
            <h1>%1$s</h1>
            %2$s
            </html>
            """;

    private Pages() {}

    static void refuse(HttpExchange exchange, BlockedException refusal) throws IOException {
        exchange.getResponseHeaders().clear();
        exchange.getResponseHeaders().set(PassedFields.VERDICT, refusal.verdict());
        if (wantsPage(exchange)) {
            String fate = refusal.wasSent()
                    ? "Nothing of the response was passed on. The request may still have been carried out."
                    : "The request was not sent.";
            page(exchange, refusal.status(), "Blocked by Sporf's proxy", List.of(refusal.summary(), fate));
            return;
        }
        JsonObject problem = new Problem(refusal.status(), refusal.detail())
                .toJson()
                .put("verdict", refusal.verdict())
                .put("reason", refusal.reason())
                .put("sent", refusal.wasSent());
        send(exchange, refusal.status(), Problem.MEDIA_TYPE, Json.write(problem));
    }

    static void status(HttpExchange exchange, List<String> sentences, JsonObject facts) throws IOException {
        if (wantsPage(exchange)) {
            page(exchange, 200, "Sporf's proxy", sentences);
        } else {
            send(exchange, 200, "application/json", Json.write(facts));
        }
    }

    /** Sends what has not been verified, so that nothing in it can run, load anything, or be framed. */
    static void send(HttpExchange exchange, int status, String type, byte[] body) throws IOException {
        Headers fields = exchange.getResponseHeaders();
        fields.set("Content-Type", type);
        fields.set("Cache-Control", "no-store");
        fields.set(
                "Content-Security-Policy",
                "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'; sandbox");
        fields.set("Cross-Origin-Resource-Policy", "same-origin");
        fields.set("X-Content-Type-Options", "nosniff");
        sendWhole(exchange, status, body);
    }

    static void sendWhole(HttpExchange exchange, int status, byte[] body) throws IOException {
        boolean isEmpty = body.length == 0 || exchange.getRequestMethod().equals("HEAD");
        exchange.sendResponseHeaders(status, isEmpty ? -1 : body.length);
        if (!isEmpty) {
            exchange.getResponseBody().write(body);
        }
        exchange.close();
    }

    private static boolean wantsPage(HttpExchange exchange) {
        String accept = exchange.getRequestHeaders().getFirst("Accept");
        return accept != null && accept.contains("text/html");
    }

    private static void page(HttpExchange exchange, int status, String title, List<String> paragraphs)
            throws IOException {
        String body =
                paragraphs.stream().map(text -> "<p>" + escape(text) + "</p>").collect(Collectors.joining("\n"));
        send(
                exchange,
                status,
                "text/html;charset=UTF-8",
                PAGE.formatted(escape(title), body).getBytes(UTF_8));
    }

    private static String escape(String text) {
        return text.replace("&", "&amp;")
                .replace("<", "&lt;")
                .replace(">", "&gt;")
                .replace("\"", "&quot;")
                .replace("'", "&#39;");
    }
}
