package dev.sporf.internal.servlet.body;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.sporf.internal.protocol.http.Protocol;
import dev.sporf.internal.protocol.wire.Text;
import dev.sporf.internal.servlet.container.BodyTap;
import dev.sporf.internal.servlet.container.Containers;
import dev.sporf.internal.signing.BadRequestException;
import dev.sporf.internal.signing.ContentDigest;
import dev.sporf.internal.signing.FieldText;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.http.HttpServletRequest;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The body of a request that has a digest or needs one. It is hashed as the container reads it, and nothing is kept.
 * Once the route is known to be signed, the rest is read ahead, so that the digest is checked before the handler acts.
 * The container then reads that in place of its connection, and parses forms as it always does.
 */
public final class RequestBody implements BodyTap.Owner {
    private static final String ATTRIBUTE = RequestBody.class.getName();
    private static final int CHUNK = 8192;
    private static final int SMALL_CHUNK = 256;

    private final HttpServletRequest request;
    private final ContentDigest digest;
    private final boolean isListenedTo;
    private final Spool spool = new Spool(BodyRoom.SHARED);
    private @Nullable BodyTap tap;
    private long seen;
    private volatile @Nullable InputStream readAhead;
    private @Nullable BufferedReader reader;

    private RequestBody(HttpServletRequest request, ContentDigest digest, boolean isListenedTo) {
        this.request = request;
        this.digest = digest;
        this.isListenedTo = isListenedTo;
    }

    /** Null if there is nothing to check. */
    public static @Nullable RequestBody follow(HttpServletRequest request) {
        return follow(request, false);
    }

    public static void followFromTheStart(HttpServletRequest request) {
        if (request.getDispatcherType() == DispatcherType.REQUEST) {
            var unused = follow(request, true);
        }
    }

    /** A request has left the container's listeners. On Jetty it may come back, and its tap knows when it has ended. */
    public static void ended(ServletRequest request) {
        if (request.getDispatcherType() != DispatcherType.FORWARD
                && request.getAttribute(ATTRIBUTE) instanceof RequestBody body
                && body.tap != null
                && !body.tap.seesTheEnd()) {
            body.close();
        }
    }

    private static @Nullable RequestBody follow(HttpServletRequest request, boolean isListenedTo) {
        if (request.getAttribute(ATTRIBUTE) instanceof RequestBody body) {
            return body;
        }
        HttpServletRequest raw = Containers.own(request);
        String stated = FieldText.join(raw.getHeaders(Protocol.CONTENT_DIGEST));
        if (stated == null && (raw.getHeader(Protocol.NONCE) == null || !mayHaveBody(raw))) {
            return null;
        }
        RequestBody body = new RequestBody(raw, ContentDigest.of(stated), isListenedTo);
        body.tap = BodyTap.open(raw, body);
        raw.setAttribute(ATTRIBUTE, body);
        return body;
    }

    // From HTTP/2 on, a body needs no header to announce it.
    private static boolean mayHaveBody(HttpServletRequest request) {
        long length = request.getContentLengthLong();
        boolean isUnannounced = !request.getProtocol().startsWith("HTTP/1.");
        return length > 0 || (length < 0 && (isUnannounced || request.getHeader("Transfer-Encoding") != null));
    }

    /** Reads the body to its end, and throws unless it is the one that the client vouched for. */
    public void check(HttpServletRequest current, BodyLimits limits) {
        String type = FieldText.mediaType(request.getContentType());
        if (tap == null && BodyLimits.isParsed(type) && !Containers.isMock(request)) {
            throw new BadRequestException(500, "Sporf can check the digest of a form only on Tomcat and Jetty.");
        }
        if (tap != null && tap.isLate()) {
            throw readTooEarly();
        }
        try {
            readAhead(tap == null ? current.getInputStream() : tap.rest(), limits.readAhead(type));
        } catch (Spool.NoRoomException e) {
            spool.close();
            throw new BadRequestException(503, "The request was not carried out: " + e.getMessage() + ".");
        } catch (IOException e) {
            throw new BadRequestException(
                    e instanceof SocketTimeoutException ? 408 : 400,
                    "The request's body could not be read: " + Text.printable(String.valueOf(e.getMessage())));
        }
        if (tap == null && !digest.isHopeless() && seen < request.getContentLengthLong()) {
            throw readTooEarly();
        }
        digest.check();
        readAhead = spool.open();
    }

    /** Whether the container's own stream and reader pass through it. */
    public boolean isTapped() {
        return tap != null;
    }

    /** What is left of the bytes that were read ahead; null until they have been. */
    @Nullable
    InputStream readAhead() {
        return readAhead;
    }

    /** For a container that has no tap, whose own reader would pass by. */
    public BufferedReader reader(HttpServletRequest current) throws IOException {
        if (reader == null) {
            String charset = Objects.requireNonNullElse(current.getCharacterEncoding(), ISO_8859_1.name());
            reader = new BufferedReader(new InputStreamReader(current.getInputStream(), charset));
        }
        return reader;
    }

    @Override
    public void saw(ByteBuffer bytes) {
        seen += bytes.remaining();
        digest.update(bytes);
    }

    @Override
    public @Nullable ByteBuffer replay() throws IOException {
        InputStream ahead = readAhead;
        return ahead == null || ahead.available() == 0
                ? null
                : ByteBuffer.wrap(ahead.readNBytes(Math.min(CHUNK, ahead.available())));
    }

    /** The filter is done. An error page may still read the form, so it is kept if someone will see the request end. */
    public void leaveFilter() {
        if (tap == null || !(isListenedTo || tap.seesTheEnd())) {
            close();
        }
    }

    @Override
    public void close() {
        if (tap != null) {
            tap.remove();
        }
        spool.close();
    }

    private void readAhead(InputStream rest, long limit) throws IOException {
        long stated = request.getContentLengthLong() - seen;
        requireWithin(limit, stated);
        // Most bodies are small, and over HTTP/2 even a GET comes here.
        byte[] buffer = new byte[(int) Math.min(Math.max(stated, SMALL_CHUNK), CHUNK)];
        for (int read = rest.read(buffer); read >= 0 && !digest.isHopeless(); read = rest.read(buffer)) {
            requireWithin(limit, spool.size() + read);
            spool.append(buffer, 0, read);
            if (spool.size() > buffer.length && buffer.length < CHUNK) {
                buffer = new byte[CHUNK];
            }
        }
    }

    private static void requireWithin(long limit, long size) {
        if (size > limit) {
            throw new BadRequestException(
                    413, "The request's body exceeds the size limit of " + limit + " bytes (sporf.max-body-size).");
        }
    }

    private static BadRequestException readTooEarly() {
        return new BadRequestException(
                500,
                "The request's body was read before Sporf could hash it, as when an earlier filter asks for a"
                        + " parameter. Put SporfFilter ahead of that filter, or register it with SporfFilter.install.");
    }
}
