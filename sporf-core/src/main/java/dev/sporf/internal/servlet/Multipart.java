package dev.sporf.internal.servlet;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import jakarta.servlet.MultipartConfigElement;
import jakarta.servlet.http.Part;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Splits {@code multipart/form-data} (RFC 7578) into parts, each a view of the spooled body. */
final class Multipart {
    private static final int MAX_PARTS = 1000;
    private static final int MAX_HEADER_BYTES = 8192;
    private static final int MAX_BOUNDARY = 200;
    private static final byte[] LINE_END = {'\r', '\n'};

    private final Spool body;
    private final InputStream in;
    private final Charset charset;
    private long position;

    private Multipart(Spool body, Charset charset) {
        this.body = body;
        this.in = body.open();
        this.charset = charset;
    }

    static List<Part> parse(Spool body, String contentType, Charset charset, MultipartConfigElement limits)
            throws IOException {
        String boundary = FieldParameters.parse(contentType).getOrDefault("boundary", "");
        if (boundary.isEmpty() || boundary.length() > MAX_BOUNDARY) {
            throw malformed("its Content-Type has no usable boundary");
        }
        byte[] delimiter = ("\r\n--" + boundary).getBytes(ISO_8859_1);
        return new Multipart(body, charset).readParts(delimiter, limits.getMaxFileSize());
    }

    private List<Part> readParts(byte[] delimiter, long maxPartSize) throws IOException {
        List<Part> parts = new ArrayList<>();
        skipPast(delimiter, LINE_END.length); // The first delimiter needs no line end before it.
        for (int count = 1; hasNextPart(); count++) {
            if (count > MAX_PARTS) {
                throw malformed("it has more than " + MAX_PARTS + " parts");
            }
            Map<String, List<String>> headers = readHeaders();
            long start = position;
            skipPast(delimiter, 0);
            long size = position - delimiter.length - start;
            if (maxPartSize >= 0 && size > maxPartSize) {
                throw BadRequestException.tooLarge("A part of the request", maxPartSize);
            }
            SpooledPart.of(body, start, size, headers).ifPresent(parts::add);
        }
        return List.copyOf(parts);
    }

    private boolean hasNextPart() throws IOException {
        int first = next();
        while (first == ' ' || first == '\t') {
            first = next();
        }
        int second = next();
        if (first == '-' && second == '-') {
            return false;
        }
        if (first != '\r' || second != '\n') {
            throw malformed("a boundary is followed by other text");
        }
        return true;
    }

    private Map<String, List<String>> readHeaders() throws IOException {
        Map<String, List<String>> headers = new LinkedHashMap<>();
        long limit = position + MAX_HEADER_BYTES;
        for (String line = readLine(limit); !line.isEmpty(); line = readLine(limit)) {
            String[] nameAndValue = line.split(":", 2);
            if (nameAndValue.length != 2) {
                throw malformed("a part's header has no colon");
            }
            String name = nameAndValue[0].strip().toLowerCase(Locale.ROOT);
            headers.computeIfAbsent(name, unused -> new ArrayList<>()).add(nameAndValue[1].strip());
        }
        return headers;
    }

    private String readLine(long limit) throws IOException {
        ByteArrayOutputStream line = new ByteArrayOutputStream();
        for (int b = next(); b != '\n'; b = next()) {
            if (position > limit) {
                throw malformed("a part's headers are longer than " + MAX_HEADER_BYTES + " bytes");
            }
            line.write(b);
        }
        return line.toString(charset).stripTrailing();
    }

    // A delimiter has a carriage return only at its start, so a failed match never needs to look back.
    private void skipPast(byte[] delimiter, int alreadyMatched) throws IOException {
        int matched = alreadyMatched;
        while (matched < delimiter.length) {
            int b = next();
            if ((byte) b == delimiter[matched]) {
                matched++;
            } else {
                matched = b == '\r' ? 1 : 0;
            }
        }
    }

    private int next() throws IOException {
        int b = in.read();
        if (b < 0) {
            throw malformed("it ends before its last boundary");
        }
        position++;
        return b;
    }

    private static BadRequestException malformed(String cause) {
        return new BadRequestException(400, "The multipart request is malformed: " + cause + ".");
    }
}
