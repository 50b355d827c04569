package dev.sporf.internal.servlet;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.sporf.internal.wire.Text;
import jakarta.servlet.ServletInputStream;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.Part;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.SequenceInputStream;
import java.io.UnsupportedEncodingException;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A request's body, hashed as it is read. Until the route is known to be signed, nothing is kept that a container would
 * not keep; then the rest is read ahead, so that the digest is checked before the handler acts.
 */
final class RequestBody {
    private static final String FORM = "application/x-www-form-urlencoded";
    private static final String MULTIPART = "multipart/form-data";

    private final HttpServletRequest request;
    private final ContentDigest digest;
    private final BodyLimits limits;
    private final String mediaType;

    private @Nullable Spool rest;
    private boolean readToEnd;
    private @Nullable RequestStream stream;
    private @Nullable BufferedReader reader;
    private @Nullable Map<String, List<String>> form;
    private @Nullable List<Part> parts;
    private @Nullable BadRequestException tooLarge;

    RequestBody(HttpServletRequest request, ContentDigest digest, BodyLimits limits) {
        this.request = request;
        this.digest = digest;
        this.limits = limits;
        this.mediaType = FieldValues.mediaType(request.getContentType());
    }

    void check() throws IOException {
        Spool spool = readRest(true);
        digest.check();
        if (stream != null) {
            stream.continueFrom(spool.open());
        }
    }

    ServletInputStream stream(HttpServletRequest current) throws IOException {
        if (stream == null) {
            stream = new RequestStream(request.getInputStream(), digest, current);
            if (rest != null) {
                // A form that was too large to parse is still there for a handler that reads it as a stream.
                stream.continueFrom(
                        readToEnd ? rest.open() : new SequenceInputStream(rest.open(), request.getInputStream()));
            }
        }
        return stream;
    }

    BufferedReader reader(HttpServletRequest current) throws IOException {
        if (reader == null) {
            reader = new BufferedReader(new InputStreamReader(stream(current), charset()));
        }
        return reader;
    }

    boolean isMultipart() {
        return mediaType.equals(MULTIPART);
    }

    List<Part> parts() throws IOException {
        if (parts == null && isGone()) {
            return List.of();
        }
        if (parts == null) {
            parts = Multipart.parse(readRest(false), request.getContentType(), charset(), limits.multipart());
        }
        return parts;
    }

    /** The posted parameters. As in a container, there are none once the body has been asked for as a stream. */
    Map<String, List<String>> form() {
        if (form == null) {
            form = Map.of(); // A form that fails does so once, and its error page can still be shown.
            try {
                form = stream == null && !isGone() ? readForm() : Map.of();
            } catch (IOException e) {
                throw new BadRequestException(400, "The form could not be read: " + e.getMessage());
            }
        }
        return form;
    }

    void close() {
        if (rest != null) {
            rest.close();
        }
    }

    /** An error page comes after the request's temporary file has gone, and must still be shown. */
    private boolean isGone() {
        return rest != null && rest.isGone();
    }

    private Map<String, List<String>> readForm() throws IOException {
        if (isForm()) {
            return Forms.parse(readRest(false).open().readAllBytes(), charset());
        }
        try {
            return isMultipart() ? Forms.fieldsOf(parts(), charset(), limits.maxFormSize()) : Map.of();
        } catch (BadRequestException e) {
            if (parts != null) {
                throw e;
            }
            return Map.of(); // getParts reports it, which is where frameworks expect that.
        }
    }

    private Spool readRest(boolean stopIfHopeless) throws IOException {
        if (tooLarge != null) {
            throw tooLarge;
        }
        if (rest != null) {
            return rest;
        }
        Spool spool = new Spool(isMultipart() ? limits.multipart().getLocation() : "");
        rest = spool;
        InputStream in = request.getInputStream();
        checkSize(request.getContentLengthLong());
        byte[] buffer = new byte[4096];
        for (int read = in.read(buffer); read >= 0; read = in.read(buffer)) {
            digest.update(buffer, 0, read);
            spool.append(buffer, read);
            checkSize(spool.size());
            if (stopIfHopeless && digest.isHopeless()) {
                return spool;
            }
        }
        readToEnd = true;
        return spool;
    }

    private void checkSize(long size) {
        long multipartLimit = limits.multipart().getMaxRequestSize();
        if (isMultipart()) {
            checkSize(size, multipartLimit < 0 ? Long.MAX_VALUE : multipartLimit, "The multipart request");
        } else if (isForm()) {
            checkSize(size, limits.maxFormSize(), "The form");
        } else {
            checkSize(size, limits.maxBodySize(), "The request's body (see sporf.max-body-size)");
        }
    }

    private void checkSize(long size, long limit, String what) {
        if (size > limit) {
            tooLarge = BadRequestException.tooLarge(what, limit);
            throw tooLarge;
        }
    }

    boolean isForm() {
        return mediaType.equals(FORM) && request.getMethod().equals("POST");
    }

    private Charset charset() throws UnsupportedEncodingException {
        String name = request.getCharacterEncoding();
        try {
            return name == null ? ISO_8859_1 : Charset.forName(name);
        } catch (IllegalArgumentException e) {
            throw new UnsupportedEncodingException("unknown charset " + Text.printable(String.valueOf(name)));
        }
    }
}
