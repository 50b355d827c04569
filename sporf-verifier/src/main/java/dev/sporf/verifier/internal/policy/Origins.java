package dev.sporf.verifier.internal.policy;

import dev.sporf.internal.protocol.http.Protocol;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.internal.protocol.wire.Text;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Gives an origin its one spelling: lower case, and without a default port. */
public final class Origins {
    private static final int MAX_PORT = 65_535;

    // Not java.net.URI, which takes no underscore in a host, as container names have.
    private static final Pattern ORIGIN =
            Pattern.compile("(https?)://([a-z0-9._-]+|\\[[0-9a-f:.]+])(?::([0-9]{1,5}))?/?");

    private Origins() {}

    /** Reads an origin as a person types one. */
    public static String parse(String text) {
        Matcher parts = ORIGIN.matcher(text.strip().toLowerCase(Locale.ROOT));
        if (!parts.matches()) {
            throw new MalformedException("\"" + Text.printable(text) + "\" is not an origin such as"
                    + " https://shop.example: a scheme, an ASCII host and perhaps a port, with no path or wildcard");
        }
        int port = parts.group(3) == null ? -1 : Integer.parseInt(parts.group(3));
        if (port == 0 || port > MAX_PORT) {
            throw new MalformedException("the port of \"" + Text.printable(text) + "\" is not from 1 to " + MAX_PORT);
        }
        return parts.group(1) + "://" + Protocol.authority(parts.group(1), parts.group(2), port);
    }
}
