package dev.sporf.verifier.internal.listing;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sporf.internal.protocol.wire.MalformedException;
import java.net.URLDecoder;
import java.net.URLEncoder;

/** Carries any name through a shell, a terminal and a locale as plain ASCII. */
public final class NameEncoding {
    private NameEncoding() {}

    /** The result needs no quotes, and cannot be taken for an option. */
    public static String encode(String name) {
        String encoded = URLEncoder.encode(name, UTF_8)
                .replace("+", "%20")
                .replace("*", "%2A")
                .replace("%2F", "/");
        return encoded.startsWith("-") ? "%2D" + encoded.substring(1) : encoded;
    }

    /** Bytes that are not UTF-8 become U+FFFD, as they do when a log is read. */
    public static String decode(String encoded) {
        try {
            return URLDecoder.decode(encoded.replace("+", "%2B"), UTF_8);
        } catch (IllegalArgumentException e) {
            throw new MalformedException("expected two hex digits after each %", e);
        }
    }
}
