package dev.sporf.verifier.internal.policy;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.internal.protocol.wire.Text;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A path in which {@code *} stands for one segment, and a last {@code **} for any number. To match only adds a demand,
 * so a path matches if any server or proxy might read it so.
 */
public record RoutePattern(String text) {
    private static final Pattern ESCAPE = Pattern.compile("%\\p{XDigit}{2}");
    private static final Pattern ESCAPES = Pattern.compile("(?:%\\p{XDigit}{2})++");
    private static final Pattern CLIMBS = Pattern.compile("[/\\\\][\\x00- ]*+\\.\\.[\\x00- ]*+(?:[/\\\\;?#]|\\z)");
    private static final Pattern DIVIDES = Pattern.compile("[/\\\\?#\\x00-\\x1f]");
    private static final Pattern RESERVED = Pattern.compile("[/\\\\?#\\x00-\\x1f;%*{}]");

    public RoutePattern {
        List<String> segments = segments(text);
        boolean isValid = text.startsWith("/");
        for (int i = 0; i < segments.size(); i++) {
            String segment = decode(segments.get(i));
            isValid &= segment.equals("*")
                    || (segment.equals("**") && i == segments.size() - 1)
                    || !(RESERVED.matcher(segment).find()
                            || List.of("", ".", "..").contains(name(segment)));
        }
        if (!isValid) {
            throw new MalformedException("\"" + Text.printable(text) + "\" is not a pattern such as /orders/*/items or"
                    + " /orders/**: * is one whole segment, ** may come last, and there is no query");
        }
    }

    /** Takes a path as it went on the wire. */
    public boolean matches(String path) {
        String plain = decode(path);
        if (CLIMBS.matcher(plain).find() || ESCAPE.matcher(plain).find()) {
            return true;
        }
        List<String> wanted =
                segments(text).stream().map(segment -> name(decode(segment))).toList();
        List<String> found = segments(path);
        for (int i = 0; i < found.size(); i++) {
            String segment = decode(found.get(i));
            String name = name(segment);
            // From here on, servers disagree on where the segments are.
            if (DIVIDES.matcher(segment).find() || name.isEmpty() || name.equals(".")) {
                return true;
            } else if (i == wanted.size() || !List.of(name, "*", "**").contains(wanted.get(i))) {
                return false;
            } else if (wanted.get(i).equals("**")) {
                return true;
            }
        }
        // Spring lets a last * stand for the nothing after a slash.
        List<String> rest = wanted.subList(found.size(), wanted.size());
        return rest.isEmpty() || rest.equals(List.of("**")) || (rest.equals(List.of("*")) && path.endsWith("/"));
    }

    /** Less what is before the first slash, and the nothing after a last one. */
    private static List<String> segments(String path) {
        List<String> all = Stream.of(path.split("/", -1)).skip(1).toList();
        return path.endsWith("/") ? all.subList(0, all.size() - 1) : all;
    }

    /** Without parameters, outer blanks or case. */
    private static String name(String segment) {
        return segment.split(";", -1)[0].trim().toUpperCase(Locale.ROOT).toLowerCase(Locale.ROOT);
    }

    /** Twice, as a proxy and then a server may. */
    private static String decode(String text) {
        return decodeOnce(decodeOnce(text));
    }

    private static String decodeOnce(String text) {
        return ESCAPES.matcher(text)
                .replaceAll(run -> Matcher.quoteReplacement(
                        new String(HexFormat.of().withPrefix("%").parseHex(run.group()), UTF_8)));
    }
}
