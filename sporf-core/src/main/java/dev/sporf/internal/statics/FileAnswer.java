package dev.sporf.internal.statics;

import dev.sporf.internal.servlet.FieldValues;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Sends a static file as RFC 9110 has it: whole, in part, or not at all if the client's copy is current. */
record FileAnswer(StaticFile file, HttpServletRequest request, HttpServletResponse response) {
    private static final Pattern ONE_RANGE = Pattern.compile("bytes=(?:([0-9]{1,18})-([0-9]{1,18})?|-([0-9]{1,18}))");

    void send() throws IOException {
        response.setHeader("ETag", file.entityTag());
        if (file.modifiedMillis() > 0) {
            response.setDateHeader("Last-Modified", file.modifiedMillis());
        }
        if (isNotModified()) {
            response.setStatus(HttpServletResponse.SC_NOT_MODIFIED);
            return;
        }
        response.setHeader("Accept-Ranges", "bytes");
        // A range may always be answered in full. If-Range needs a strong validator, which these files lack.
        Matcher range = ONE_RANGE.matcher(Objects.requireNonNullElse(request.getHeader("Range"), ""));
        if (range.matches() && request.getHeader("If-Range") == null) {
            sendPart(range);
        } else {
            write(0, file.length());
        }
    }

    private boolean isNotModified() {
        String tags = FieldValues.of(request, "If-None-Match");
        if (tags != null) {
            return tags.equals("*") || tags.contains(file.entityTag().substring("W/".length()));
        }
        try {
            // Exactly, since a roll-back brings an older date.
            long since = request.getDateHeader("If-Modified-Since");
            return since > 0 && since / 1000 == file.modifiedMillis() / 1000;
        } catch (IllegalArgumentException notADate) {
            return false;
        }
    }

    private void sendPart(Matcher range) throws IOException {
        long from = range.group(1) == null
                ? Math.max(0, file.length() - Long.parseLong(range.group(3)))
                : Long.parseLong(range.group(1));
        long to = range.group(2) == null ? file.length() : Math.min(file.length(), Long.parseLong(range.group(2)) + 1);
        if (from >= to) {
            response.setStatus(HttpServletResponse.SC_REQUESTED_RANGE_NOT_SATISFIABLE);
            response.setHeader("Content-Range", "bytes */" + file.length());
            return;
        }
        response.setStatus(HttpServletResponse.SC_PARTIAL_CONTENT);
        response.setHeader("Content-Range", "bytes " + from + "-" + (to - 1) + "/" + file.length());
        write((int) from, (int) (to - from));
    }

    private void write(int offset, int length) throws IOException {
        // A locale or a filter may have chosen a charset, which the container would add to the attested type.
        response.setCharacterEncoding((String) null);
        response.setContentType(file.type());
        response.setContentLength(length);
        if (request.getMethod().equals("GET")) {
            file.writeTo(response.getOutputStream(), offset, length);
        }
    }
}
