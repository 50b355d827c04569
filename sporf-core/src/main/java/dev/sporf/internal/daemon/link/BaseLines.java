package dev.sporf.internal.daemon.link;

import dev.sporf.internal.protocol.wire.MalformedException;

/**
 * Keeps an application from signing anything but a response. A base that passes begins with a quotation mark, so it is
 * no stream's block, which begins with a zero. Its parameters are the daemon's alone, since the list before them is
 * only names.
 */
final class BaseLines {
    private static final String PARAMETERS = "\"@signature-params\"";
    private static final String OF_FIRST_SIGNATURE = ";key=\"sporf\"";

    private BaseLines() {}

    static void check(String lines, String components) {
        int line = 0;
        int listed = 0;
        do {
            int length = endOfIdentifier(lines, line) - line;
            require(lines.startsWith(": ", line + length) && !lines.startsWith(PARAMETERS, line));
            require(components.startsWith(line == 0 ? "(" : " ", listed));
            require(components.regionMatches(listed + 1, lines, line, length));
            listed += 1 + length;
            line = lines.indexOf('\n', line) + 1;
            require(line > 0);
        } while (line < lines.length());
        require(components.length() == listed + 1 && components.endsWith(")"));
    }

    /** An identifier is a name in quotation marks, and then flags such as {@code ;req}, or one fixed key. */
    private static int endOfIdentifier(String lines, int start) {
        require(lines.startsWith("\"", start));
        int at = endOfName(lines, start + 1);
        require(lines.startsWith("\"", at));
        at++;
        if (lines.startsWith(OF_FIRST_SIGNATURE, at)) {
            return at + OF_FIRST_SIGNATURE.length();
        }
        while (lines.startsWith(";", at)) {
            at = endOfName(lines, at + 1);
        }
        return at;
    }

    private static int endOfName(String lines, int start) {
        int at = start;
        while (at < lines.length() && isOfName(lines.charAt(at))) {
            at++;
        }
        require(at > start);
        return at;
    }

    private static boolean isOfName(char c) {
        return (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9') || c == '-' || c == '@';
    }

    private static void require(boolean holds) {
        if (!holds) {
            throw new MalformedException("a request to sign what is not a signature base");
        }
    }
}
