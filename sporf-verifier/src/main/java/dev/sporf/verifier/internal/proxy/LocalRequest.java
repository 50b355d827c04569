package dev.sporf.verifier.internal.proxy;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import dev.sporf.internal.protocol.http.FieldKinds;
import dev.sporf.internal.protocol.wire.Text;
import dev.sporf.verifier.internal.message.Target;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * A request that the proxy is willing to send on.
 *
 * @param origin the proxy's, as this client spells it
 * @param target the path and the query, as they came
 */
record LocalRequest(HttpExchange exchange, String origin, String target) {
    private static final Pattern ORIGIN_FORM = Pattern.compile("/[!-~&&[^#]]*+");
    private static final Pattern COMMA = Pattern.compile(" *, *");
    private static final Set<String> SAFE_METHODS = Set.of("GET", "HEAD", "OPTIONS");

    /** On a GET or HEAD, these would bring an answer that is not whole. */
    private static final Set<String> NOT_OF_A_READ = Set.of("if-modified-since", "if-none-match", "if-range", "range");

    /** What belongs to one connection, and what the relay sets itself. No page binds any of it. */
    private static final Set<String> NOT_FORWARDED = Set.of(
            "accept-encoding",
            "connection",
            "content-length",
            "expect",
            "forwarded",
            "host",
            "http2-settings",
            "keep-alive",
            "sporf-fields-bind",
            "sporf-fields-nonce",
            "sporf-lease",
            "sporf-solution",
            "te",
            "trailer",
            "transfer-encoding",
            "upgrade");

    /** Refuses whatever is not a plain request to one of the proxy's own authorities. */
    static LocalRequest admit(HttpExchange exchange, List<String> authorities) throws BlockedException {
        String method = exchange.getRequestMethod();
        if (method.equals("CONNECT") || method.equals("TRACE")) {
            throw BlockedException.notSent(405, "The proxy does not take " + method + ".");
        }
        String target = exchange.getRequestURI().toString();
        if (!ORIGIN_FORM.matcher(target).matches()) {
            throw BlockedException.notSent(
                    400,
                    "The request's target must be a path, in ASCII. Use the proxy's address in place of the server's,"
                            + " and not as a proxy setting.");
        }
        // A page of another site could otherwise reach it, by pointing its own name at loopback.
        String host = String.join(", ", exchange.getRequestHeaders().getOrDefault("Host", List.of()));
        if (!authorities.contains(host.toLowerCase(Locale.ROOT))) {
            throw BlockedException.notSent(
                    421,
                    "The proxy does not answer for the host \"" + Text.printable(host) + "\". Use " + authorities.get(0)
                            + ".");
        }
        LocalRequest request = new LocalRequest(exchange, "http://" + host.toLowerCase(Locale.ROOT), target);
        if (request.field("Upgrade").toLowerCase(Locale.ROOT).contains("websocket")) {
            throw BlockedException.notSent(403, "A WebSocket's messages are not signed.");
        }
        if (!request.field("Service-Worker").isEmpty()) {
            throw BlockedException.notSent(403, "A service worker could answer later requests in the proxy's place.");
        }
        return request;
    }

    String method() {
        return exchange.getRequestMethod();
    }

    String path() {
        int query = target.indexOf('?');
        return query < 0 ? target : target.substring(0, query);
    }

    /** A field's first line; empty if it has none. */
    String field(String name) {
        return Objects.requireNonNullElse(exchange.getRequestHeaders().getFirst(name), "");
    }

    boolean mayChangeState() {
        return !SAFE_METHODS.contains(method());
    }

    boolean isNavigation() {
        return field("Sec-Fetch-Mode").equals("navigate");
    }

    /** Node's fetch sends a mode too, but no site. A browser that sends neither asks for an upgrade when it navigates. */
    boolean isOfABrowser() {
        return isNavigation()
                || !field("Sec-Fetch-Site").isEmpty()
                || !field("Upgrade-Insecure-Requests").isEmpty();
    }

    /** Reads the body, and makes the same request to the upstream. */
    HttpRequest.Builder toUpstream(Target upstream, int maxBodySize) throws IOException, BlockedException {
        byte[] body = exchange.getRequestBody().readNBytes(maxBodySize + 1);
        if (body.length > maxBodySize) {
            throw BlockedException.notSent(413, "The request's body is larger than " + maxBodySize + " bytes.");
        }
        try {
            HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(upstream.origin() + target));
            if (body.length > 0 || !method().equals("GET")) {
                request.method(method(), BodyPublishers.ofByteArray(body));
            }
            copyFields(request, upstream);
            return request;
        } catch (IllegalArgumentException e) {
            throw BlockedException.notSent(
                    400, "The request cannot be sent on: " + Text.printable(String.valueOf(e.getMessage())));
        }
    }

    private void copyFields(HttpRequest.Builder request, Target upstream) {
        Headers fields = exchange.getRequestHeaders();
        Set<String> ofThisHop = fields.getOrDefault("Connection", List.of()).stream()
                .flatMap(line -> COMMA.splitAsStream(line.toLowerCase(Locale.ROOT)))
                .collect(Collectors.toSet());
        fields.forEach((spelt, lines) -> {
            String name = spelt.toLowerCase(Locale.ROOT);
            if (isForwarded(name) && !ofThisHop.contains(name)) {
                lines.forEach(line -> request.header(name, translate(name, line, upstream)));
            }
        });
    }

    private boolean isForwarded(String name) {
        boolean isRead = method().equals("GET") || method().equals("HEAD");
        return !NOT_FORWARDED.contains(name)
                && !name.startsWith("proxy-")
                && !(name.startsWith("x-forwarded-") && FieldKinds.isExempt(name))
                && !(isRead && NOT_OF_A_READ.contains(name));
    }

    /** Only the proxy's own origin becomes the upstream's, so the server still tells a foreign page's requests. */
    private String translate(String name, String value, Target upstream) {
        boolean namesAPage = name.equals("origin") || name.equals("referer");
        return namesAPage && (value.equals(origin) || value.startsWith(origin + "/"))
                ? upstream.origin() + value.substring(origin.length())
                : value;
    }
}
