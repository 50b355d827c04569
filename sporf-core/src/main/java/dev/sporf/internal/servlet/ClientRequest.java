package dev.sporf.internal.servlet;

import dev.sporf.internal.protocol.http.Binding;
import dev.sporf.internal.protocol.http.Nonces;
import dev.sporf.internal.protocol.http.Protocol;
import dev.sporf.internal.protocol.http.SignedFields;
import dev.sporf.internal.protocol.stream.StreamField;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletRequestWrapper;
import jakarta.servlet.http.HttpServletRequest;
import org.jspecify.annotations.Nullable;

/**
 * The request as the client sent it, whatever forwards and error pages come later.
 *
 * @param contextPath where the client sees the application
 * @param query with its question mark
 * @param binding null without a nonce
 * @param fieldsBinding null without a nonce for the second signature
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
        @Nullable String lastEventId,
        @Nullable RequestBinding binding,
        @Nullable RequestBinding fieldsBinding) {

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
        String nonce = FieldValues.of(raw, Protocol.NONCE);
        String fieldsNonce = FieldValues.of(raw, SignedFields.NONCE);
        return new ClientRequest(
                raw.getMethod(),
                publicUrl.scheme(request),
                publicUrl.authority(request),
                prefix + contextPath,
                prefix + FieldValues.asWireBytes(raw.getRequestURI()),
                query == null ? "?" : "?" + FieldValues.asWireBytes(query),
                nonce,
                fieldsNonce,
                contentDigest,
                contentDigest == null ? null : FieldValues.of(raw, "Content-Type"),
                FieldValues.of(raw, StreamField.LAST_EVENT_ID),
                nonce == null ? null : RequestBinding.compare(raw, Binding.FIELD, Binding.SALT),
                fieldsNonce == null ? null : RequestBinding.compare(raw, SignedFields.BIND, SignedFields.NONCE));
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

    /** Refuses a request whose nonces are malformed, or whose bound fields were changed on the way. */
    void check() {
        checkNonce(Protocol.NONCE, nonce);
        checkNonce(SignedFields.NONCE, fieldsNonce);
        if (fieldsNonce != null && nonce == null) {
            throw new BadRequestException(400, "A request with Sporf-Fields-Nonce must have Sporf-Nonce too.");
        }
        if (binding != null) {
            binding.check();
        }
        if (fieldsBinding != null) {
            fieldsBinding.check();
        }
    }

    private static void checkNonce(String field, @Nullable String nonce) {
        if (nonce != null && !Nonces.isValid(nonce)) {
            throw new BadRequestException(400, field + " must be " + Nonces.FORM + ".");
        }
    }

    /** The origin that the request was sent to. */
    String ownOrigin() {
        return scheme + "://" + authority;
    }
}
