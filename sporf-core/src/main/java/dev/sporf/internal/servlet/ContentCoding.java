package dev.sporf.internal.servlet;

import jakarta.servlet.http.HttpServletRequest;
import java.util.regex.Pattern;

/** A coding in which Sporf sends its own resources. */
public enum ContentCoding {
    BROTLI("br"),
    GZIP("gzip");

    private final Pattern accepted;

    ContentCoding(String token) {
        this.accepted = Pattern.compile("(?i)(?:^|,)\\s*+" + token + "\\s*+(?:$|,|;\\s*+q=(?:1|0\\.0*+[1-9]))");
    }

    /** Whether {@code Accept-Encoding} names it, with a weight above zero. */
    public boolean isAcceptedBy(HttpServletRequest request) {
        String codings = FieldValues.of(request, "Accept-Encoding");
        return codings != null && accepted.matcher(codings).find();
    }
}
