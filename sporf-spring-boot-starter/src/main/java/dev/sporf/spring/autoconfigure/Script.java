package dev.sporf.spring.autoconfigure;

import dev.sporf.internal.protocol.wire.Sha256;
import dev.sporf.internal.servlet.ContentCoding;
import dev.sporf.verifier.Verifier;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.http.MediaType;
import org.springframework.web.context.request.ServletWebRequest;

/** One file of sporf.js, compressed ahead. */
final class Script {
    private final String type;
    private final String etag;
    private final byte[] plain;
    private final byte[] gzip;
    private final byte @Nullable [] brotli;

    private Script(String name, byte[] plain) throws IOException {
        this.type = name.endsWith(".map") ? MediaType.APPLICATION_JSON_VALUE : Scripts.TYPE;
        // Weak, since it stands for every coding.
        this.etag = "W/\"" + Sha256.of(plain) + "\"";
        this.plain = plain;
        this.gzip = gzip(plain);
        this.brotli = read(name + ".br");
    }

    static @Nullable Script load(String name) {
        try {
            byte[] plain = read(name);
            return plain == null ? null : new Script(name, plain);
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot read " + name + " from the verifier's jar", e);
        }
    }

    void serve(HttpServletRequest request, HttpServletResponse response) throws IOException {
        if (!new ServletWebRequest(request, response).checkNotModified(etag)) {
            response.setContentType(type);
            write(request, response);
        }
    }

    /** The body, in the smallest coding that the client takes. */
    void write(HttpServletRequest request, HttpServletResponse response) throws IOException {
        byte[] body = plain;
        if (brotli != null && ContentCoding.BROTLI.isAcceptedBy(request)) {
            response.setHeader(HttpHeaders.CONTENT_ENCODING, "br");
            body = brotli;
        } else if (ContentCoding.GZIP.isAcceptedBy(request)) {
            response.setHeader(HttpHeaders.CONTENT_ENCODING, "gzip");
            body = gzip;
        }
        response.setContentLength(body.length);
        if (request.getMethod().equals("GET")) {
            response.getOutputStream().write(body);
        }
    }

    private static byte @Nullable [] read(String name) throws IOException {
        try (InputStream in = Verifier.class.getResourceAsStream(Scripts.IN_JAR + name)) {
            return in == null ? null : in.readAllBytes();
        }
    }

    private static byte[] gzip(byte[] plain) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(bytes)) {
            out.write(plain);
        }
        return bytes.toByteArray();
    }
}
