package dev.sporf.verifier.internal.fetch;

import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.internal.protocol.wire.Text;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Locale;
import java.util.zip.GZIPInputStream;

/** Undoes a body's content coding. */
public final class ContentCoding {
    static final String ACCEPTED = "gzip";

    private ContentCoding() {}

    /** Reads a body as it comes off the wire, and stops at the limit. */
    public static byte[] read(List<String> fieldLines, InputStream wire, int limit) throws IOException, FetchException {
        byte[] body = wire.readNBytes(limit + 1);
        if (body.length > limit) {
            throw BoundedBody.tooLarge(limit);
        }
        return decode(fieldLines, body, limit);
    }

    static byte[] decode(List<String> fieldLines, byte[] body, int limit) throws FetchException {
        String coding = String.join(", ", fieldLines).strip().toLowerCase(Locale.ROOT);
        if (body.length == 0 || coding.isEmpty() || coding.equals("identity")) {
            return body;
        }
        if (!coding.equals("gzip") && !coding.equals("x-gzip")) {
            throw new MalformedException(
                    "the body has the content coding \"" + Text.printable(coding) + "\", but only gzip was offered");
        }
        byte[] decoded = gunzip(body, limit + 1);
        if (decoded.length > limit) {
            throw BoundedBody.tooLarge(limit);
        }
        return decoded;
    }

    private static byte[] gunzip(byte[] body, int atMost) {
        try (InputStream in = new ShallowGzip(body)) {
            return in.readNBytes(atMost);
        } catch (IOException e) {
            throw new MalformedException("the body is not valid gzip: " + e.getMessage(), e);
        }
    }

    /** The JDK recurses once for each empty member, so that a long run of them would overflow the stack. */
    private static final class ShallowGzip extends GZIPInputStream {
        private static final int MAX_DEPTH = 64;

        private int depth;

        ShallowGzip(byte[] body) throws IOException {
            super(new ByteArrayInputStream(body), 8192);
        }

        @Override
        public int read(byte[] buffer, int offset, int length) throws IOException {
            if (++depth > MAX_DEPTH) {
                throw new IOException("too many empty members");
            }
            try {
                return super.read(buffer, offset, length);
            } finally {
                depth--;
            }
        }
    }
}
