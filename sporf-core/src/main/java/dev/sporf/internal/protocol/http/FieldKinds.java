package dev.sporf.internal.protocol.http;

import java.util.List;
import java.util.Set;
import java.util.function.BiPredicate;

/** Which fields are bound, and whose absence is (protocol, section 9). Names are in lower case. */
public final class FieldKinds {
    private static final Set<String> CREDENTIALS = Set.of("authorization", "cookie");
    private static final List<String> CREDENTIAL_ENDINGS = List.of("api-key", "apikey", "auth-token", "access-token");
    private static final Set<String> OVERRIDES = Set.of("x-http-method", "x-http-method-override", "x-method-override");

    private static final Set<String> EXEMPT = words(
            "connection content-length expect host http2-settings keep-alive priority te trailer upgrade",
            "accept-encoding content-encoding transfer-encoding",
            "cdn-loop forwarded max-forwards via x-real-ip x-forwarded-for x-forwarded-host x-forwarded-port",
            "x-forwarded-prefix x-forwarded-proto x-forwarded-ssl",
            "b3 baggage sentry-trace traceparent tracestate uber-trace-id x-amzn-trace-id x-cloud-trace-context",
            "x-request-id content-digest");
    private static final List<String> EXEMPT_BEGINNINGS = List.of("proxy-", "sporf-", "x-b3-", "x-datadog-");

    /** A request with a nonce is answered in full, so these never reach the handler of a GET or HEAD. */
    private static final Set<String> HIDDEN_ON_READS = words("if-modified-since if-none-match if-range range");

    private static final Set<String> CUSTOMARY = words(
            "accept cache-control content-language content-type dnt last-event-id origin pragma referer",
            "upgrade-insecure-requests user-agent x-requested-with");
    private static final List<String> CUSTOMARY_BEGINNINGS = List.of("accept-", "sec-");

    private FieldKinds() {}

    /** Whether its name shows it to be a credential. Others {@linkplain #mayBeCredential may be}. */
    public static boolean isCredential(String name) {
        return CREDENTIALS.contains(name) || hasAny(name, String::endsWith, CREDENTIAL_ENDINGS);
    }

    public static boolean mayBeCredential(String name) {
        return !isCustomary(name) && !isCondition(name);
    }

    /** Whether a server reports it when it comes without being bound. */
    public static boolean isWatched(String name, String method) {
        return (isCondition(name) || OVERRIDES.contains(name) || isCredential(name)) && !isExempt(name, method);
    }

    /** Whether it is never bound in a request of this method. */
    public static boolean isExempt(String name, String method) {
        return isExempt(name) || (HIDDEN_ON_READS.contains(name) && (method.equals("GET") || method.equals("HEAD")));
    }

    /** Whether it is never bound in any message, since honest hops change it, or the protocol covers it otherwise. */
    public static boolean isExempt(String name) {
        return EXEMPT.contains(name) || hasAny(name, String::startsWith, EXEMPT_BEGINNINGS);
    }

    /** Whether clients send it of their own accord, and it names no user. */
    public static boolean isCustomary(String name) {
        return CUSTOMARY.contains(name) || hasAny(name, String::startsWith, CUSTOMARY_BEGINNINGS);
    }

    private static boolean isCondition(String name) {
        return name.startsWith("if-");
    }

    // No stream, since this is asked of every field of every signed request.
    private static boolean hasAny(String name, BiPredicate<String, String> has, List<String> parts) {
        for (int i = 0; i < parts.size(); i++) {
            if (has.test(name, parts.get(i))) {
                return true;
            }
        }
        return false;
    }

    private static Set<String> words(String... lines) {
        return Set.of(String.join(" ", lines).split(" "));
    }
}
