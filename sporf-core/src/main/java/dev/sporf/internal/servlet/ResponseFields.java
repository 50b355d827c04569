package dev.sporf.internal.servlet;

import dev.sporf.internal.epoch.Signed;
import dev.sporf.internal.http.Binding;
import dev.sporf.internal.http.PercentEncoding;
import dev.sporf.internal.http.Protocol;
import jakarta.servlet.http.HttpServletResponse;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The fields that signing adds to a response. */
final class ResponseFields {
    /** What only Sporf may say. A gateway that copies a back end's fields would otherwise have them signed. */
    private static final Set<String> RESERVED =
            Set.of("sporf-subject", "sporf-unbound", "sporf-bind", "sporf-bind-salt");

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
        FieldValues.remove(response, RESERVED::contains);
        Caching.varyOnNonce(response);
        RequestBinding binding = client.binding();
        if (binding != null) {
            Caching.forbid(response);
            response.setHeader(Binding.UNBOUND, binding.unbound());
            ResponseBinding.addIfAsked(client, response);
        }
        // A shared cache would show one user's name to all the others.
        if (subject != null && (binding != null || !Caching.mayBeShared(response, client))) {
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
}
