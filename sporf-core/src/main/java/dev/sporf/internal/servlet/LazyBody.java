package dev.sporf.internal.servlet;

import dev.sporf.internal.http.Protocol;
import jakarta.servlet.http.HttpServletRequest;
import org.jspecify.annotations.Nullable;

/** Finds out, when the body is first touched, whether it is one that Sporf must see. Most requests never ask. */
final class LazyBody {
    private final HttpServletRequest request;
    private final BodyLimits limits;
    private boolean known;
    private @Nullable RequestBody body;

    LazyBody(HttpServletRequest request, BodyLimits limits) {
        this.request = request;
        this.limits = limits;
    }

    /** Null when the container can be left to it. */
    @Nullable
    RequestBody get() {
        if (!known) {
            known = true;
            String digest = FieldValues.of(request, Protocol.CONTENT_DIGEST);
            if (digest != null || (request.getHeader(Protocol.NONCE) != null && mayHaveBody())) {
                body = new RequestBody(request, ContentDigest.of(digest), limits);
            }
        }
        return body;
    }

    void close() {
        if (body != null) {
            body.close();
        }
    }

    // From HTTP/2 on, a body needs no header to announce it.
    private boolean mayHaveBody() {
        long length = request.getContentLengthLong();
        boolean isUnannounced = !request.getProtocol().startsWith("HTTP/1.");
        return length > 0 || (length < 0 && (isUnannounced || request.getHeader("Transfer-Encoding") != null));
    }
}
