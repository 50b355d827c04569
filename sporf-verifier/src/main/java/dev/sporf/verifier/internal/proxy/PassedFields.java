package dev.sporf.verifier.internal.proxy;

import com.sun.net.httpserver.Headers;
import dev.sporf.internal.protocol.http.Binding;
import dev.sporf.internal.protocol.http.Protocol;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.verifier.RelayedResponse;
import dev.sporf.verifier.internal.message.Target;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The fields that the client gets with a verified response. */
final class PassedFields {
    static final String VERDICT = "Sporf-Verdict";

    /** Tells the page's own sporf.js which origin the signatures name. */
    static final String UPSTREAM = "Sporf-Upstream";

    /** All that passes without a signature. The page's own sporf.js needs them, and trusts none. */
    private static final List<String> UNSIGNED =
            List.of(Protocol.SIGNATURE, Protocol.SIGNATURE_INPUT, Protocol.ATTEST_URL);

    /** Not even with a signature, since the proxy frames the message and speaks for itself. */
    private static final Set<String> THE_PROXYS_OWN =
            Set.of("connection", "content-encoding", "content-length", "transfer-encoding");

    private static final List<String> VALIDATORS = List.of("etag", "last-modified");

    private static final Pattern ORIGIN = Pattern.compile("(?i)(https?:)?//[^/\\\\?#]*+");
    private static final Pattern NEEDS_SECURE =
            Pattern.compile("(?i)^__(host|secure)-|;\\s*+(samesite\\s*+=\\s*+none|partitioned)\\s*+(;|$)");

    private PassedFields() {}

    static void write(RelayedResponse response, Target upstream, String localOrigin, Headers out) {
        response.fields().forEach((name, lines) -> {
            if (!THE_PROXYS_OWN.contains(name)) {
                lines.forEach(line -> out.add(name, name.equals("set-cookie") ? localCookie(line) : line));
            }
        });
        UNSIGNED.forEach(name -> response.unverifiedField(name).forEach(line -> out.add(name, line)));
        writeBound(response, out);
        redirect(response)
                .flatMap(location -> onUpstream(location, upstream))
                .ifPresent(rest -> out.set("Location", localOrigin + rest));
        out.set("Cache-Control", "no-store");
        out.set(UPSTREAM, upstream.origin());
        // The one field of its own document that a script can read. By it, sporf.js knows whose refusals these are.
        out.add("Server-Timing", "sporf-proxy");
    }

    /**
     * The salt of the fields that are bound for the page, and the validators among them, which no signature covers. One
     * that a hop has changed is dropped, so that the page rejects the response. The marks of compression are undone.
     */
    private static void writeBound(RelayedResponse response, Headers out) {
        List<String> bind = response.fields().get("sporf-bind");
        if (bind == null) {
            return;
        }
        Binding binding = Binding.parse(String.join(", ", bind));
        String salt = String.join(", ", response.unverifiedField(Binding.SALT));
        out.set(Binding.SALT, salt);
        for (String name : VALIDATORS) {
            String came = String.join(", ", response.unverifiedField(name));
            String uncoded = came.replaceFirst("--?(gzip|br|zstd|deflate)\"$", "\"");
            Stream.of(came, uncoded, uncoded.replaceFirst("^W/", ""))
                    .filter(value -> binding.names().contains(name)
                            && !binding.mismatches(any -> List.of(value), salt).contains(name))
                    .findFirst()
                    .ifPresent(value -> out.set(name, value));
        }
    }

    /** Where a redirect leads, if that is to another origin, where nothing is verified. */
    static Optional<String> redirectAway(RelayedResponse response, Target upstream) {
        return redirect(response)
                .filter(location -> ORIGIN.matcher(location).lookingAt()
                        && onUpstream(location, upstream).isEmpty());
    }

    /**
     * A cookie for loopback, which is no part of its domain and has no TLS. {@code Secure} stays where a browser
     * refuses the cookie without it; Chrome and Firefox count loopback as secure.
     */
    static String localCookie(String line) {
        boolean needsSecure = NEEDS_SECURE.matcher(line).find();
        List<String> kept = new ArrayList<>();
        for (String part : line.split(";", -1)) {
            String attribute = part.split("=", 2)[0].strip().toLowerCase(Locale.ROOT);
            boolean isDropped = attribute.equals("domain") || (attribute.equals("secure") && !needsSecure);
            if (kept.isEmpty() || !isDropped) {
                kept.add(part);
            }
        }
        return String.join(";", kept);
    }

    /** Any other status keeps its {@code Location} as it was signed, since a page's script may verify that. */
    private static Optional<String> redirect(RelayedResponse response) {
        return response.status() / 100 == 3
                ? response.fields().getOrDefault("location", List.of()).stream().findFirst()
                : Optional.empty();
    }

    /** What follows the origin, if the URL is absolute and the upstream's. */
    private static Optional<String> onUpstream(String location, Target upstream) {
        Matcher origin = ORIGIN.matcher(location);
        if (!origin.lookingAt()) {
            return Optional.empty();
        }
        try {
            String absolute = origin.group(1) == null ? upstream.scheme() + ":" + origin.group() : origin.group();
            return Target.parse(absolute).origin().equals(upstream.origin())
                    ? Optional.of(location.substring(origin.end()))
                    : Optional.empty();
        } catch (MalformedException notTheUpstream) {
            return Optional.empty();
        }
    }
}
