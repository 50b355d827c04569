package dev.sporf.internal.signing;

import dev.sporf.internal.protocol.http.Protocol;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What caches may do with a signed response. */
public final class Caching {
    private static final String CACHE_CONTROL = "Cache-Control";
    private static final List<String> VENDORS_FIELDS = List.of("edge-control", "surrogate-control", "x-accel-expires");
    private static final String TARGETED_ENDING = "-cache-control";
    private static final String NO_TRANSFORM = "no-transform";
    private static final Pattern QUOTED = Pattern.compile("\"[^\"]*\"");
    private static final Pattern COMMA = Pattern.compile("\\s*,\\s*");

    private Caching() {}

    /** The answer to a nonce verifies for one request only, so no cache may store it. Remove what outranks this. */
    static void forbid(ResponseHead head) {
        String value = cacheControl(head);
        // Most responses have the field, and are spared its parsing.
        boolean isUntouchable = value != null
                && value.contains(NO_TRANSFORM)
                && directives(value).contains(NO_TRANSFORM);
        head.set(CACHE_CONTROL, isUntouchable ? "no-store, no-transform" : "no-store");
    }

    /** Stops a cache, even one that stores by default, from answering a request that has a nonce with this response. */
    public static void varyOnNonce(ResponseHead head) {
        if (head.firstLine("Vary") == null || !head.lines("Vary").contains(Protocol.NONCE)) {
            head.add("Vary", Protocol.NONCE);
        }
    }

    /** Whether a shared cache may store it. By RFC 9111, section 3, the answer to a read needs no permission. */
    static boolean mayBeShared(ResponseHead head, RequestFacts request) {
        if (head.names().stream().anyMatch(Caching::outranksCacheControl)) {
            return true;
        }
        List<String> directives = directives(cacheControl(head));
        if (directives.contains("no-store") || directives.contains("private")) {
            return false;
        }
        return request.isRead() || !directives.isEmpty() || head.firstLine("Expires") != null;
    }

    /** RFC 9213's targeted fields, and their forerunners. */
    static boolean outranksCacheControl(String name) {
        int ending = TARGETED_ENDING.length();
        return name.regionMatches(true, name.length() - ending, TARGETED_ENDING, 0, ending)
                || FieldText.isAmong(name, VENDORS_FIELDS);
    }

    private static @Nullable String cacheControl(ResponseHead head) {
        return head.firstLine(CACHE_CONTROL) == null
                ? null
                : String.join(",", head.lines(CACHE_CONTROL)).toLowerCase(Locale.ROOT);
    }

    /** With their arguments, since {@code private="Set-Cookie"} lets the rest be shared. */
    private static List<String> directives(@Nullable String value) {
        return value == null
                ? List.of()
                : List.of(COMMA.split(QUOTED.matcher(value.strip()).replaceAll("")));
    }
}
