package dev.sporf.verifier.internal.proxy;

import static dev.sporf.verifier.internal.proxy.Html.element;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import dev.sporf.internal.protocol.wire.Json;
import dev.sporf.internal.protocol.wire.JsonObject;
import dev.sporf.internal.protocol.wire.Problem;
import dev.sporf.verifier.Reason;
import dev.sporf.verifier.Verdict.Outcome;
import java.io.IOException;
import java.util.Optional;

/** The proxy's own answers: a page for a browser, and JSON for anyone else. */
final class Pages {
    private static final String INERT = "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'";

    private Pages() {}

    /** @param details the URL of the proxy's own page */
    static void refuse(HttpExchange exchange, BlockedException refusal, String details) throws IOException {
        exchange.getResponseHeaders().clear();
        exchange.getResponseHeaders().set(PassedFields.VERDICT, refusal.verdict());
        if (wantsPage(exchange)) {
            send(exchange, refusal.status(), Html.MEDIA_TYPE, blockPage(exchange.getRequestMethod(), refusal, details));
            return;
        }
        JsonObject problem = new Problem(refusal.status(), refusal.detail())
                .toJson()
                .put("verdict", refusal.verdict())
                .put("reason", refusal.reason().map(Reason::toString).orElse(null))
                .put("sent", refusal.wasSent());
        send(exchange, refusal.status(), Problem.MEDIA_TYPE, Json.write(problem));
    }

    static void redirect(HttpExchange exchange, int status, String location) throws IOException {
        exchange.getResponseHeaders().set("Location", location);
        send(exchange, status, "text/plain", new byte[0]);
    }

    /** Sends what has not been verified, so that nothing in it can run, load anything, or be framed. */
    static void send(HttpExchange exchange, int status, String type, byte[] body) throws IOException {
        confine(exchange, type, INERT + "; sandbox");
        sendWhole(exchange, status, body);
    }

    /** The same for a page that posts to its own origin, which a sandbox would take from it. Its opener loses it. */
    static void sendForm(HttpExchange exchange, byte[] page) throws IOException {
        confine(exchange, Html.MEDIA_TYPE, INERT + "; form-action 'self'");
        exchange.getResponseHeaders().set("Cross-Origin-Opener-Policy", "same-origin");
        sendWhole(exchange, 200, page);
    }

    static void sendWhole(HttpExchange exchange, int status, byte[] body) throws IOException {
        boolean isEmpty = body.length == 0 || exchange.getRequestMethod().equals("HEAD");
        exchange.sendResponseHeaders(status, isEmpty ? -1 : body.length);
        if (!isEmpty) {
            exchange.getResponseBody().write(body);
        }
        exchange.close();
    }

    static boolean wantsPage(HttpExchange exchange) {
        String accept = exchange.getRequestHeaders().getFirst("Accept");
        return accept != null && accept.contains("text/html");
    }

    private static void confine(HttpExchange exchange, String type, String contentPolicy) {
        Headers fields = exchange.getResponseHeaders();
        fields.set("Content-Type", type);
        fields.set("Cache-Control", "no-store");
        fields.set("Content-Security-Policy", contentPolicy);
        fields.set("Cross-Origin-Resource-Policy", "same-origin");
        fields.set("X-Content-Type-Options", "nosniff");
    }

    private static byte[] blockPage(String method, BlockedException refusal, String details) {
        boolean isOutage = refusal.outcome().equals(Optional.of(Outcome.UNAVAILABLE));
        String fate = refusal.wasSent() ? "Your request may have been carried out." : "Your request was not sent.";
        boolean isRead = method.equals("GET");
        String body = "<p>" + element("strong", PlainWords.of(refusal)) + "</p>"
                + (isRead ? "" : element("p", fate))
                + "<p>" + (isRead ? Html.link("", "Try again") : "") + Html.link(details, "Details") + "</p>"
                + (refusal.outcome().isPresent() ? Html.finePrint(refusal.summary()) : "");
        return Html.page(isOutage ? "Not available" : "Blocked by Sporf's proxy", body);
    }
}
