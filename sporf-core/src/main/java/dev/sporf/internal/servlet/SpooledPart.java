package dev.sporf.internal.servlet;

import static java.util.Objects.requireNonNull;

import dev.sporf.internal.http.PercentEncoding;
import dev.sporf.internal.wire.MalformedException;
import jakarta.servlet.http.Part;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One part of a multipart form: a range of the spooled body. */
final class SpooledPart implements Part {
    private static final String UTF_8_PREFIX = "utf-8''";

    private final Spool body;
    private final long start;
    private final long size;
    private final Map<String, List<String>> headers;
    private final Map<String, String> disposition;

    private SpooledPart(Spool body, long start, long size, Map<String, List<String>> headers) {
        this.body = body;
        this.start = start;
        this.size = size;
        this.headers = headers;
        this.disposition = FieldParameters.parse(
                headers.getOrDefault("content-disposition", List.of("")).get(0));
    }

    /** Empty for a part without a name, which containers pass over too. */
    static Optional<Part> of(Spool body, long start, long size, Map<String, List<String>> headers) {
        SpooledPart part = new SpooledPart(body, start, size, headers);
        return part.disposition.containsKey("name") ? Optional.of(part) : Optional.empty();
    }

    @Override
    public InputStream getInputStream() {
        return body.open(start, size);
    }

    @Override
    public @Nullable String getContentType() {
        return getHeader("Content-Type");
    }

    @Override
    public String getName() {
        return requireNonNull(disposition.get("name"));
    }

    @Override
    public @Nullable String getSubmittedFileName() {
        String extended = disposition.getOrDefault("filename*", "");
        if (extended.toLowerCase(Locale.ROOT).startsWith(UTF_8_PREFIX)) {
            try {
                return PercentEncoding.decode(extended.substring(UTF_8_PREFIX.length()));
            } catch (MalformedException e) {
                return disposition.getOrDefault("filename", extended);
            }
        }
        return disposition.get("filename");
    }

    @Override
    public long getSize() {
        return size;
    }

    @Override
    public void write(String fileName) throws IOException {
        try (OutputStream out = Files.newOutputStream(body.directory().resolve(fileName))) {
            getInputStream().transferTo(out);
        }
    }

    @Override
    public void delete() {
        // The spool goes as a whole when the request ends.
    }

    @Override
    public @Nullable String getHeader(String name) {
        return getHeaders(name).stream().findFirst().orElse(null);
    }

    @Override
    public Collection<String> getHeaders(String name) {
        return List.copyOf(headers.getOrDefault(name.toLowerCase(Locale.ROOT), List.of()));
    }

    @Override
    public Collection<String> getHeaderNames() {
        return List.copyOf(headers.keySet());
    }
}
