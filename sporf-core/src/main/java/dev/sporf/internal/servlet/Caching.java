package dev.sporf.internal.servlet;

import dev.sporf.internal.protocol.http.Protocol;
import jakarta.servlet.http.HttpServletResponse;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/** What caches may do with a signed response. */
final class Caching {
    private static final String CACHE_CONTROL = "Cache-Control";
    private static final Set<String> VENDORS_FIELDS = Set.of("edge-control", "surrogate-control", "x-accel-expires");
    private static final Pattern QUOTED = Pattern.compile("\"[^\"]*\"");
    private static final Pattern COMMA = Pattern.compile("\\s*,\\s*");

    private Caching() {}

    /** The answer to a nonce verifies for one request only, so no cache may store it. */
    static void forbid(HttpServletResponse response) {
        boolean isUntouchable = directives(response).contains("no-transform");
        FieldValues.remove(response, Caching::outranksCacheControl);
        response.setHeader(CACHE_CONTROL, isUntouchable ? "no-store, no-transform" : "no-store");
    }

    /** Stops a cache, even one that stores by default, from answering a request that has a nonce with this response. */
    static void varyOnNonce(HttpServletResponse response) {
        if (!response.getHeaders("Vary").contains(Protocol.NONCE)) {
            response.addHeader("Vary", Protocol.NONCE);
        }
    }

    /** Whether a shared cache may store it. By RFC 9111, section 3, the answer to a read needs no permission. */
    static boolean mayBeShared(HttpServletResponse response, ClientRequest client) {
        if (response.getHeaderNames().stream().anyMatch(name -> outranksCacheControl(name.toLowerCase(Locale.ROOT)))) {
            return true;
        }
        List<String> directives = directives(response);
        if (directives.contains("no-store") || directives.contains("private")) {
            return false;
        }
        return client.isRead() || !directives.isEmpty() || response.containsHeader("Expires");
    }

    /** RFC 9213's targeted fields, and their forerunners. */
    private static boolean outranksCacheControl(String name) {
        return name.endsWith("-cache-control") || VENDORS_FIELDS.contains(name);
    }

    /** With their arguments, since {@code private="Set-Cookie"} lets the rest be shared. */
    private static List<String> directives(HttpServletResponse response) {
        if (!response.containsHeader(CACHE_CONTROL)) {
            return List.of();
        }
        String value = String.join(",", response.getHeaders(CACHE_CONTROL)).toLowerCase(Locale.ROOT);
        return List.of(COMMA.split(QUOTED.matcher(value.strip()).replaceAll("")));
    }
}
