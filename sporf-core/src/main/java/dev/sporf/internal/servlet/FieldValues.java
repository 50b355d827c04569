package dev.sporf.internal.servlet;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sporf.internal.http.PercentEncoding;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.util.Collection;
import java.util.Enumeration;
import java.util.Locale;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Field values as the other end sees them. A string here stands for bytes, one to a character. */
final class FieldValues {
    private FieldValues() {}

    /** All of a field's lines, trimmed and joined as RFC 9421 says; null when it has none. */
    static @Nullable String of(HttpServletRequest request, String name) {
        Enumeration<String> lines = request.getHeaders(name);
        String value = null;
        while (lines.hasMoreElements()) {
            String line = lines.nextElement().trim();
            value = value == null ? line : value + ", " + line;
        }
        return value;
    }

    /** The same for a response. A value that containers would each mangle in their own way is escaped first. */
    static @Nullable String settle(HttpServletResponse response, String name) {
        if (response.getHeader(name) == null) {
            return null;
        }
        Collection<String> lines = response.getHeaders(name);
        String joined = String.join(", ", lines.stream().map(String::trim).toList());
        String value = escape(joined, 0xff);
        if (lines.size() > 1 || !value.equals(joined)) {
            response.setHeader(name, value);
        }
        return value;
    }

    static String escapeNonAscii(String text) {
        return escape(text, '~');
    }

    /** A container that lets raw non-ASCII into a URL has read it as UTF-8. */
    static String asWireBytes(String urlPart) {
        return isPrintable(urlPart, '~') ? urlPart : new String(urlPart.getBytes(UTF_8), ISO_8859_1);
    }

    /** The media type without its parameters, in lower case; empty for null. */
    static String mediaType(@Nullable String contentType) {
        if (contentType == null) {
            return "";
        }
        int end = contentType.indexOf(';');
        return (end < 0 ? contentType : contentType.substring(0, end)).strip().toLowerCase(Locale.ROOT);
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
