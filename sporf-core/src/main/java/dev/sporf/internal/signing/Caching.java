package dev.sporf.internal.signing;

import dev.sporf.internal.protocol.http.Protocol;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/** What caches may do with a signed response. */
public final class Caching {
    private static final String CACHE_CONTROL = "Cache-Control";
    private static final Set<String> VENDORS_FIELDS = Set.of("edge-control", "surrogate-control", "x-accel-expires");
    private static final Pattern QUOTED = Pattern.compile("\"[^\"]*\"");
    private static final Pattern COMMA = Pattern.compile("\\s*,\\s*");

    private Caching() {}

    /** The answer to a nonce verifies for one request only, so no cache may store it. Remove what outranks this. */
    static void forbid(ResponseHead head) {
        boolean isUntouchable = directives(head).contains("no-transform");
        head.set(CACHE_CONTROL, isUntouchable ? "no-store, no-transform" : "no-store");
    }

    /** Stops a cache, even one that stores by default, from answering a request that has a nonce with this response. */
    public static void varyOnNonce(ResponseHead head) {
        if (!head.lines("Vary").contains(Protocol.NONCE)) {
            head.add("Vary", Protocol.NONCE);
        }
    }

    /** Whether a shared cache may store it. By RFC 9111, section 3, the answer to a read needs no permission. */
    static boolean mayBeShared(ResponseHead head, RequestFacts request) {
        if (head.names().stream().anyMatch(name -> outranksCacheControl(name.toLowerCase(Locale.ROOT)))) {
            return true;
        }
        List<String> directives = directives(head);
        if (directives.contains("no-store") || directives.contains("private")) {
            return false;
        }
        return request.isRead() || !directives.isEmpty() || head.firstLine("Expires") != null;
    }

    /** RFC 9213's targeted fields, and their forerunners. */
    static boolean outranksCacheControl(String name) {
        return name.endsWith("-cache-control") || VENDORS_FIELDS.contains(name);
    }

    /** With their arguments, since {@code private="Set-Cookie"} lets the rest be shared. */
    private static List<String> directives(ResponseHead head) {
        if (head.firstLine(CACHE_CONTROL) == null) {
            return List.of();
        }
        String value = String.join(",", head.lines(CACHE_CONTROL)).toLowerCase(Locale.ROOT);
        return List.of(COMMA.split(QUOTED.matcher(value.strip()).replaceAll("")));
    }
}
