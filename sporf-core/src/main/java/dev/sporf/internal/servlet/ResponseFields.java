package dev.sporf.internal.servlet;

import dev.sporf.internal.epoch.Signed;
import dev.sporf.internal.http.PercentEncoding;
import dev.sporf.internal.http.Protocol;
import jakarta.servlet.http.HttpServletResponse;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The fields that signing adds to a response. */
final class ResponseFields {
    private ResponseFields() {}

    static boolean mayHaveContent(int status) {
        return status != 204 && status != 205;
    }

    /** Sets what must be final before the signature base is made. */
    static void prepare(HttpServletResponse response, ClientRequest client, @Nullable String subject) {
        if (!mayHaveContent(response.getStatus())) {
            // Containers differ on whether they send it with these statuses.
            response.setContentType(null);
        }
        if (client.nonce() != null) {
            response.setHeader("Cache-Control", "no-store");
        } else {
            keepFromVerifiers(response);
        }
        // A shared cache would show one user's name to all the others.
        if (subject != null && !isShared(response)) {
            response.setHeader(Protocol.SUBJECT, PercentEncoding.encode(subject));
        }
    }

    static void addSignature(
            HttpServletResponse response, ClientRequest client, @Nullable String digest, Signed signed) {
        if (digest != null) {
            response.setHeader(Protocol.UNENCODED_DIGEST, digest);
        }
        // Added, not set: the application may have signatures of its own, under other labels.
        response.addHeader(Protocol.SIGNATURE_INPUT, Protocol.LABEL + "=" + signed.parameters());
        response.addHeader(Protocol.SIGNATURE, Protocol.LABEL + "=:" + signed.signatureBase64() + ":");
        String seal = Protocol.RESOURCES + "seals/" + signed.run().hex() + "?leaf=" + signed.leaf();
        response.setHeader(Protocol.ATTEST_URL, client.contextPath() + seal);
    }

    /** Stops caches from answering a request that has a nonce with this response. */
    static void keepFromVerifiers(HttpServletResponse response) {
        String caching = cacheControl(response);
        // With either date, a cache may reuse a response that says nothing else about caching.
        boolean isReusable = isShared(response)
                || caching.contains("max-age")
                || response.containsHeader("Expires")
                || response.containsHeader("Last-Modified");
        if (isReusable && !caching.contains("no-store")) {
            response.addHeader("Vary", Protocol.NONCE);
        }
    }

    private static boolean isShared(HttpServletResponse response) {
        String caching = cacheControl(response);
        return !caching.contains("no-store") && (caching.contains("public") || caching.contains("s-maxage"));
    }

    private static String cacheControl(HttpServletResponse response) {
        return String.join(",", response.getHeaders("Cache-Control")).toLowerCase(Locale.ROOT);
    }
}
