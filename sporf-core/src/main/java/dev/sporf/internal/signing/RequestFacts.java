package dev.sporf.internal.signing;

import dev.sporf.internal.protocol.http.Binding;
import dev.sporf.internal.protocol.http.Nonces;
import dev.sporf.internal.protocol.http.Protocol;
import dev.sporf.internal.protocol.http.SignedFields;
import dev.sporf.internal.protocol.stream.StreamField;
import org.jspecify.annotations.Nullable;

/**
 * The request as the client sent it, whatever forwards and error pages come later.
 *
 * @param contextPath where the client sees the application
 * @param query with its question mark
 * @param binding null without a nonce
 * @param fieldsBinding null without a nonce for the second signature
 */
public record RequestFacts(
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

    /** The parts of the URL are spelt as they were on the wire, and the query has its question mark. */
    public static RequestFacts of(
            RequestHead head, String scheme, String authority, String contextPath, String path, String query) {
        String contentDigest = head.value(Protocol.CONTENT_DIGEST);
        String nonce = head.value(Protocol.NONCE);
        String fieldsNonce = head.value(SignedFields.NONCE);
        return new RequestFacts(
                head.method(),
                scheme,
                authority,
                contextPath,
                path,
                query,
                nonce,
                fieldsNonce,
                contentDigest,
                contentDigest == null ? null : head.value("Content-Type"),
                head.value(StreamField.LAST_EVENT_ID),
                nonce == null ? null : RequestBinding.compare(head, Binding.FIELD, Binding.SALT),
                fieldsNonce == null ? null : RequestBinding.compare(head, SignedFields.BIND, SignedFields.NONCE));
    }

    public boolean isRead() {
        return method.equals("GET") || method.equals("HEAD");
    }

    /** Refuses a request whose nonces are malformed, or whose bound fields were changed on the way. */
    public void check() {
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
    public String ownOrigin() {
        return scheme + "://" + authority;
    }
}
