package dev.sporf.internal.servlet;

import dev.sporf.internal.http.Protocol;
import dev.sporf.internal.http.SignedFields;
import dev.sporf.internal.stream.StreamField;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletRequestWrapper;
import jakarta.servlet.http.HttpServletRequest;
import java.net.URI;
import org.jspecify.annotations.Nullable;

/**
 * The request as the client sent it, whatever forwards and error pages come later.
 *
 * @param contextPath where the client sees the application
 * @param query with its question mark
 */
record ClientRequest(
        String method,
        String scheme,
        String authority,
        String contextPath,
        String path,
        String query,
        @Nullable String nonce,
        @Nullable String fieldsNonce,
        @Nullable String contentDigest,
        @Nullable String contentType,
        @Nullable String lastEventId) {

    private static final int MIN_NONCE = 16;
    private static final int MAX_NONCE = 64;

    /**
     * The host is the one that forwarded-header handling has left. All else is the container's own view, so that no
     * header, such as {@code X-Forwarded-Prefix}, can change it.
     */
    static ClientRequest of(HttpServletRequest request, PublicUrl publicUrl) {
        HttpServletRequest raw = unwrap(request);
        String contextPath =
                FieldValues.escapeNonAscii(request.getServletContext().getContextPath());
        String prefix = publicUrl.prefix(contextPath);
        String query = raw.getQueryString();
        String contentDigest = FieldValues.of(raw, Protocol.CONTENT_DIGEST);
        return new ClientRequest(
                raw.getMethod(),
                publicUrl.scheme(request),
                publicUrl.authority(request),
                prefix + contextPath,
                prefix + FieldValues.asWireBytes(raw.getRequestURI()),
                query == null ? "?" : "?" + FieldValues.asWireBytes(query),
                FieldValues.of(raw, Protocol.NONCE),
                FieldValues.of(raw, SignedFields.NONCE),
                contentDigest,
                contentDigest == null ? null : FieldValues.of(raw, "Content-Type"),
                FieldValues.of(raw, StreamField.LAST_EVENT_ID));
    }

    static HttpServletRequest unwrap(HttpServletRequest request) {
        ServletRequest inner = request;
        while (inner instanceof ServletRequestWrapper wrapper) {
            inner = wrapper.getRequest();
        }
        return (HttpServletRequest) inner;
    }

    boolean isRead() {
        return method.equals("GET") || method.equals("HEAD");
    }

    void checkNonce() {
        checkNonce(Protocol.NONCE, nonce);
        checkNonce(SignedFields.NONCE, fieldsNonce);
        if (fieldsNonce != null && nonce == null) {
            throw new BadRequestException(400, "A request with Sporf-Fields-Nonce must have Sporf-Nonce too.");
        }
    }

    private static void checkNonce(String field, @Nullable String nonce) {
        if (nonce == null) {
            return;
        }
        boolean isValid = nonce.length() >= MIN_NONCE && nonce.length() <= MAX_NONCE;
        for (int i = 0; isValid && i < nonce.length(); i++) {
            isValid = isBase64Url(nonce.charAt(i));
        }
        if (!isValid) {
            throw new BadRequestException(400, field + " must be 16 to 64 characters of base64url.");
        }
    }

    /** Resolves a redirect's location as a container that sends absolute URLs does. */
    String resolve(String location) {
        if (location.startsWith("//")) {
            return scheme + ":" + location;
        }
        String origin = scheme + "://" + authority;
        if (location.startsWith("/")) {
            return origin + location;
        }
        try {
            return URI.create(origin + path).resolve(location).toString();
        } catch (IllegalArgumentException e) {
            return location; // Clients resolve what java.net.URI finds too loose.
        }
    }

    private static boolean isBase64Url(char c) {
        return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '-' || c == '_';
    }
}
