package dev.sporf.internal.signing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.sporf.internal.protocol.http.PercentEncoding;
import java.util.Collection;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Field values as the other end sees them. A string here stands for bytes, one to a character. */
public final class FieldText {
    private FieldText() {}

    /** A field's lines, trimmed and joined as RFC 9421 says; null when it has none. */
    public static @Nullable String join(Enumeration<String> lines) {
        String value = null;
        while (lines.hasMoreElements()) {
            String line = lines.nextElement().trim();
            value = value == null ? line : value + ", " + line;
        }
        return value;
    }

    /** The same for a response. A value that containers would each mangle in their own way is escaped first. */
    static @Nullable String settle(ResponseHead head, String name) {
        if (head.firstLine(name) == null) {
            return null;
        }
        Collection<String> lines = head.lines(name);
        String joined = requireNonNull(join(Collections.enumeration(lines)));
        String value = escape(joined, 0xff);
        if (lines.size() > 1 || !value.equals(joined)) {
            head.set(name, value);
        }
        return value;
    }

    /** Respells a field so that every container sends, and every client reads, the lines that are returned. */
    static List<String> settleLines(ResponseHead head, String name) {
        List<String> given = List.copyOf(head.lines(name));
        List<String> lines = given.stream()
                .map(FieldText::sendable)
                .filter(line -> !line.isEmpty())
                .toList();
        if (!lines.isEmpty() && !lines.equals(given)) {
            head.set(name, lines.get(0));
            lines.stream().skip(1).forEach(line -> head.add(name, line));
        }
        return lines;
    }

    /** Whether a field's name, in any case, is one of a few. Most differ in length, so this is quicker than a set. */
    public static boolean isAmong(String name, List<String> names) {
        for (int i = 0; i < names.size(); i++) {
            if (name.equalsIgnoreCase(names.get(i))) {
                return true;
            }
        }
        return false;
    }

    public static String escapeNonAscii(String text) {
        return escape(text, '~');
    }

    /** A container that lets raw non-ASCII into a URL has read it as UTF-8. */
    public static String asWireBytes(String urlPart) {
        return isPrintable(urlPart, '~') ? urlPart : new String(urlPart.getBytes(UTF_8), ISO_8859_1);
    }

    /** The media type without its parameters, in lower case; empty for null. */
    public static String mediaType(@Nullable String contentType) {
        if (contentType == null) {
            return "";
        }
        int end = contentType.indexOf(';');
        return (end < 0 ? contentType : contentType.substring(0, end)).strip().toLowerCase(Locale.ROOT);
    }

    /** A control character becomes a space, as in a container: a policy written over several lines must still parse. */
    private static String sendable(String line) {
        StringBuilder sent = new StringBuilder(line.length());
        line.codePoints().forEach(c -> {
            if (c > 0xff) {
                sent.append(PercentEncoding.encode(Character.toString(c)));
            } else {
                sent.append(c < ' ' || c == 0x7f ? ' ' : (char) c);
            }
        });
        return sent.toString().trim();
    }

    private static String escape(String text, int highest) {
        if (isPrintable(text, highest)) {
            return text;
        }
        return text.codePoints()
                .mapToObj(Character::toString)
                .map(character -> isPrintable(character, highest) ? character : PercentEncoding.encode(character))
                .collect(Collectors.joining());
    }

    private static boolean isPrintable(String text, int highest) {
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c < ' ' || c == 0x7f || c > highest) {
                return false;
            }
        }
        return true;
    }
}
