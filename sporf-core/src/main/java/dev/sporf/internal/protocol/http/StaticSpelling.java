package dev.sporf.internal.protocol.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sporf.internal.protocol.wire.MalformedException;
import java.util.Arrays;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The one spelling of a path and of a content type that a file's leaf holds. */
public final class StaticSpelling {
    /** Encoded, it still fits a request's line. */
    public static final int MAX_PATH_BYTES = 1024;

    private static final Pattern ENCODED_SLASH = Pattern.compile("%2[Ff]");

    /** What servers and proxies disagree on: parameters, a second decoding, and empty or dot segments. */
    private static final Pattern AMBIGUOUS = Pattern.compile("[\\x00-\\x1f\\x7f\\\\;%]|//|/\\.\\.?(?:/|\\z)");

    private static final Pattern AROUND_SEMICOLON = Pattern.compile("(?<![ \\t])[ \\t]++;[ \\t]*+|;[ \\t]*+");

    private StaticSpelling() {}

    /** Decodes a URL's path. One that could name two different files is malformed. */
    public static String path(String onTheWire) {
        String path = PercentEncoding.decode(onTheWire);
        if (ENCODED_SLASH.matcher(onTheWire).find() || !isListable(path)) {
            throw new MalformedException("a static file's path has at most " + MAX_PATH_BYTES + " bytes, and no encoded"
                    + " slash, empty or dot segment, backslash, semicolon, percent sign or control character");
        }
        return path;
    }

    /** Whether a decoded path can be in a static tree. */
    public static boolean isListable(String path) {
        return path.startsWith("/")
                && path.getBytes(UTF_8).length <= MAX_PATH_BYTES
                && !AMBIGUOUS.matcher(path).find();
    }

    /** Without what containers and proxies respell: capitals, and blanks around a semicolon. */
    public static String type(String field) {
        StringBuilder type = new StringBuilder(AROUND_SEMICOLON.matcher(field).replaceAll(";"));
        for (int i = 0; i < type.length(); i++) {
            char c = type.charAt(i);
            type.setCharAt(i, c >= 'A' && c <= 'Z' ? Character.toLowerCase(c) : c);
        }
        return type.toString();
    }

    /** The parameter that asks for a path's proof. */
    public static String parameter(String path) {
        return "path="
                + Arrays.stream(path.split("/", -1))
                        .map(PercentEncoding::encode)
                        .collect(Collectors.joining("/"));
    }
}
